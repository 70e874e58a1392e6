"""While the user labels blind, the window has only what labelling needs.

`Inspection` then holds no answer of the engine's, and the list of pages has no scores and nobody else's labels. So
this hides nothing secret: it takes away the panels and commands that would be empty, or that would fetch an answer.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMessageBox

from blocklens.core.base.wording import counted
from blocklens.gui.shell.arrangements import Panel

if TYPE_CHECKING:
    from blocklens.gui.shell.window import Window

_Button = QMessageBox.StandardButton


class Blindfold:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._hidden: list[QAction] = []
        window.annotator.may_stop_being_blind = window.workspace_commands.may_stop_being_blind = self._ask_to_leave
        window.inspection.blindness_changed.connect(self._follow)

    def _follow(self) -> None:
        window, is_blind = self._window, self._window.inspection.is_blind
        for action in self._hidden:
            action.setVisible(True)
        parts = [*window.menus.about_the_engine, *window.tool_bar.about_the_engine] if is_blind else []
        # An action that is not visible has no shortcut either.
        self._hidden = [one for part in parts for one in _actions_in(part) if one.isVisible()]
        for action in self._hidden:
            action.setVisible(False)
        if is_blind:
            window.picker.cancel()
            window.tuning.enlarged.close()
            window.status.clearMessage()
        window.docks.show_only((Panel.LABELS, Panel.PAGES) if is_blind else None)

    def _ask_to_leave(self) -> bool:
        if not self._window.inspection.is_blind:
            return True
        waiting = sum(entry.needs_labels for entry in self._window.session.entries.values())
        question = (
            f"You have {counted(waiting, 'page')} still to label blind. "
            "If you leave now, you will see the engine’s answers and other people’s labels. Leave all the same?"
        )
        buttons = _Button.Yes | _Button.No
        return not waiting or QMessageBox.question(self._window, "Blind", question, buttons, _Button.No) == _Button.Yes


def _actions_in(part: QAction | QMenu) -> Iterator[QAction]:
    if isinstance(part, QAction):
        yield part
        return
    for menu in (part, *part.findChildren(QMenu)):
        yield from (menu.menuAction(), *menu.actions())
