"""The menu that reads a saved page again in another encoding."""

from functools import partial

from PySide6.QtWidgets import QMenu

from blocklens.gui.models.loader import Loader
from blocklens.gui.widgets.actions import add_action, keep, keep_checked

_ENCODINGS = {
    "Unicode": ("UTF-8", "UTF-16"),
    "Western": ("Windows-1252", "ISO-8859-15", "Macintosh"),
    "Central European": ("Windows-1250", "ISO-8859-2"),
    "Baltic": ("Windows-1257",),
    "Cyrillic": ("Windows-1251", "KOI8-R", "KOI8-U", "ISO-8859-5", "IBM866"),
    "Greek": ("Windows-1253", "ISO-8859-7"),
    "Turkish": ("Windows-1254",),
    "Hebrew": ("Windows-1255",),
    "Arabic": ("Windows-1256", "ISO-8859-6"),
    "Thai": ("Windows-874",),
    "Vietnamese": ("Windows-1258",),
    "Chinese": ("GBK", "Big5"),
    "Japanese": ("Shift_JIS", "EUC-JP", "ISO-2022-JP"),
    "Korean": ("EUC-KR",),
}


def fill_encoding_menu(menu: QMenu, loader: Loader) -> None:
    def add(text: str, encoding: str) -> None:
        action = add_action(menu, text, partial(loader.read_as, encoding))
        keep_checked(action, lambda: loader.encoding.lower() == encoding.lower(), loader.ended)

    add("&Automatic", "")
    menu.addSeparator()
    for script, encodings in _ENCODINGS.items():
        for encoding in encodings:
            add(f"{script} ({encoding})", encoding)
    # The browser itself decodes a URL.
    keep(menu.menuAction().setEnabled, lambda: loader.tab is not None and not loader.tab.online, loader.ended)
