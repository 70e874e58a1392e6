"""How bytes become text."""

import re
from contextlib import suppress

import turbohtml
import turbohtml.detect  # It registers the `whatwg-` codecs, which decode as a browser does and never fail.
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

from blocklens.core.base.errors import SettingsError

_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w-]+)""")
_ISO_2022_JP_ESCAPE = b"\x1b$B"
_PRESCAN = 4096
_UNLIKE_UTF_8 = ("gb18030", "gbk", "big5", "euc_kr", "euc_jp", "shift_jis", "cp1251", "koi8-r")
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
    first = encoding or ("iso-2022-jp" if _ISO_2022_JP_ESCAPE in data and data.isascii() else "")
    if not first:
        with suppress(UnicodeDecodeError):
            return data.decode().removeprefix("\ufeff")
    codec = codec_named(first) if first else "utf-8"
    others = [] if first else [codec_named(_encoding_besides_utf_8(data, served_as))]
    return bytes_to_str(data, codec, errors="replace", fallback_encodings=others).removeprefix("\ufeff")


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


def _encoding_besides_utf_8(data: bytes, served_as: str) -> str:
    """Name the encoding for bytes that turn out to be no sound UTF-8."""
    declared = _declared_encoding(data, served_as)
    if declared not in ("", "UTF-8"):
        return declared
    # Resiliparse's own mapping to HTML's names lacks the one that its detector has for Korean.
    name = (detect_encoding(data, max_len=0, html5_compatible=False) or "").replace("cp949", "euc-kr")
    detected = map_encoding_to_html5(name, fallback_utf8=False) or "windows-1252"
    # An editor may have saved the page in another encoding under its old declaration. But one stray byte in true
    # UTF-8 can make the detector see a European encoding, so that is believed only of a page with no UTF-8 in it.
    if declared and detected not in _UNLIKE_UTF_8 and not data.decode(errors="ignore").isascii():
        return declared
    return detected


def _declared_encoding(data: bytes, served_as: str) -> str:
    """The parser weighs a byte order mark, the header and `meta` as a browser does."""
    header = served_as if _is_web_encoding(served_as) else None
    # Most pages declare at their start, and need not be parsed whole.
    for part in (data[:_PRESCAN], data):
        document = turbohtml.parse(part, encoding=header, positions=False)
        if document.encoding and document.encoding_confidence == "certain":
            return document.encoding
    in_xml = _XML_DECLARATION.match(data)
    return in_xml[1].decode().upper() if in_xml and _is_web_encoding(in_xml[1].decode()) else ""


def _is_web_encoding(name: str) -> bool:
    with suppress(LookupError, ValueError):
        return turbohtml.parse(b"", encoding=name).encoding not in (None, "replacement")
    return False
