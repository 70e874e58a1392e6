"""TeX from MathML, or from MathJax's drawing of it, which names each part after its MathML element."""

import re

from turbohtml import Element

from blocklens.core.page.tex_symbols import FUNCTIONS, symbols_to_tex, token_to_tex

_TOKENS = frozenset({"mi", "mn", "mo", "mtext", "ms"})
_BLANKS = frozenset({"mphantom", "mspace", "none"})
_NOT_PARTS = frozenset({"annotation", "annotation-xml", "surd", "defs", "rect", "line"})
# A sign that is drawn in pieces cannot be read back, and neither can the place of an equation's number.
_UNREADABLE = """apply, mjx-stretchy-v, mjx-stretchy-h, mjx-labels, mjx-menclose, [data-mml-node=mo] svg,
    [data-mml-node=mlabeledtr], [data-mml-node=menclose], mjx-mmultiscripts, [data-mml-node=mmultiscripts]"""
_ACCENTS = {
    "over": {"→\u20d7": "vec", "¯ˉ‾―–_": "overline", "~˜": "tilde", "^ˆ": "hat", "˙": "dot", "¨": "ddot", "ˇ": "check"}
    | {"˘": "breve", "←": "overleftarrow", "⏞︷": "overbrace"},
    "under": {"¯‾―–_\u0332": "underline", "⏟︸": "underbrace"},
}
_ENCLOSURES = {"box": "boxed", "radical": "sqrt", "top": "overline", "bottom": "underline"}
_ENCLOSURES |= {"roundedbox": "boxed", "updiagonalstrike": "cancel", "downdiagonalstrike": "bcancel"}
_FENCES = frozenset(("", *"()[]{}|‖⟨⟩⌈⌉⌊⌋"))
_TAKES_LIMITS = re.compile(rf"\\(?:sum|(?:co)?prod|[io]+nt|big[a-z]+|{'|'.join(FUNCTIONS)})")
_ONE_SYMBOL = re.compile(r"[\w.]+|\\[a-zA-Z]+(?:\{[^{}]*\})?|\\?.")
_GLYPH_CLASS = re.compile(r"mjx-c([0-9A-F]{1,5})\b")
_PRESCRIPTS = "\0"
_DEEPEST = 100


class _MalformedError(Exception):
    """An element has the wrong number of parts, or is nested too deeply."""


def mathml_to_tex(math: Element) -> str:
    """Return "" for what cannot be converted, such as Content MathML or a fraction with one part."""
    try:
        return "" if math.select_one(_UNREADABLE) else _row(_parts_of(math, 0))
    except _MalformedError:
        return ""


def _parts_of(element: Element, depth: int) -> list[str]:
    if depth > _DEEPEST:
        raise _MalformedError
    return [part for child in element if isinstance(child, Element) for part in _converted(child, depth + 1)]


def _converted(element: Element, depth: int) -> list[str]:
    """A MathML element is one part of its parent. A box that MathJax has added passes its own parts on."""
    drawn_name = element.attr("data-mml-node") or (element.tag[4:] if element.tag.startswith("mjx-") else "")
    name = drawn_name or element.tag
    if name in _NOT_PARTS:
        return []
    if name in _BLANKS:
        return [""]
    # KaTeX puts a whole layout inside a token.
    if name in _TOKENS and not element.select_one("mi, mn, mo"):
        text = _glyphs(element) if drawn_name else element.text
        return [token_to_tex(name, text, element.attr("mathvariant") or "")]
    parts = _parts_of(element, depth)
    if name == "mprescripts" and element.parent is not None and element.parent.matches("mmultiscripts"):
        return [_PRESCRIPTS, *parts]
    is_box = name.lower() != "texatom" and not name.startswith("m") and (drawn_name or name == "g")
    if is_box or element.matches("mjx-munderover > mjx-box > mjx-munder"):
        return parts
    return [_layout(element, name, _in_written_order(element, name, parts) if drawn_name else parts)]


def _layout(element: Element, name: str, parts: list[str]) -> str:
    match name, parts:
        case "mfrac", [above, below]:
            return rf"{{{above} \atop {below}}}" if _has_no_bar(element) else rf"\frac{{{above}}}{{{below}}}"
        case "msqrt", _:
            return rf"\sqrt{{{_row(parts)}}}"
        case "mroot", [base, index]:
            return rf"\sqrt[{_grouped(index)}]{{{base}}}"
        case "msub", [base, below]:
            return _with_scripts(base, below, "")
        case "msup", [base, above]:
            return _with_scripts(base, "", above)
        case "msubsup", [base, below, above]:
            return _with_scripts(base, below, above)
        case "munder", [base, below]:
            return _with_limits(base, below, "")
        case "mover", [base, above]:
            return _with_limits(base, "", above)
        case "munderover", [base, below, above]:
            return _with_limits(base, below, above)
        case "mmultiscripts", [base, *scripts] if base != _PRESCRIPTS:
            return _with_many_scripts(base, scripts)
        case "mfenced", _:
            return _fenced(element, parts)
        case "menclose", _ if command := _ENCLOSURES.get(element.attr("notation") or ""):
            return rf"\{command}{{{_row(parts)}}}"
        case "mtable", [row] if "&" not in row:
            return row
        case "mtable", _:
            return _row([r"\begin{matrix}", r" \\ ".join(parts), r"\end{matrix}"])
        case "mtr", _:
            return " & ".join(parts)
        case "mlabeledtr", [label, *cells]:
            return _row([" & ".join(cells), r"\quad", label])
        case "maction", [shown, *_]:
            return shown
        case "mfrac" | "mroot" | "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover" | "mmultiscripts", _:
            raise _MalformedError
    return _row(parts)


def _row(parts: list[str]) -> str:
    return " ".join(filter(None, parts))


def _grouped(tex: str) -> str:
    return tex if _ONE_SYMBOL.fullmatch(tex) and "_" not in tex else f"{{{tex}}}"


def _with_scripts(base: str, below: str, above: str) -> str:
    return _grouped(base) + (f"_{{{below}}}" if below else "") + (f"^{{{above}}}" if above else "")


def _with_limits(base: str, below: str, above: str) -> str:
    if _TAKES_LIMITS.fullmatch(base):
        return _with_scripts(base, below, above)
    for side, mark in (("under", below), ("over", above)):
        accents = (name for signs, name in _ACCENTS[side].items() if mark in map(symbols_to_tex, signs))
        if accent := next(accents, ""):
            base = rf"\{accent}{{{base}}}"
        elif mark:
            base = rf"\{side}set{{{mark}}}{{{base}}}"
    return base


def _with_many_scripts(base: str, scripts: list[str]) -> str:
    """They come in pairs, a lower and an upper: first those after the base, and then those before it."""
    at = scripts.index(_PRESCRIPTS) if _PRESCRIPTS in scripts else len(scripts)
    after, before = scripts[:at], scripts[at + 1 :]
    if len(after) % 2 or len(before) % 2 or _PRESCRIPTS in before:
        raise _MalformedError

    def pairs(side: list[str]) -> str:
        return "".join(_with_scripts("", below, above) for below, above in zip(side[::2], side[1::2], strict=True))

    return _row([pairs(before), _grouped(base) + pairs(after).removeprefix("{}")])


def _fenced(element: Element, parts: list[str]) -> str:
    """The last separator serves for all the gaps that remain."""
    opening, closing = ((element.attr(name, usual) or "").strip() for name, usual in (("open", "("), ("close", ")")))
    separators = "".join((element.attr("separators", ",") or "").split())
    inside = parts[:1]
    for number, part in enumerate(parts[1:]):
        inside += [symbols_to_tex(separators[number : number + 1] or separators[-1:]), part]
    left, right = symbols_to_tex(opening), symbols_to_tex(closing)
    if {opening, closing} <= _FENCES:
        left, right = rf"\left{left or '.'}", rf"\right{right or '.'}"
    return _row([left, *inside, right])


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
