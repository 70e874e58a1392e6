"""TeX from MathML, or from MathJax's drawing of it, which names each part after its MathML element.

mathml-to-latex converts it. The library copies the text of an `mn` as it is, so that is how we hand it the TeX for
what it gets wrong: brackets, the names of functions, words, and a matrix's environment.
"""

import re
import unicodedata
from html import escape

from turbohtml import Element

_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_SCRIPTED = frozenset({"msub", "msup", "msubsup", "munder", "mover", "munderover"})
_LAYOUTS = _SCRIPTED | {"mrow", "mfrac", "msqrt", "mroot", "mtable", "mtr", "mtd", "menclose", "mfenced"}
_LAYOUTS |= {"mmultiscripts", "mprescripts", "none"}
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom", "mspace", "surd", "defs", "rect", "line"})
# A sign that is drawn in pieces cannot be read back, and neither can the place of an equation's number.
_UNREADABLE = """apply, mjx-stretchy-v, mjx-stretchy-h, mjx-labels, mjx-menclose, [data-mml-node=mo] svg,
    [data-mml-node=mlabeledtr], [data-mml-node=menclose], mjx-mmultiscripts, [data-mml-node=mmultiscripts]"""
_FUNCTIONS = """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim ln log max min sec
    sin sinh sup tan tanh"""
_WRITTEN = {sign: sign for sign in "()[]|"} | {"{": r"\{", "}": r"\}", "‖": r"\|", "′": r"\prime"}
_WRITTEN |= {name: f"\\{name}" for name in _FUNCTIONS.split()}
_ACCENTS = {
    "→": "vec",
    "\u20d7": "vec",
    "¯": "overline",
    "‾": "overline",
    "―": "overline",
    "–": "overline",
    "~": "tilde",
    "˜": "tilde",
}
_ACCENTS |= {"^": "hat", "ˆ": "hat", "˙": "dot", "¨": "ddot"}
# These include all that the library's XML parser refuses.
_INVISIBLE = re.compile("[\u2061-\u2064\u200b\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_GLYPH_CLASS = re.compile(r"mjx-c([0-9A-F]{1,5})\b")
_DEEPEST = 100


def mathml_to_tex(math: Element) -> str:
    """Return "" for what cannot be converted, such as Content MathML or a fraction with one part."""
    from mathml_to_latex.converter import MathMLToLaTeX
    from mathml_to_latex.el_to_tex.protocols import InvalidNumberOfChildrenError

    if math.select_one(_UNREADABLE):
        return ""
    try:
        return str(MathMLToLaTeX.convert(f"<math>{''.join(_parts_of(math, 0))}</math>"))
    except (InvalidNumberOfChildrenError, RecursionError, IndexError):
        return ""


def _parts_of(element: Element, depth: int) -> list[str]:
    if depth > _DEEPEST:
        raise RecursionError
    return [part for child in element if isinstance(child, Element) for part in _converted(child, depth + 1)]


def _converted(element: Element, depth: int) -> list[str]:
    drawn_name = element.attr("data-mml-node") or (element.tag[4:] if element.tag.startswith("mjx-") else "")
    name = drawn_name or element.tag
    if name in _UNSEEN:
        return []
    if name in _TOKENS:
        return [_token(name, _glyphs(element) if drawn_name else element.text, element.attr("mathvariant") or "")]
    parts = _parts_of(element, depth)
    if element.matches("mjx-munderover > mjx-box > mjx-munder"):
        return parts
    if name == "mlabeledtr":
        return [_row([_verbatim("&").join(parts[1:]), _verbatim(r"\quad"), *parts[:1]])]
    if name not in _LAYOUTS:
        is_wrapper = name.lower() != "texatom" and not name.startswith("m") and (drawn_name or name == "g")
        return parts if is_wrapper else [_row(parts)]
    if drawn_name:
        parts = _in_written_order(element, name, parts)
    if name == "mover" and len(parts) == 2 and (accent := _ACCENTS.get(re.sub("<[^>]*>", "", parts[1]))):
        return [_row([_verbatim(f"\\{accent}{{"), parts[0], _verbatim("}")])]
    if name == "mfrac" and _has_no_bar(element):
        return [_row([_verbatim("{"), *parts[:1], _verbatim(r"\atop"), *parts[1:], _verbatim("}")])]
    if name == "mtable" and len(parts) == 1 and "<mtr" not in parts[0] and _verbatim("&") not in parts[0]:
        return parts
    if name == "mtable":
        rows = _verbatim(r"\\").join(parts)
        return [_row([_verbatim(r"\begin{matrix}"), rows, _verbatim(r"\end{matrix}")])]
    if name in _SCRIPTED and parts:
        # The library puts brackets around a base of several parts.
        parts[0] = _row(parts[:1])
    kept = [(key, element.attr(key)) for key in ("open", "close", "separators", "notation")]
    attributes = "".join(f' {key}="{escape(_INVISIBLE.sub("", value))}"' for key, value in kept if value is not None)
    return [f"<{name}{attributes}>{''.join(parts)}</{name}>"]


def _has_no_bar(fraction: Element) -> bool:
    if fraction.tag == "mfrac":
        return re.fullmatch("0[a-z]*", fraction.attr("linethickness") or "") is not None
    children = [child for child in fraction if isinstance(child, Element)]
    if fraction.tag == "g":
        return not any(child.tag == "rect" for child in children)
    return any("atop" in child.attrs for child in children)


def _in_written_order(element: Element, name: str, parts: list[str]) -> list[str]:
    """MathJax draws from the top down, and draws a root's sign as one more part."""
    is_svg = element.tag == "g"
    if name == "msubsup" and len(parts) == 3:
        return [parts[0], parts[2], parts[1]]
    if name in ("mover", "munderover") and not is_svg:
        is_beside = element.attr("limits") == "false"
        return [*parts[:1], *reversed(parts[1:])] if is_beside else [*parts[1:], *parts[:1]]
    if name in ("msqrt", "mroot"):
        return parts[:-1] if is_svg else parts[::-1] if name == "mroot" else parts
    return parts


def _glyphs(token: Element) -> str:
    codes = [glyph.attr("data-c") or "" for glyph in token.select("[data-c]")]
    codes += _GLYPH_CLASS.findall(" ".join(glyph.attr("class") or "" for glyph in token.select("mjx-c")))
    characters = [chr(int(code, 16)) for code in codes if re.fullmatch("[0-9A-F]{1,5}", code)]
    return "".join(one for one in characters if one.isprintable() or one == "\xa0") or token.text


def _token(name: str, text: str, variant: str) -> str:
    # The library deletes line breaks, which would join the words around them.
    text = re.sub("[\r\n]+", " ", _INVISIBLE.sub("", text))
    # Italic letters have code points of their own, and TeX sets every letter so.
    text = "".join(unicodedata.normalize("NFKC", one) if _is_italic(one) else one for one in text)
    if name in ("mtext", "ms"):
        return _verbatim(f"\\text{{{_as_plain_tex(text)}}}" if text.strip() else "")
    text = text.strip()
    if text in _WRITTEN or text in _ACCENTS.keys() - {"→", "~"}:
        return _verbatim(_WRITTEN.get(text, text))
    if name == "mi" and len(text) > 1 and text.isascii() and text.isalpha() and variant in ("", "normal"):
        return _verbatim(f"\\mathrm{{{text}}}")
    if name == "mn":
        text = _as_plain_tex(text)
    style = f' mathvariant="{variant}"' if re.fullmatch("[a-z-]+", variant) else ""
    return f"<{name}{style}>{escape(text)}</{name}>"


def _as_plain_tex(text: str) -> str:
    return re.sub(r"([%$#&_{}])", r"\\\1", text.replace("\\", "∖"))


def _is_italic(character: str) -> bool:
    return character == "ℎ" or unicodedata.name(character, "").startswith("MATHEMATICAL ITALIC")


def _verbatim(tex: str) -> str:
    return f"<mn>{escape(tex)}</mn>"


def _row(parts: list[str]) -> str:
    return f"<mrow>{''.join(parts)}</mrow>"
