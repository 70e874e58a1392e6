"""The Label menu and its keys. The Labels panel has buttons for some of its actions."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu, QWidget

from blocklens.core.base.trace import Role
from blocklens.core.fields import FIELDS, Field
from blocklens.gui.models.scene import Mode
from blocklens.gui.widgets.actions import add_action, enable_or_ask_for_browser, keep, keep_checked
from blocklens.gui.workspace.annotator import LABELLING, Annotator
from blocklens.gui.workspace.finishing import Finishing
from blocklens.gui.workspace.picking import Picking
from blocklens.gui.workspace.session import WorkspaceSession
from blocklens.gui.workspace.settler import MOST_SIDES, Settler

_Key = QKeySequence.StandardKey
_AT_WORK: tuple[Mode, ...] = (*LABELLING, "settle")


class LabelMenu:
    def __init__(
        self,
        menu: QMenu,
        session: WorkspaceSession,
        annotator: Annotator,
        picking: Picking,
        finishing: Finishing,
        settler: Settler,
        undo_settings: QAction,
        redo_settings: QAction,
    ) -> None:
        self._menu, self._annotator, self._picking, self.settler = menu, annotator, picking, settler
        self.label_content = self._add_mode("Label content", "content", "Ctrl+E")
        self.label_blocks = self._add_mode("Label blocks", "blocks", "Ctrl+Shift+E")
        settle = self._add_mode("Settle differences", "settle", "Ctrl+Shift+T")
        keep(settle.setVisible, lambda: annotator.mode == "settle" or session.has_several_annotators, annotator.changed)
        annotator.changed.connect(self._follow_browser)
        menu.addSeparator()
        self.accept = self._add(
            "Accept and &go on", self._either(finishing.accept, settler.accept), "Return", *_AT_WORK
        )
        _leave_enter_to_fields(self.accept)
        in_turn = partial(finishing.accept, with_other=True)
        self.accept_in_turn = self._add("Accept content and blocks in turn", in_turn, "Shift+Return", *LABELLING)
        self.no_content = self._add("No &main content", finishing.mark_no_content, "0", "content")
        self.skip = self._add("&Skip this page", finishing.skip, "J", *LABELLING)
        passing = self._add("The page has none of this", annotator.pass_field, "Space", "content")
        keep(passing.setVisible, lambda: annotator.asked is not None, annotator.changed)
        self.sides = [self._add_side(side) for side in range(MOST_SIDES)]
        menu.addSeparator()
        self.roles: dict[Role | None, QAction] = {}
        for name, field in FIELDS.items():
            self._add_role(name, field.title.replace(field.key, f"&{field.key}", 1), field.key)
        self._add_role(None, "No &role", "X")
        self._users_roles: dict[Role, QAction] = {}
        annotator.changed.connect(self._follow_fields)
        self.merge = self._add("M&erge blocks", picking.merge, "M", "blocks", needs_pick=True)
        self.split = add_action(menu, "", self._either(picking.split, settler.split), "S")
        self.split.setAutoRepeat(False)
        self.widen = self._add("&Widen the pick", partial(picking.widen, 1), "W", *LABELLING, needs_pick=True)
        self.narrow = self._add("&Narrow the pick", partial(picking.widen, -1), "N", *LABELLING, needs_pick=True)
        self.all_alike = self._add("All &like this", picking.pick_all_alike, "L", "content", needs_pick=True)
        self.next, self.previous = self._add_move(1, "."), self._add_move(-1, ",")
        menu.addSeparator()
        self._add("&Clear the body", annotator.clear_body, "C", "content")
        self._start_again = self._add("", annotator.take_answer, "E", *LABELLING)
        settler.changed.connect(self._follow_mode)
        self._follow_mode()
        # While a page is being settled, its picks are undone before anything that was saved.
        undo = add_action(menu, "Undo label", lambda: (settler if settler.can_undo else annotator).undo())
        redo = add_action(menu, "Redo label", lambda: (settler if settler.can_redo else annotator).redo())
        keep(undo.setEnabled, lambda: annotator.can_undo or settler.can_undo, settler.changed)
        keep(redo.setEnabled, lambda: annotator.can_redo or settler.can_redo, settler.changed)
        keep(partial(_hand_over, _Key.Undo, undo_settings, undo), lambda: annotator.takes_undo_keys, annotator.changed)
        keep(partial(_hand_over, _Key.Redo, redo_settings, redo), lambda: annotator.takes_undo_keys, annotator.changed)

    def users_role(self, field: Field) -> QAction:
        """Return the action that gives the pick to a field of the user's. It is made when first needed."""
        if field.name not in self._users_roles:
            give = partial(self._picking.give, field.name)
            self._users_roles[field.name] = self._add(field.title, give, field.key, "content", needs_pick=True)
            self._menu.insertAction(self.roles[None], self._users_roles[field.name])
        self._users_roles[field.name].setShortcut(field.key)
        return self._users_roles[field.name]

    def _either(self, labelling: Callable[[], object], settling: Callable[[], object]) -> Callable[[], object]:
        """Settling uses the keys of labelling, for the like step."""
        return lambda: settling() if self._annotator.mode == "settle" else labelling()

    def _add_move(self, step: int, key: str) -> QAction:
        move = self._either(partial(self._picking.pick_neighbour, step), partial(self.settler.step, step))
        action = self._add("", move, key, *_AT_WORK)
        action.setAutoRepeat(True)
        return action

    def _add_side(self, side: int) -> QAction:
        """The action has its digit only while it applies, since the user's own fields have those keys too."""
        action = add_action(self._menu, f"Take side {side + 1}", partial(self.settler.pick_side, side))
        action.setAutoRepeat(False)

        def show(has_side: bool) -> None:
            action.setVisible(has_side)
            action.setShortcut(str(side + 1) if has_side else "")

        keep(show, partial(self.settler.has_side, side), self.settler.changed)
        return action

    def _follow_mode(self) -> None:
        annotator, difference = self._annotator, self.settler.current
        is_settling = annotator.mode == "settle"
        unit = "difference" if is_settling else "paragraph"
        self.next.setText(f"Pick the next {unit}")
        self.previous.setText(f"Pick the previous {unit}")
        self._start_again.setText("Start aga&in from blank" if annotator.is_blind else "Back to the eng&ine’s answer")
        self.split.setText("S&plit the difference" if is_settling else "S&plit block")
        # A block splits where the engine would divide it, which a blind user must not learn.
        has_block = annotator.mode == "blocks" and annotator.has_pick and not annotator.is_blind
        self.split.setEnabled(has_block or bool(difference and difference.paragraphs[1:]))

    def _follow_fields(self) -> None:
        in_use = [self.users_role(field) for field in self._annotator.fields.values() if field.is_users]
        for action in self._users_roles.values():
            action.setVisible(action in in_use)

    def _follow_browser(self) -> None:
        self.accept_in_turn.setVisible(self._annotator.can_label_blocks)
        enable_or_ask_for_browser(self.label_blocks, "Label blocks", self._annotator.can_label_blocks)
        self.label_blocks.setEnabled(self._annotator.can_label_blocks and self._annotator.is_ready)

    def _add(self, text: str, run: Callable[[], object], key: str, *modes: Mode, needs_pick: bool = False) -> QAction:
        annotator = self._annotator

        def can_act() -> bool:
            return annotator.is_ready and annotator.mode in modes and (annotator.has_pick or not needs_pick)

        action = add_action(self._menu, text, run, key)
        action.setAutoRepeat(False)
        keep(action.setEnabled, can_act, annotator.changed)
        return action

    def _add_role(self, role: Role | None, text: str, key: str) -> None:
        self.roles[role] = self._add(text, partial(self._picking.give, role), key, "content", needs_pick=True)

    def _add_mode(self, text: str, mode: Mode, key: str) -> QAction:
        annotator = self._annotator

        def switch() -> None:
            annotator.set_mode("inspect" if annotator.mode == mode else mode)

        action = self._add(text, switch, key, "inspect", *_AT_WORK)
        keep_checked(action, lambda: annotator.mode == mode, annotator.changed)
        return action


def _hand_over(key: _Key, for_settings: QAction, for_labels: QAction, is_labelling: bool) -> None:
    """While the user labels, the keys for undo and redo act on labels."""
    loser, winner = (for_settings, for_labels) if is_labelling else (for_labels, for_settings)
    loser.setShortcuts([])
    winner.setShortcuts(key)


def _leave_enter_to_fields(action: QAction) -> None:
    """A text field keeps letters from shortcuts, but not Enter."""

    def follow(_old: QWidget | None, new: QWidget | None) -> None:
        is_typing = isinstance(new, QLineEdit | QAbstractSpinBox)
        # The focus still moves while a window is being deleted.
        if shiboken6.isValid(action):
            action.setShortcuts([] if is_typing else [QKeySequence("Return"), QKeySequence("Enter")])

    application = QApplication.instance()
    assert isinstance(application, QApplication)
    connection = application.focusChanged.connect(follow)
    action.destroyed.connect(lambda: QApplication.disconnect(connection))
