"""TeX for the signs, letters and words of a formula. The table of signs is that of docutils."""

import re
import unicodedata

from docutils.utils.math.unichar2tex import uni2tex_table

_FUNCTION_NAMES = """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd inf ker lg lim liminf limsup ln
    log max min sec sin sinh sup tan tanh"""
FUNCTIONS = _FUNCTION_NAMES.split()
_SIGNS = {chr(code): tex.strip() for code, tex in uni2tex_table.items() if chr(code) not in "\xa0∛∜⏞⏟"}
_SIGNS |= {sign: f"\\{sign}" for sign in "%$#&_{}"}
_SIGNS |= {"\\": r"\backslash", "^": r"\hat{}", "~": r"\sim", "·": r"\cdot", "″": r"\prime \prime", "∆": r"\Delta"}
_SIGNS |= {"\u2329": r"\langle", "\u232a": r"\rangle", "∕": "/", "µ": r"\mu", "°": r"{}^{\circ}"}
_FONTS = {
    "normal": "mathrm",
    "bold": "mathbf",
    "bold-italic": "boldsymbol",
    "double-struck": "mathbb",
    "script": "mathcal",
    "fraktur": "mathfrak",
    "sans-serif": "mathsf",
    "monospace": "mathtt",
}
_IN_TEXT = {ord(sign): f"\\{sign}" for sign in "%$#&_{}"}
_IN_TEXT |= {ord("\\"): r"\textbackslash{}", ord("^"): r"\textasciicircum{}", ord("~"): r"\textasciitilde{}"}
_INVISIBLE = re.compile("[\u2061-\u2064\u200b\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ENDS_IN_COMMAND = re.compile(r"\\[a-zA-Z]+$")


def token_to_tex(tag: str, text: str, variant: str) -> str:
    """The tag is one of MathML's for a name, a number, an operator or words. The variant is its `mathvariant`."""
    text = "".join(map(_upright, _INVISIBLE.sub("", text)))
    if tag in ("mtext", "ms"):
        return rf"\text{{{text.translate(_IN_TEXT)}}}" if text.strip() else ""
    text = text.strip()
    if text in FUNCTIONS:
        return f"\\{text}"
    tex = symbols_to_tex(text)
    is_latin = text.isascii() and text.isalpha()
    font = _FONTS.get(variant or ("normal" if is_latin and len(text) > 1 else ""))
    if not font or not text or (font == "mathrm" and not is_latin):
        return tex
    # `\mathbf` leaves Greek letters and signs as they are.
    return rf"\{'boldsymbol' if font == 'mathbf' and not text.isascii() else font}{{{tex}}}"


def symbols_to_tex(text: str) -> str:
    signs = (_SIGNS.get(sign, sign) for sign in text)
    return "".join(f"{sign} " if _ENDS_IN_COMMAND.search(sign) else sign for sign in signs).strip()


def _upright(character: str) -> str:
    """Italic letters have code points of their own, and TeX sets every letter so."""
    is_italic = character == "ℎ" or unicodedata.name(character, "").startswith("MATHEMATICAL ITALIC")
    return unicodedata.normalize("NFKC", character) if is_italic else character
