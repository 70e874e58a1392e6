"""What the window remembers between runs: its layout, theme, layers, workspace and recent pages."""

import hashlib
import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from blocklens.core.inputs.passwords import without_login
from blocklens.gui.layers import DEFAULT_LAYERS, SWITCHES
from blocklens.gui.shell.arrangements import Arrangement

FORMAT_VERSION = 1
_MOST_RECENT = 12
_PLACES = {Arrangement.INSPECT: "panels", Arrangement.REVIEW: "review_panels", Arrangement.LABEL: "label_panels"}


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "blocklens", "window")
        if not self._store.contains("version"):
            self._store.setValue("version", FORMAT_VERSION)

    @property
    def recent(self) -> list[str]:
        found = self._store.value("recent", [])
        # An INI file does not tell a list of one from a string.
        sources = found if isinstance(found, list) else [found] if isinstance(found, str) else []
        return [without_login(str(source)) for source in sources]

    def remember(self, source: str) -> None:
        self._store.setValue("recent", list(dict.fromkeys([source, *self.recent]))[:_MOST_RECENT])

    def forget_recent(self) -> None:
        self._store.remove("recent")

    def approvals_of(self, crawl: str) -> Path | None:
        """Return the workspace in which this crawl's pages were last approved."""
        folder = self._store.value(_approvals_key(crawl))
        return Path(str(folder)) if folder else None

    def keep_approvals(self, crawl: str, folder: Path) -> None:
        self._store.setValue(_approvals_key(crawl), str(folder))

    @property
    def workspace(self) -> Path | None:
        """This workspace was open when the window was last closed."""
        folder = self._store.value("workspace")
        return Path(str(folder)) if folder else None

    @workspace.setter
    def workspace(self, folder: Path | None) -> None:
        self._store.setValue("workspace", str(folder or ""))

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
    def geometry(self) -> QByteArray:
        return self._bytes("geometry")

    @geometry.setter
    def geometry(self, geometry: QByteArray) -> None:
        self._store.setValue("geometry", geometry)

    def places(self, arrangement: Arrangement) -> QByteArray:
        """Return where the panels stand in an arrangement, or nothing where that has not been stored."""
        return self._bytes(_PLACES[arrangement])

    def keep_places(self, arrangement: Arrangement, places: QByteArray) -> None:
        self._store.setValue(_PLACES[arrangement], places)

    @property
    def has_seen_hints(self) -> bool:
        return bool(self._store.value("hints_seen", False, bool))

    @has_seen_hints.setter
    def has_seen_hints(self, has_seen: bool) -> None:
        self._store.setValue("hints_seen", has_seen)

    @property
    def labeller(self) -> str:
        """Labels are signed with this name, which at first is that of the user's account."""
        account = os.environ.get("USER") or os.environ.get("USERNAME") or "anonymous"
        return str(self._store.value("labeller") or "").strip() or account

    @labeller.setter
    def labeller(self, name: str) -> None:
        self._store.setValue("labeller", name)

    def write(self) -> None:
        self._store.sync()

    def _bytes(self, name: str) -> QByteArray:
        found = self._store.value(name)
        return found if isinstance(found, QByteArray) else QByteArray()


def _approvals_key(crawl: str) -> str:
    """A key cannot have a path's slashes."""
    return f"approvals/{hashlib.sha256(os.fsencode(crawl)).hexdigest()[:16]}"
