"""What single sites have of their own: rules, and settings that override the others."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.counts import RuleCounts
from blocklens.core.rules.rule import EVERY_SITE, Rule, covers
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.icons import icon
from blocklens.gui.widgets.parts import button, column, named, plain_label, row


class _Item(QTreeWidgetItem):
    def __init__(self, text: str, without: Callable[[], Settings], rule: Rule | None = None) -> None:
        """`without` gives the settings that are left once the item is removed."""
        super().__init__([text])
        self.without, self.rule = without, rule
        self.setToolTip(0, f"<span>{escape(text)}</span>")


class RulesPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.list = named(QTreeWidget(), "Rules and settings by site")
        self._counts: RuleCounts | None = None
        self._rule_items: list[_Item] = []
        self.list.setHeaderLabels(["Rule", "Matches on"])
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.setIndentation(14)
        self.hint = plain_label("Right-click the page to make a rule for its site.", dim=True)
        self.remove = button("", "Remove (Delete)", self._remove, flat=True, icon="remove")
        self.buttons = row(self.hint, self.remove, wide=self.hint)
        column(self, self.list, self.buttons)
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        self.list.currentItemChanged.connect(lambda item: self.remove.setEnabled(item is not None))
        inspection.settings_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def show_counts(self, counts: RuleCounts | None) -> None:
        """The counts are those of the open set of pages."""
        self._counts = counts
        for item in self._rule_items:
            count = counts[item.rule] if counts and item.rule else None
            has_stopped = bool(count and count.has_stopped)
            item.setText(1, "" if count is None else count.in_brief if count.covered else "applies to no page")
            item.setIcon(1, icon("warning") if has_stopped else QIcon())
            item.setToolTip(1, "This rule has stopped matching." if has_stopped else "")

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        settings, site = self._inspection.all_settings, self._inspection.site
        self._rule_items = []
        self.list.clear()
        self.remove.setEnabled(False)
        sites = {*settings.sites, *(rule.site for rule in settings.rules)}
        for name in sorted(sites, key=lambda name: (not covers(name, site), name)):
            item = _Item("Every site" if name == EVERY_SITE else name, partial(_without_site, settings, name))
            item.addChildren(entries := _entries(settings, name))
            self._rule_items += [entry for entry in entries if entry.rule]
            self.list.addTopLevelItem(item)
        for name, type_name in settings.field_types.items():
            self.list.addTopLevelItem(_Item(f"Your field {name}: {type_name}", partial(settings.without_field, name)))
        self.list.expandAll()
        self.show_counts(self._counts)

    def _remove(self) -> None:
        if isinstance(item := self.list.currentItem(), _Item):
            self._inspection.replace(item.without())


def _without_site(settings: Settings, site: str) -> Settings:
    return settings.with_site(site, {}).with_rules(rule for rule in settings.rules if rule.site != site)


def _entries(settings: Settings, site: str) -> list[_Item]:
    items = []
    for rule in settings.rules:
        if rule.site == site:
            scope = f"   under {rule.path}" if rule.path else ""
            items.append(_Item(f"{rule.kind}   {rule.selector}{scope}", partial(settings.without_rule, rule), rule))
    overrides = settings.sites.get(site, {})
    for name, value in overrides.items():
        text = f"Method: {value}" if isinstance(value, str) else f"{DECLARED[name].title}: {DECLARED[name].show(value)}"
        left = {one: overrides[one] for one in overrides if one != name}
        items.append(_Item(text, partial(settings.with_site, site, left)))
    return items
