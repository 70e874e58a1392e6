"""The folder in which a browser saves a page's style sheets, pictures and frames."""

import html
import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

# Browsers name the folder after the page, with a word for "files" in the user's language.
_ENDING_LIST = """_files .files -Dateien _Dateien _fichiers _archivos _arquivos _ficheiros _bestanden _file -filer
    _filer _pliki _soubory _súbory _tiedostot _elemei _dosyalar _datoteke _fajlovi _failid _fails _bylos _fitxers
    _fitxategiak"""
ENDINGS = tuple(_ENDING_LIST.split())
_LOWER_ENDINGS = tuple(ending.lower() for ending in ENDINGS)
_LAST_WORD = re.compile(r"[-_.][^-_.]+$")
_EMBEDDED = re.compile(r"""(?:\ssrc|<link\b[^<>]*\shref)\s*=\s*["']?(?:\./)?([^"<>/]+)/""", re.IGNORECASE)
_BYTES_SEARCHED = 2**21


def has_parts_ending(name: str) -> bool:
    return name.lower().endswith(_LOWER_ENDINGS)


def parts_folder(folder: Path, page_stem: str) -> Path | None:
    """Find the folder of the page in `folder` that has this name before its endings."""
    candidates = (f"{folder}{os.sep}{page_stem}{ending}" for ending in ENDINGS)
    # Path would raise an error on a long name.
    return next(map(Path, filter(os.path.isdir, candidates)), None)


def holds_parts(folder: Path, pages_beside: Mapping[str, Path]) -> bool:
    """`pages_beside` has the pages in the folder's parent, by their names in lower case and without endings.

    `Meine-Dateien` or `news_archive` may well hold pages, so a name alone is seldom enough.
    """
    name = folder.name.lower()
    if name.endswith("_files"):
        return True
    namesake = pages_beside.get(_LAST_WORD.sub("", name))
    if has_parts_ending(name):
        # The page may have been renamed since it was saved.
        return namesake is not None or any(_embeds_from(page, name) for page in pages_beside.values())
    return namesake is not None and _LAST_WORD.search(name) is not None and _embeds_from(namesake, name)


def _embeds_from(page: Path, folder_name: str) -> bool:
    """A link to a page in the folder does not count."""
    try:
        with page.open("rb") as file:
            markup = file.read(_BYTES_SEARCHED).decode(errors="replace")
    except OSError:
        return False
    return any(unquote(html.unescape(name)).lower() == folder_name for name in _EMBEDDED.findall(markup))
