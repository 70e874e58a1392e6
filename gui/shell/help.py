"""The Help menu: the keys, a glossary and the first hints."""

from collections.abc import Callable, Iterable, Iterator
from html import escape
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMainWindow, QMenu, QMessageBox, QTextBrowser

from blocklens.gui.widgets.actions import add_action
from blocklens.gui.widgets.parts import column, named

GLOSSARY = {
    "Addition": "A step that Blocklens adds to a patent's method. “As described” switches them all off.",
    "Atom": "A block that cannot be divided: a paragraph, a picture or a control.",
    "Baseline": "The settings that a change is compared with.",
    "Block": "A part of the page that looks like a unit. VB2_1 is the first part of the page's second block.",
    "Body": "The page's main text, without its title, menus, adverts and comments.",
    "Cell, draw": "The method sampling lays a grid of cells over the page, and draws some of them at random.",
    "Confidence": "How good auto expects the body that it found to be, as an F1 score.",
    "Crawl": "Many pages with no labels: a JSON Lines file, a folder, a WARC file or the output of extract.",
    "DoC": "Degree of coherence, from 1 to 10: how much a block looks like one thing.",
    "F1": "A score from 0 to 1, which is high where little is missed and little is extra.",
    "Furniture": "What surrounds an article: menus, sharing bars, adverts, comments and footers.",
    "Group, target": "The method expansion builds the body from groups of elements. A target is a tag like <p>.",
    "Label": "What a person says is a page's title, body and so on. Accepted labels are the truth.",
    "Post": "One message of a thread, or one comment, with its author and date.",
    "PDoC": "The DoC at which a block is no longer divided. Raise it for smaller blocks.",
    "Pick": "The text that the next labelling key acts on.",
    "Rule": "A CSS or XPath selector that mends the results of one site, after any method.",
    "Running text": "The series of similar paragraphs that looks most like an article.",
    "Separator": "The gap, line or change of look that keeps two blocks apart.",
    "Suspect": "A page whose result looks wrong: empty, unsure, unusual for its site, or full of repeated text.",
    "Workspace": "A folder with pages, their labels and the settings.",
}
_ON_THE_PAGE = {
    "Click": "Ask why; while labelling, put a paragraph in the body or take it out",
    "Double click": "Open the block one level further; with Shift, close it again",
    "Right click, Menu": "Make a rule for the site",
    "Drag, Shift+click": "While labelling, pick several paragraphs",
    "Esc": "Clear the selection, or cancel a new rule",
    "Home, End": "Scroll to the top or the bottom",
}


def fill_help_menu(menu: QMenu, window: QMainWindow, show_hints: Callable[[], None]) -> None:
    add_action(menu, "&Keys", lambda: _show(window, "Keys", _keys(window)), "F1")
    add_action(menu, "&Glossary", lambda: _show(window, "Glossary", _table(GLOSSARY.items())))
    add_action(menu, "First &hints", show_hints)
    add_action(menu, "&About Blocklens", lambda: QMessageBox.about(window, "About Blocklens", _about()))


def _about() -> str:
    return f"Blocklens {version('blocklens')}\nSee how a web page's title, body and keywords are extracted."


def _keys(window: QMainWindow) -> str:
    """The keys are read from the menus, so the list cannot go out of date."""
    sections = {"On the page": list(_ON_THE_PAGE.items())}
    for menu in window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        sections[menu.title().replace("&", "")] = list(_keys_in(menu))
    return "".join(f"<h3>{title}</h3>{_table(rows)}" for title, rows in sections.items() if rows)


def _keys_in(menu: QMenu) -> Iterator[tuple[str, str]]:
    for one in (menu, *menu.findChildren(QMenu)):
        for action in one.actions():
            if key := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
                yield key, action.text().replace("&", "").rstrip("…")


def _table(rows: Iterable[tuple[str, str]]) -> str:
    cells = (f"<tr><td width=150><b>{escape(term)}</b></td><td>{escape(text)}</td></tr>" for term, text in rows)
    return f"<table cellspacing=4>{''.join(cells)}</table>"


def _show(window: QMainWindow, title: str, html: str) -> None:
    dialog, text = QDialog(window), named(QTextBrowser(), title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.resize(600, 600)
    text.setHtml(html)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    column(dialog, text, buttons)
    dialog.show()
