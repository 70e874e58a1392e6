"""Markdown from the tree of clean HTML. We rewrite what Markdown cannot express, and turbohtml does the rest."""

import re

from turbohtml import Element, Markdown, Node, Text

from blocklens.core.article.pipe_tables import make_pipe_table
from blocklens.core.article.tex import inert, mark_typed_tex

_SIGNS = {"strong": "**", "em": "*", "del": "~~"}
_VERBATIM = "span"
"""This element's text is written as it is."""
_OPTIONS = Markdown(links=Markdown.Links(autolink=False), converters={_VERBATIM: lambda element, _: element.text})


def markdown_of(article: Element) -> str:
    """This changes the tree, so it cannot be used afterwards."""
    for table in article.select("table"):
        make_pipe_table(table)
    article.normalize()
    mark_typed_tex(article)
    formulas = article.select("span.math")
    for formula in formulas:
        formula.set_text(inert(formula.text))
    if formulas:
        _escape_dollars(article)
    for element, start, end in [(one, *_signs_of(one)) for one in article.select("strong, em, del, sup, sub")]:
        element.insert_before(_verbatim(start))
        element.insert_after(_verbatim(end))
        element.unwrap()
    return article.to_markdown(_OPTIONS) + "\n"


def _verbatim(text: str) -> Element:
    element = Element(_VERBATIM)
    element.set_text(text)
    return element


def _escape_dollars(article: Element) -> None:
    """Beside formulas, a price would be taken for the start of one."""
    for text in [one for one in article.descendants if type(one) is Text and "$" in one.data]:
        if isinstance(text.parent, Element) and text.parent.tag not in ("code", _VERBATIM):
            text.replace_with(*(_verbatim(r"\$") if one == "$" else Text(one) for one in re.split(r"(\$)", text.data)))


def _signs_of(element: Element) -> tuple[str, str]:
    """Return the opening and closing delimiters: `**` and the like where a parser will accept them, or else tags.

    Each end needs a space or punctuation outside it, or a letter inside it. turbohtml's own choice would be tags
    for all Chinese text.
    """
    first, last, parent = element.children[0], element.children[-1], element.parent
    is_at_edge = element.previous_sibling is None or element.next_sibling is None
    touches_signs = is_at_edge and isinstance(parent, Element) and parent.tag in _SIGNS
    is_safe = _is_safe_end(element.previous_sibling, first, -1) and _is_safe_end(element.next_sibling, last, 0)
    if element.tag in _SIGNS and is_safe and not touches_signs:
        return _SIGNS[element.tag], _SIGNS[element.tag]
    return f"<{element.tag}>", f"</{element.tag}>"


def _is_safe_end(outside: Node | None, inside: Node, side: int) -> bool:
    if outside is None or (isinstance(outside, Element) and outside.tag in ("br", "ul", "ol", "pre", "blockquote")):
        return True
    if type(outside) is not Text or not outside.data:
        return False
    return outside.data[side] in " ,.;:()，。；：、（）" or (
        type(inside) is Text and inside.data[-1 - side :][:1].isalnum()
    )
