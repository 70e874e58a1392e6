"""Adding an action to a menu, and keeping it enabled or checked as the models change."""

from collections.abc import Callable

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from blocklens.gui.widgets.icons import set_icon


def add_action(
    menu: QMenu, text: str, run: Callable[[], object], key: QKeySequence.StandardKey | str | None = None, icon: str = ""
) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: run())
    if icon:
        set_icon(action, icon)
        action.setIconVisibleInMenu(False)
    if isinstance(key, str):
        action.setShortcut(key)
    elif key is not None:
        action.setShortcuts(key)
    return action


def keep(apply: Callable[[bool], object], state: Callable[[], bool], *signals: SignalInstance) -> None:
    """Apply a state now, and again after each of the signals."""
    apply(state())
    for signal in signals:
        signal.connect(lambda: apply(state()))


def keep_checked(action: QAction, state: Callable[[], bool], signal: SignalInstance) -> None:
    """Qt unchecks an action that is chosen again, though the state behind it stays, so that is put right too."""
    action.setCheckable(True)
    keep(action.setChecked, state, signal, action.triggered)


def enable_or_ask_for_browser(action: QAction, text: str, is_able: bool) -> None:
    """A menu shows no tooltips, so the action's own text says why it is off."""
    action.setEnabled(is_able)
    action.setText(text if is_able else f"{text} (needs a browser)")
