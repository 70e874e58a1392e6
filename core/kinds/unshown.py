"""An article that the page carries but does not show: in its JSON-LD `articleBody`, or in the data of its scripts."""

import re

from blocklens.core.kinds.clues import own_nodes, own_sentences
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.kinds.paywall import find_paywall, is_marked_as_paid
from blocklens.core.page.dom import parse_document
from blocklens.core.page.page import Page
from blocklens.core.page.tokens import runs, tokens

# Sizes are in bytes.
_SENTENCE_BYTES, _SHORTEST_ARTICLE, _LONGEST_STANDFIRST, _LONGEST_FRAME = 80, 300, 400, 700
_MARKUP = re.compile(r"</(?:p|div|li|h\d)>|<br\b", re.IGNORECASE)
_LONG_STRING = re.compile(r'"([^"]{40,})(?=")')
_ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})")
_TAG = re.compile("<[^<>]*>")
_CODE = re.compile(r"[{}=|_\\]|://")
_SENTENCE_END = re.compile(r"\w[.!?](?: |$)|[。！？।]")


def declared_article(page: Page) -> str:
    """Return the `articleBody`, a paragraph a line, where the article is free and the page shows little of it."""
    written = page.linked_data.text_as_written("articleBody")
    if not written or len(written.encode()) < max(_SHORTEST_ARTICLE, 2 * _shown_prose(page)):
        return ""
    if is_marked_as_paid(page) or page.once(find_paywall) or page.once(guess_kind).is_failure:
        return ""
    if _MARKUP.search(written):
        written = parse_document(_MARKUP.sub(lambda tag: f"\n{tag[0]}", written)).remove("script, style").text
    text = "\n".join(filter(None, (" ".join(line.split()) for line in written.splitlines())))
    size = len(text.encode())
    shown = size * _share_shown(text, _shown_runs(page))
    return text if size >= _SHORTEST_ARTICLE and shown <= min(size / 2, _SHORTEST_ARTICLE) else ""


def is_in_script_data(page: Page) -> bool:
    """Tell whether the page shows no article, while a script's data has the page's title and an article's text."""
    snapshot = page.snapshot
    if not (snapshot.has_scripts and snapshot.has_html and _shows_next_to_nothing(page)):
        return False
    if page.once(declared_article) or page.once(find_paywall) or page.once(guess_kind).is_failure:
        return False
    scripts = [one.text for one in page.dom.document.select('script:not([type="application/ld+json" i])')]
    shown = _shown_runs(page)
    for script in (
        _ESCAPE.sub(lambda code: chr(int(code[1], 16)), one) for one in scripts if len(one) > _SHORTEST_ARTICLE
    ):
        strings = {_TAG.sub(" ", one.replace("\\n", " ")).strip("\\ ") for one in _LONG_STRING.findall(script)}
        prose = [one for one in strings if _is_prose(one) and _share_shown(one, shown) < 0.5]
        if sum(len(one.encode(errors="replace")) for one in prose) >= _SHORTEST_ARTICLE and _has_title(page, script):
            return True
    return False


def _shows_next_to_nothing(page: Page) -> bool:
    """An article's frame may have many links of its own. On any other page, links may be the content."""
    sizes = page.prose if page.once(guess_kind).kind == "article" else page.sizes
    return bool(sizes[page.once(own_nodes)].sum() <= _LONGEST_FRAME and _shown_prose(page) <= _LONGEST_STANDFIRST)


def _shown_prose(page: Page) -> int:
    return sum(one.prose for one in page.once(own_sentences))


def _shown_runs(page: Page) -> set[tuple[str, ...]]:
    return set(runs(tokens(page.flow.text(page.flow.texts))))


def _share_shown(text: str, shown: set[tuple[str, ...]]) -> float:
    own = runs(tokens(text))
    return sum(run in shown for run in own) / max(len(own), 1)


def _is_prose(text: str) -> bool:
    is_long = len(text.encode(errors="replace")) >= _SENTENCE_BYTES
    return is_long and bool(_SENTENCE_END.search(text)) and len(_CODE.findall(text)) <= len(text) / 200


def _has_title(page: Page, script: str) -> bool:
    """Scripts also carry the words of dialogs and forms. Only the page's own data repeats its title."""
    snapshot = page.snapshot
    headlines = [page.flow.line(snapshot.subtree(node)) for node in snapshot.with_tag("h1")[:1]]
    titles = [*headlines, *snapshot.head.declared("og:title"), *re.split(" [|–—-] |[|_｜]", snapshot.head.title)[:1]]
    return any(len(title.encode(errors="replace")) >= 15 and title[:40] in script for title in titles)
