"""Light and dark. The palettes are our own, since many Linux desktops give Qt a scheme but no colours."""

from string import Template

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from blocklens import resources
from blocklens.gui.layers.colours import POINTED
from blocklens.gui.shell.preferences import Preferences
from blocklens.gui.widgets.icons import recolour_icons

THEMES = {"System": None, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
"""The preferences store a theme by its name."""
_COLOURS = {
    "window": ("#f6f6f8", "#26282d"),
    "base": ("#ffffff", "#1b1c20"),
    "button": ("#ffffff", "#383b42"),
    "text": ("#1b1d22", "#e6e7ea"),
    "dim": ("#5f6470", "#a3a8b3"),
    "disabled": ("#a0a4ad", "#6d717b"),
    "line": ("#d9dbe1", "#3d4048"),
    "handle": ("#c3c6cf", "#565a65"),
    "hover": ("#e9eaef", "#34373e"),
    "accent": (POINTED.name(), "#7a62e0"),
    "tint": ("#e7e2fa", "#3a3460"),
    "progress": ("#b9abf0", "#5a4aa8"),
    "link": ("#5538c4", "#b7a8f7"),
    "white": ("#ffffff", "#ffffff"),
}
_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window,),
    "button": (_Role.Button,),
    "base": (_Role.Base, _Role.ToolTipBase),
    "tint": (_Role.AlternateBase,),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "dim": (_Role.PlaceholderText,),
    "accent": (_Role.Highlight, _Role.Accent),
    "white": (_Role.HighlightedText,),
    "link": (_Role.Link, _Role.LinkVisited),
}


class Theme(QObject):
    def __init__(self, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._preferences, self._window = preferences, window
        QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, name: str) -> None:
        self._preferences.theme = name
        self._apply()

    def _apply(self) -> None:
        scheme = THEMES.get(self._preferences.theme) or QGuiApplication.styleHints().colorScheme()
        colours = {name: dark if scheme == Qt.ColorScheme.Dark else light for name, (light, dark) in _COLOURS.items()}
        palette = QPalette(QColor(colours["window"]))
        for name, roles in _ROLES.items():
            for role in roles:
                palette.setColor(role, QColor(colours[name]))
        for role in _ROLES["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["disabled"]))
        QApplication.setPalette(palette)
        sheet = Template((resources.FOLDER / "window.qss").read_text("utf-8"))
        self._window.setStyleSheet(sheet.substitute(colours))
        recolour_icons(self._window)
