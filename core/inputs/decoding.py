"""How bytes become text."""

import re
from contextlib import suppress

import turbohtml
import turbohtml.detect  # It registers the `whatwg-` codecs, which decode as a browser does and never fail.

from blocklens.core.base.errors import SettingsError

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_ISO_2022_JP_ESCAPE = b"\x1b$B"
_DAMAGE = re.compile(
    # These stand for bytes that the encoding has no character for.
    "[\ufffd\x80-\x84\x86-\x9f]|\x1b\\$"
    # This is UTF-8 that was read as Windows-1252.
    "|Ã[\xa1-\xbf]|â€"
    # This is another alphabet that was read as Windows-1252.
    "|(?=[\xa1-\xff]{0,5}[\xc0-\xd6\xd8-\xf6])([\xa1-\xff])(?!\\1)[\xa1-\xff]{6}"
    "|(?:[\xc0-\xd6\xd8-\xf6\xf8-\xff]{3,6}[ ,.]{1,2}){3}"
)
_START_OF_DAMAGE = re.compile("[\ufffd\x1b\x80-\xff]")


def decode(data: bytes, encoding: str = "", *, served_as: str = "") -> str:
    """Decode in the `encoding` that the user has named, or else as UTF-8, or else as a browser would.

    UTF-8 goes before a declaration, since crawlers convert pages to it and leave their old declarations in.
    `served_as` is the charset in the page's HTTP or MIME header.
    """
    # ISO-2022-JP is all ASCII, and so would pass for UTF-8.
    if not encoding and not (_ISO_2022_JP_ESCAPE in data and data.isascii()):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8-sig")
    codec = codec_named(encoding or _encoding_of(data, served_as))
    return data.decode(codec, "replace").removeprefix("\ufeff")


def codec_named(encoding: str) -> str:
    """A name means what it does to a browser, so `gb2312` covers all of GBK. Python's names are taken too."""
    name = encoding.strip().lower()
    # Python's `utf-16` minds the order of bytes that a mark gives, and the browser's does not.
    for codec in [name] if name.startswith("utf") else [f"whatwg-{name}", name]:
        with suppress(LookupError, ValueError):
            # A browser refuses ISO-2022-KR and HZ by making one mark of the whole page. Python can read them.
            if bytes(4).decode(codec, "replace") != "\ufffd":
                return codec
    raise SettingsError(f"There is no encoding {encoding!r}; use a name such as utf-8, gbk or windows-1252.")


def looks_damaged(text: str) -> bool:
    # A search for one set of characters is many times quicker than one for the whole pattern.
    return any(_DAMAGE.match(text, start.start()) for start in _START_OF_DAMAGE.finditer(text))


def _encoding_of(data: bytes, served_as: str) -> str:
    """The bytes are no sound UTF-8, so a declaration of UTF-8 may be an old one that an editor has left in."""
    if (declared := _declared_encoding(data, served_as)) not in ("", "UTF-8"):
        return declared
    if _is_mostly_utf_8(data):
        return "UTF-8"
    # With no tags, the detector goes by the text alone.
    found = turbohtml.detect.detect(data.replace(b"<", b" ")).encoding or ""
    return found if _is_web_encoding(found) else "windows-1252"


def _declared_encoding(data: bytes, served_as: str) -> str:
    """The parser weighs a byte order mark, the header and `meta`. It does not read an XML declaration."""
    in_xml = _XML_DECLARATION.match(data)
    given = next(filter(_is_web_encoding, [served_as, in_xml[1].decode() if in_xml else ""]), None)
    document = turbohtml.parse(data, encoding=given, positions=False)
    found = document.encoding if document.encoding_confidence == "certain" else None
    return found if found and _is_web_encoding(found) else ""


def _is_mostly_utf_8(data: bytes) -> bool:
    text = data.decode(errors="replace")
    return 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))


def _is_web_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        return turbohtml.parse(b"", encoding=name).encoding not in (None, "replacement")
    return False
