"""A formula as TeX, from whatever the page keeps of it. In a snapshot a formula is one text, between dollar signs."""

import re
from dataclasses import replace

from turbohtml import Element

from blocklens.core.page.dom import Dom, parse_document
from blocklens.core.page.folds import first_element
from blocklens.core.page.mathml import mathml_to_tex
from blocklens.core.page.snapshot import Snapshot

UNREAD = "[formula]"
"""This stands for a formula of which the page keeps only a drawing."""
_ON_ITS_OWN_LINE = """[display=block], [display=true], [mode=display], [type*='mode=display'], .katex-display,
    .MathJax_Display, .MathJax_SVG_Display, .MJXc-display, .mwe-math-fallback-image-display, section[data-formula]"""
_ANNOTATION = "annotation[encoding*=tex i]"
_COMMENT = re.compile(r"(?<!\\)%[^\n]*\n")
_WRAPPED = re.compile(r"\$\$(.*)\$\$|\$(.*)\$|\\\((.*)\\\)|\\\[(.*)\\\]|\{\\(?:display|text)style (.*)\}")


def with_formulas_read(snapshot: Snapshot) -> Snapshot:
    """The browser leaves a formula's text empty, but for the white space before it."""
    if not snapshot.formulas:
        return snapshot
    dom, texts = Dom(snapshot), list(snapshot.texts)
    for node in snapshot.formulas:
        texts[node] += formula_text(dom.element_of(node))
    return replace(snapshot, texts=tuple(texts))


def formula_text(element: Element) -> str:
    script = _script_of(element)
    tex = one_line(_find_tex(element, script))
    if not tex:
        return " ".join(element.text.replace("\u200b", "").replace("$", "").split()) or UNREAD
    if wrapped := _WRAPPED.fullmatch(tex):
        tex = (wrapped[wrapped.lastindex or 0]).strip() or tex
    # A backslash at the end would escape the dollar sign.
    tex = tex.rstrip("\\ ") or tex
    marked = (element, script, element.parent)
    is_block = any(isinstance(one, Element) and one.matches(_ON_ITS_OWN_LINE) for one in marked)
    return f"$${tex}$$" if is_block or element.select_one(_ON_ITS_OWN_LINE) else f"${tex}$"


def one_line(tex: str) -> str:
    """A comment would run on to the end of the formula, so it goes."""
    return " ".join(_COMMENT.sub(" ", tex).split())


def _script_of(element: Element) -> Element | None:
    """MathJax 2 keeps the source in a script, which follows its drawing or the box around that."""
    if element.tag == "script":
        return element
    if "MathJax" not in f"{element.attr('id')} {element.attr('class')}" or element.tag == "mjx-container":
        return None
    following = first_element(element.next_siblings)
    if following is None and element.parent is not None:
        following = first_element(element.parent.next_siblings)
    return following if following is not None and following.matches("script[type^='math/']") else None


def _find_tex(element: Element, script: Element | None) -> str:
    if script is not None:
        source = script.text.strip().removeprefix("% <![CDATA[").removesuffix("%]]>")
        return _tex_of_markup(source) if "mml" in (script.attr("type") or "") else source
    if (annotation := element.select_one(_ANNOTATION)) is not None and annotation.text.strip():
        return annotation.text
    math = element if element.tag == "math" else element.select_one("math, mjx-math, [data-mml-node=math]")
    picture = element if element.tag == "img" else element.select_one("img")
    sources = (
        (element, "data-tex"),
        (element, "data-formula"),
        (math, "alttext"),
        (math, "data-latex"),
        (picture, "alt"),
    )
    for holder, name in sources:
        if holder is not None and (value := holder.attr(name) or "").strip():
            return value
    if markup := element.attr("data-mathml"):
        return _tex_of_markup(markup)
    # MathML for screen readers is more exact than what can be read from the drawing.
    if (for_readers := element.select_one("math")) is not None:
        math = for_readers
    return "" if math is None else mathml_to_tex(math)


def _tex_of_markup(markup: str) -> str:
    math = parse_document(markup).select_one("math")
    return "" if math is None else mathml_to_tex(math)
