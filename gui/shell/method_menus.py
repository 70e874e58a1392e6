"""The menus that change what is extracted: Method and Rules."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from blocklens.core.fields import FIELDS, Field, short_fields
from blocklens.core.inputs.loading import RENDER
from blocklens.core.methods import METHODS
from blocklens.core.pipeline.no_browser import can_run
from blocklens.core.rules.rule import BODY_KINDS, POST_KINDS
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.picker import Picker, rule_title
from blocklens.gui.shell.commands import Commands
from blocklens.gui.shell.field_dialog import FieldDialog
from blocklens.gui.widgets.actions import add_action, enable_or_ask_for_browser, keep, keep_checked

_RULE_KEYS = {"only": "Ctrl+Shift+B", "keep": "Ctrl+Shift+K", "drop": "Ctrl+Shift+X"}


def fill_method_menu(menu: QMenu, inspection: Inspection, commands: Commands) -> QAction:
    """Return the switch for reading with no browser, which the tool bar has too."""

    def uses(method: str) -> bool:
        return inspection.settings.method == method

    def is_able(method: str) -> bool:
        return can_run(method, inspection.settings)

    group, changed = QActionGroup(menu), inspection.settings_changed
    group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
    for number, name in enumerate(METHODS, 1):
        action = group.addAction(add_action(menu, name, partial(inspection.use_method, name), f"Ctrl+{number}"))
        keep_checked(action, partial(uses, name), changed)
        keep(partial(enable_or_ask_for_browser, action, name), partial(is_able, name), changed)
    add_action(menu, "Your own &function…", commands.choose_function)
    add_action(menu, "&Predictions from a file…", commands.choose_predictions)
    again = add_action(menu, "&Run it again", lambda: inspection.replace(inspection.all_settings.run_again()), "F4")
    keep(again.setEnabled, lambda: inspection.settings.chosen_method.is_outside, changed)
    menu.addSeparator()
    no_browser = add_action(menu, "Read with no &browser", inspection.toggle_browser, "Ctrl+B", "markup")
    keep_checked(no_browser, lambda: not inspection.settings[RENDER], changed)
    described = add_action(menu, "As &described", inspection.toggle_as_described, "Ctrl+Shift+D")
    keep_checked(described, lambda: inspection.settings.is_as_described, changed)
    keep(described.setEnabled, lambda: inspection.settings.chosen_method.is_patent, changed)
    menu.addSeparator()
    add_action(menu, "Use a &model…", commands.choose_model)
    shipped = add_action(
        menu, "Use the &shipped model", lambda: inspection.replace(inspection.all_settings.with_model(None))
    )
    keep(shipped.setEnabled, lambda: bool(inspection.all_settings.model), changed)
    return no_browser


def fill_rules_menu(menu: QMenu, inspection: Inspection, picker: Picker) -> None:
    """This is also the page's context menu. Where no rule can be made, its first line says why."""
    reason = menu.addAction("")
    reason.setEnabled(False)

    def explain() -> None:
        reason.setText(picker.obstacle or f"On {inspection.site}")

    menu.aboutToShow.connect(explain)

    def add(
        where: QMenu, text: str, run: Callable[[], object], key: str | None = None, *, is_users: bool = False
    ) -> QAction:
        action = add_action(where, f"{text}…", run, key)
        keep(action.setEnabled, lambda: picker.can_start(is_for_users_field=is_users), inspection.selection_changed)
        return action

    def add_rule(kind: str) -> QAction:
        title, is_users = rule_title(kind, inspection.settings.fields), kind in inspection.settings.field_types
        return add(menu, title, partial(picker.start, kind), _RULE_KEYS.get(kind), is_users=is_users)

    def ask_for_field() -> None:
        FieldDialog(menu.parentWidget(), inspection.settings.fields, picker.likely_type, picker.start).open()

    for kind in BODY_KINDS:
        add_rule(kind)
    menu.addSeparator()
    for field in short_fields():
        add_rule(field.name)
    others = menu.addMenu("This is…")
    add(others, "New field", ask_for_field, is_users=True)
    others.addSeparator()
    for kind in POST_KINDS:
        add(others, rule_title(kind, FIELDS).removeprefix("This is ").capitalize(), partial(picker.start, kind))
    users_fields: dict[Field, QAction] = {}

    def follow_fields() -> None:
        declared = [field for field in inspection.settings.fields.values() if field.is_users]
        for field in declared:
            if field not in users_fields:
                users_fields[field] = add_rule(field.name)
                menu.insertAction(others.menuAction(), users_fields[field])
        for field, action in users_fields.items():
            action.setVisible(field in declared)

    inspection.settings_changed.connect(follow_fields)
    follow_fields()
