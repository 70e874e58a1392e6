"""The window's actions by name, and keeping each enabled or checked as the models change."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


class Actions(dict[str, QAction]):
    """By their text, without its `&` and dots."""

    def add(
        self, menu: QMenu, text: str, run: Callable[[], object], key: QKeySequence.StandardKey | str | None = None
    ) -> QAction:
        action = self[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.triggered.connect(lambda: run())
        if isinstance(key, str):
            action.setShortcut(key)
        elif key is not None:
            action.setShortcuts(key)
        return action


def keep(apply: Callable[[bool], object], state: Callable[[], bool], *signals: SignalInstance) -> None:
    apply(state())
    for signal in signals:
        signal.connect(lambda: apply(state()))


def keep_checked(action: QAction, state: Callable[[], bool], signal: SignalInstance) -> None:
    action.setCheckable(True)
    keep(action.setChecked, state, signal)
