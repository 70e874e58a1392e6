"""The Workspace menu and its keys."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from blocklens.core.workspace.exports import EXPORTS
from blocklens.gui.widgets.actions import add_action, keep, keep_checked
from blocklens.gui.workspace.commands import WorkspaceCommands
from blocklens.gui.workspace.session import WorkspaceSession


class WorkspaceActions(NamedTuple):
    ways_to_label: list[QAction]
    """These lead to a page to label."""
    about_the_engine: list[QAction | QMenu]
    """These would show scores or other people's labels to someone who labels blind."""


def fill_workspace_menu(menu: QMenu, session: WorkspaceSession, commands: WorkspaceCommands) -> WorkspaceActions:

    def when_open(action: QAction, state: Callable[[], bool] = lambda: True) -> None:
        keep(
            action.setEnabled,
            lambda: session.workspace is not None and state(),
            session.workspace_changed,
            session.jobs.changed,
        )

    def is_idle() -> bool:
        return not session.jobs.title

    def close() -> None:
        """The page stays on show, and would then have the engine's answer."""
        if commands.may_stop_being_blind():
            commands.close()

    create = add_action(menu, "&New workspace…", commands.create, "Ctrl+N")
    open_one = add_action(menu, "&Open workspace…", commands.open, "Ctrl+Shift+W")
    when_open(add_action(menu, "&Close workspace", close))
    menu.addSeparator()
    when_open(add_action(menu, "Add &files…", commands.add_files), is_idle)
    when_open(add_action(menu, "Add a fol&der…", commands.add_folder), is_idle)
    when_open(add_action(menu, "Add &URLs…", commands.add_addresses), is_idle)
    add_this = add_action(menu, "Add &this page", commands.add_this_page, "Ctrl+D")
    when_open(add_this)
    add_action(menu, "Sign &labels as…", commands.ask_labeller)
    when_open(blind := add_action(menu, "Label &blind", commands.toggle_blind))
    keep_checked(blind, lambda: session.is_blind, session.entries_changed)
    menu.addSeparator()
    when_open(add_action(menu, "Copy e&valuate command", commands.copy_command_line))
    export = menu.addMenu("&Export labels")
    when_open(export.menuAction(), is_idle)
    for form, title in EXPORTS.items():
        add_action(export, f"{title}…", partial(commands.export, form))
    everyone = export.addAction("With every annotator’s own labels")
    everyone.setCheckable(True)
    everyone.toggled.connect(commands.export_every_annotator)
    keep(everyone.setVisible, lambda: session.has_several_annotators, session.entries_changed)
    when_open(scores := add_action(menu, "Export sco&res…", commands.export_scores), is_idle)
    when_open(add_action(menu, "&Measure all pages again", session.measure_again), is_idle)
    return WorkspaceActions([create, open_one, add_this], [export, scores])
