"""Light and dark. The palettes are our own, since many Linux desktops give Qt a scheme but no colours."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from blocklens.gui.shell.preferences import Preferences

THEMES = {"System": None, "Light": Qt.ColorScheme.Light, "Dark": Qt.ColorScheme.Dark}
"""The preferences store a theme by its name."""
_Role = QPalette.ColorRole
_COLOURS = {
    (_Role.Window, _Role.Button): ("#f1f2f4", "#383b41"),
    (_Role.Base, _Role.ToolTipBase): ("#ffffff", "#1e1f22"),
    (_Role.AlternateBase,): ("#d6e9f8", "#27435a"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1b1b1b", "#e6e7e9"),
    (_Role.PlaceholderText,): ("#62676e", "#a2a7ae"),
    (_Role.Highlight, _Role.Accent): ("#0072b2", "#2f7fb5"),
    (_Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (_Role.Link, _Role.LinkVisited): ("#005f96", "#7cc4f2"),
}


class Theme(QObject):
    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        QApplication.setStyle("Fusion")
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def choose(self, name: str) -> None:
        self._preferences.theme = name
        self._apply()

    def _apply(self) -> None:
        scheme = THEMES.get(self._preferences.theme) or QGuiApplication.styleHints().colorScheme()
        is_dark = scheme == Qt.ColorScheme.Dark
        colours = {roles: QColor(dark if is_dark else light) for roles, (light, dark) in _COLOURS.items()}
        palette = QPalette(colours[_Role.Window, _Role.Button])
        for roles, colour in colours.items():
            for role in roles:
                palette.setColor(role, colour)
        for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#74787f" if is_dark else "#a0a4aa"))
        QApplication.setPalette(palette)
