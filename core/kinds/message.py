"""What a short page says first. Error pages and walls are known by this, in whatever frame they stand."""

import re
from itertools import pairwise

from blocklens.core.kinds.clues import Clues, own_nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.page.tokens import folded

LONGEST_FAILURE = 4000
"""No error page or wall has more bytes of its own outside links."""
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD_OR_PAIR = re.compile(f"(?=([{_UNSPACED}]{{2}}))|((?:[^\\W{_UNSPACED}]|[\u0900-\u0963])+)")
_YEAR = re.compile(r"(?<!© )(?<!\d)20[012]\d(?!\d)")
_STEM = 5
_SENTENCE_BYTES, _START_BYTES, _OPENING_BYTES = 60, 120, 600
_PARAGRAPH_BYTES, _MOST_PARAGRAPHS_OF_ERROR = 90, 2
_LONGEST_HEADING, _MOST_LINES_ABOVE, _MOST_LINES = 200, 5, 20


def own_prose(page: Page) -> int:
    return int(page.prose[page.once(own_nodes)].sum())


def read_message(page: Page) -> Clues:
    snapshot, flow, paragraphs = page.snapshot, page.flow, page.once(own_paragraphs)
    heading = _heading(page, paragraphs)
    headline = flow.line(heading.nodes)[:_LONGEST_HEADING] if heading else ""
    following = [one for one in paragraphs if not heading or one.nodes[0] > heading.nodes[0]]
    section = _first_section(page, following)
    opening = _opening(page, section, _OPENING_BYTES)
    words = {
        "heading": _terms(f"{snapshot.head.title[:_LONGEST_HEADING]}\n{headline}"),
        "start": _terms(f"{headline}\n{_opening(page, section, _START_BYTES)}"),
        "message": _terms(f"{headline}\n{opening}"),
    }
    measures = {
        "prose": sum(one.prose for one in paragraphs),
        "section_prose": sum(one.prose for one in section),
        "sentences": sum(one.prose >= _SENTENCE_BYTES for one in section),
        "fields": page.once(own_nodes)[snapshot.with_tag("input")].sum(),
        "buttons": page.once(own_nodes)[snapshot.with_tag("button")].sum(),
        "early_dates": len(_YEAR.findall(opening)),
        "published": bool(snapshot.head.declared("article:published_time") or page.linked_data.values("datePublished")),
    }
    return Clues(words, measures)


def explains_at_length(page: Page) -> bool:
    """An article about an error uses all of the error's words, but no error message runs to several paragraphs."""
    section = _first_section(page, page.once(own_paragraphs))
    return sum(one.prose >= _PARAGRAPH_BYTES for one in section) > _MOST_PARAGRAPHS_OF_ERROR


def own_paragraphs(page: Page) -> list[Paragraph]:
    """A cookie banner makes no wall of the page under it. It counts only where the page says nothing else."""
    banners = page.named(class_names.OVERLAY)
    in_banner = page.snapshot.mask_inside(node for node in banners if page.snapshot.tags[node] not in ("html", "body"))
    is_own = page.once(own_nodes)
    paragraphs = [one for one in page.paragraphs if one.prose and is_own[one.nodes[0]]]
    outside = [one for one in paragraphs if not in_banner[one.nodes[0]]]
    has_content = page.sizes[is_own & ~in_banner].sum() > _OPENING_BYTES
    return outside if has_content or sum(one.prose for one in outside) >= _SENTENCE_BYTES / 2 else paragraphs


def _heading(page: Page, paragraphs: list[Paragraph]) -> Paragraph | None:
    """Return the first of the highest headings. A low one that stands far down heads something else."""
    tags = page.snapshot.tags
    headings = [one for one in paragraphs if tags[one.container] == "h1"]
    headings += [one for one in paragraphs[:_MOST_LINES_ABOVE] if tags[one.container] in HEADINGS]
    return min(headings, key=lambda one: tags[one.container], default=None)


def _first_section(page: Page, paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Teasers may follow a notice. They begin with a heading that is a link."""
    snapshot, start = page.snapshot, paragraphs[0].nodes[0] if paragraphs else 0
    teasers = (node for node in snapshot.with_tag(*HEADINGS) if page.flow.links[snapshot.ends[node] - 1] >= 0)
    end = next((node for node in teasers if node > start), len(snapshot))
    return [one for one in paragraphs if one.nodes[0] < end]


def _opening(page: Page, paragraphs: list[Paragraph], size: int) -> str:
    lines = list[bytes]()
    for paragraph in paragraphs[:_MOST_LINES]:
        lines.append(page.flow.line(paragraph.nodes).encode(errors="replace"))
        if sum(map(len, lines)) >= size:
            break
    return b"\n".join(lines)[:size].decode(errors="ignore")


def _terms(text: str) -> set[str]:
    """These are words, their stems and pairs of stems. In a script without spaces, any two characters are a word."""
    words = [pair or word for pair, word in _WORD_OR_PAIR.findall(folded(text))]
    stems = [word[:_STEM] for word in words]
    return {
        *words,
        *(f"{stem}-" for stem in stems if len(stem) == _STEM),
        *map("+".join, pairwise(stems)),
    }
