"""The Workspace and Label menus, and their keys."""

from collections.abc import Callable
from functools import partial

import shiboken6
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QMenu, QWidget

from blocklens.core.workspace.exports import EXPORTS
from blocklens.core.workspace.labels import Field
from blocklens.gui.models.scene import Mode
from blocklens.gui.widgets.actions import Actions, keep, keep_checked
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.commands import WorkspaceCommands
from blocklens.gui.workspace.session import WorkspaceSession

_Key = QKeySequence.StandardKey
_ROLES: dict[str, tuple[Field | None, str]] = {
    "&Title": ("title", "T"),
    "&Body": ("body", "B"),
    "&Keyword": ("keywords", "K"),
    "&Author": ("author", "A"),
    "&Date": ("date", "D"),
    "No &role": (None, "X"),
}


def fill_workspace_menu(menu: QMenu, actions: Actions, session: WorkspaceSession, commands: WorkspaceCommands) -> None:
    def when_open(action: QAction, state: Callable[[], bool] = lambda: True) -> None:
        keep(
            action.setEnabled,
            lambda: session.workspace is not None and state(),
            session.workspace_changed,
            session.work.changed,
        )

    def is_idle() -> bool:
        return not session.work.title

    actions.add(menu, "&New workspace…", commands.create, "Ctrl+N")
    actions.add(menu, "&Open workspace…", commands.open, "Ctrl+Shift+W")
    when_open(actions.add(menu, "&Close workspace", commands.close))
    menu.addSeparator()
    when_open(actions.add(menu, "Add &files…", commands.add_files), is_idle)
    when_open(actions.add(menu, "Add a fol&der…", commands.add_folder), is_idle)
    when_open(actions.add(menu, "Add &URLs…", commands.add_addresses), is_idle)
    when_open(actions.add(menu, "Add &this page", commands.add_this_page, "Ctrl+D"))
    menu.addSeparator()
    when_open(actions.add(menu, "Ne&xt page", partial(session.turn, 1), "Ctrl+PgDown"))
    when_open(actions.add(menu, "&Previous page", partial(session.turn, -1), "Ctrl+PgUp"))
    menu.addSeparator()
    when_open(actions.add(menu, "&Save settings in the workspace", session.save_settings))
    when_open(actions.add(menu, "Copy e&valuate command", commands.copy_command_line))
    export = menu.addMenu("&Export labels")
    when_open(export.menuAction(), is_idle)
    for form, title in EXPORTS.items():
        actions.add(export, f"{title}…", partial(commands.export, form))
    when_open(actions.add(menu, "Export sco&res…", commands.export_scores), is_idle)
    when_open(actions.add(menu, "&Measure all pages again", commands.measure_again), is_idle)


def fill_label_menu(menu: QMenu, actions: Actions, annotator: Annotator) -> None:
    def add(text: str, run: Callable[[], object], key: str | None, *modes: Mode, picked: bool = False) -> QAction:
        def state() -> bool:
            return annotator.is_ready and annotator.mode in modes and (bool(annotator.marks) or not picked)

        action = actions.add(menu, text, run, key)
        action.setAutoRepeat(False)
        keep(action.setEnabled, state, annotator.changed)
        return action

    def switch(mode: Mode) -> None:
        annotator.set_mode("inspect" if annotator.mode == mode else mode)

    modes: dict[Mode, str] = {"content": "Ctrl+E", "blocks": "Ctrl+Shift+E"}
    for mode, key in modes.items():
        action = add(f"Label {mode}", partial(switch, mode), key, "inspect", *modes)
        keep_checked(action, partial(lambda mode: annotator.mode == mode, mode), annotator.changed)
    menu.addSeparator()
    _leave_enter_to_fields(add("Accept and &go on", annotator.accept, "Return", *modes))
    add("No &main content", annotator.mark_no_content, "0", "content")
    add("&Skip this page", annotator.skip, "J", *modes)
    menu.addSeparator()
    for text, (role, key) in _ROLES.items():
        add(text, partial(annotator.give, role), key, "content", picked=True)
    add("M&erge blocks", annotator.merge, "M", "blocks", picked=True)
    add("S&plit block", annotator.split, "S", "blocks", picked=True)
    add("&Widen the pick", partial(annotator.widen, 1), "W", *modes, picked=True)
    add("&Narrow the pick", partial(annotator.widen, -1), "N", *modes, picked=True)
    menu.addSeparator()
    add("&Clear the labels", annotator.clear, "C", "content")
    add("Back to the eng&ine’s answer", annotator.take_answer, "E", *modes)
    for name, steps, standard in (("Undo", -1, _Key.Undo), ("Redo", 1, _Key.Redo)):
        action = actions.add(menu, f"{name} label", partial(annotator.travel, steps))
        keep(action.setEnabled, partial(annotator.can_travel, steps), annotator.changed)
        is_labelling = partial(lambda: annotator.is_ready and annotator.mode != "inspect")
        keep(partial(_hand_over, standard, actions[name], action), is_labelling, annotator.changed)


def _hand_over(key: _Key, settings: QAction, labels: QAction, to_labels: bool) -> None:
    """While the user labels, undo is for labels."""
    (settings if to_labels else labels).setShortcuts([])
    (labels if to_labels else settings).setShortcuts(key)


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
