"""TeX in Markdown. It is written between dollar signs with no escapes, which would change its meaning."""

import re

from turbohtml import Element, Text

from blocklens.core.page.formulas import one_line

# A page that typesets its formulas with a script has them in its text, in one of these forms. Each is of limited
# length, so that a page full of openings with no ends takes linear time.
_TYPED = re.compile(
    r"\$\$(?P<block>[^$]{1,5000})\$\$"
    r"|\\\[(?P<bracketed>(?:[^\\]|\\[^\[\]]|\\\\\[){1,5000}?)\\\]"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()]){1,1000})\\\)"
    r"|(?<![\\$\da-zA-Z])\$(?P<dollars>(?!\s)[^$]{1,1000}(?<![\s\\]))\$(?![\da-zA-Z])"
    r"|^(?P<environment>\\begin\{[a-z*]+\}.*\\end\{[a-z*]+\})$",
    re.DOTALL,
)
_LOOKS_LIKE_TEX = re.compile(r"\\[a-zA-Z]{2}|[_^]\{|\w\^\w|\b[a-zA-Z]_\w\b")
_LIVE_IN_MARKDOWN = re.compile(r"<(?=[a-zA-Z/!?])|\](?=\()|&(?=#?\w+;)")


def mark_typed_tex(article: Element) -> None:
    """Put each formula that was typed into the text in a `span`, provided that at least one is surely TeX."""
    whole = article.text
    if "$" not in whole and "\\" not in whole:
        return
    for paragraph in article.select("p, li"):
        _join_lines_of_formula(paragraph)
    texts = [one for one in article.descendants if type(one) is Text and _is_prose(one)]
    found = [(text, list(_TYPED.finditer(text.data))) for text in texts]
    if not any(_LOOKS_LIKE_TEX.search(match[0]) for _, matches in found for match in matches):
        return
    for text, matches in found:
        parts: list[Text | Element] = []
        start = 0
        for match in matches:
            signs = "$" if match.lastgroup in ("inline", "dollars") else "$$"
            if tex := one_line(match[match.lastgroup or 0]).rstrip("\\ "):
                formula = Element("span", {"class": "math"})
                formula.set_text(f"{signs}{tex}{signs}")
                parts += [Text(text.data[start : match.start()]), formula]
                start = match.end()
        if parts:
            text.replace_with(*parts, Text(text.data[start:]))


def inert(tex: str) -> str:
    """A parser that knows no formulas must find no HTML, link or code in one. TeX ignores the added spaces."""
    return _LIVE_IN_MARKDOWN.sub(r"\g<0> ", tex).replace("`", "‘")


def _is_prose(text: Text) -> bool:
    return isinstance(text.parent, Element) and text.parent.tag not in ("code", "span")


def _join_lines_of_formula(paragraph: Element) -> None:
    """A blog's own Markdown turns each line end of a displayed formula into `br`."""
    children = paragraph.children
    if len(children) > 1 and all(
        type(one) is Text or (isinstance(one, Element) and one.tag == "br") for one in children
    ):
        lines = "\n".join(one.text for one in children if type(one) is Text)
        spanning = [match for match in _TYPED.finditer(lines) if "\n" in match[0] and match.lastgroup != "dollars"]
        if not any(_LOOKS_LIKE_TEX.search(match[0]) or "=" in match[0] for match in spanning):
            return
        for match in reversed(spanning):
            lines = lines[: match.start()] + one_line(match[0]) + lines[match.end() :]
        paragraph.clear()
        for number, line in enumerate(lines.split("\n")):
            paragraph.extend([Element("br"), Text(line)] if number else [Text(line)])
