"""What the window remembers between runs: its layout, theme, layers and recent pages."""

from PySide6.QtCore import QByteArray, QSettings

from blocklens.gui.layers import DEFAULT_LAYERS, SWITCHES

FORMAT_VERSION = 1
_MOST_RECENT = 12


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "blocklens", "window")
        if not self._store.contains("version"):
            self._store.setValue("version", FORMAT_VERSION)

    @property
    def recent(self) -> list[str]:
        found = self._store.value("recent", [])
        # An INI file does not tell a list of one from a string.
        if isinstance(found, str):
            return [found]
        return list(map(str, found)) if isinstance(found, list) else []

    def remember(self, source: str) -> None:
        self._store.setValue("recent", list(dict.fromkeys([source, *self.recent]))[:_MOST_RECENT])

    def forget_recent(self) -> None:
        self._store.remove("recent")

    @property
    def theme(self) -> str:
        return str(self._store.value("theme", "System"))

    @theme.setter
    def theme(self, name: str) -> None:
        self._store.setValue("theme", name)

    @property
    def layers(self) -> frozenset[str]:
        names = (layer.name for layer in SWITCHES)
        return frozenset(name for name in names if self._store.value(f"layers/{name}", name in DEFAULT_LAYERS, bool))

    @layers.setter
    def layers(self, names: frozenset[str]) -> None:
        for layer in SWITCHES:
            self._store.setValue(f"layers/{layer.name}", layer.name in names)

    @property
    def layout(self) -> tuple[QByteArray, QByteArray]:
        """The layout is the window's geometry and its panels' places."""
        geometry, panels = (self._store.value(name) for name in ("geometry", "panels"))
        if isinstance(geometry, QByteArray) and isinstance(panels, QByteArray):
            return geometry, panels
        return QByteArray(), QByteArray()

    @layout.setter
    def layout(self, layout: tuple[QByteArray, QByteArray]) -> None:
        self._store.setValue("geometry", layout[0])
        self._store.setValue("panels", layout[1])
        self._store.sync()
