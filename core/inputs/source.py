"""What a source's name says about it, and how bytes become text."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

STANDARD_INPUT = "-"
PASTED = "Pasted HTML"
_PAGE_NAME = re.compile(r"\.([sx]?html?|mht(ml)?)(\.gz)?$", re.IGNORECASE)
_ARCHIVE_NAME = re.compile(r"\.warc(\.gz)?$", re.IGNORECASE)


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def is_page_name(name: str) -> bool:
    return _PAGE_NAME.search(name) is not None


def is_archive_name(name: str) -> bool:
    return _ARCHIVE_NAME.search(name) is not None


def without_endings(name: str) -> str:
    return _PAGE_NAME.sub("", name)


def site_of(address: str) -> str:
    """An address's host, in lower case and ASCII and without `www.`. Empty where it has none."""
    try:
        host = (urlsplit(address.strip()).hostname or "").encode("idna").decode()
    except ValueError:
        return ""
    return host.rstrip(".").removeprefix("www.")


def decode(data: bytes) -> str:
    """UTF-8 goes first: the detector mistakes it for Latin-1 where few characters are outside ASCII."""
    return bytes_to_str(data, "utf-8", errors="replace", fallback_encodings=[_web_encoding(data)])


def _web_encoding(data: bytes) -> str:
    # Resiliparse's own mapping to HTML's names lacks the one that its detector has for Korean.
    name = (detect_encoding(data, max_len=0, html5_compatible=False) or "").replace("cp949", "euc-kr")
    return map_encoding_to_html5(name, fallback_utf8=False) or "cp1252"


def pages_in(folder: Path, *, archives: bool = False) -> list[Path]:
    """The pages in a folder and below it, by name. A `_files` folder holds a page's parts, not pages."""
    found = []
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            # macOS leaves a `._` twin of each file in archives and on foreign disks.
            is_input = is_page_name(path.name) or (archives and is_archive_name(path.name))
            found += [path] if is_input and not path.name.startswith("._") else []
        elif not (path.name.lower().endswith("_files") or path.is_symlink()):
            found += pages_in(path, archives=archives)
    return found
