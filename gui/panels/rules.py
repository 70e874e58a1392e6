"""What single sites have of their own: rules, and settings that override the others."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.rule import covers
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, column, named, plain_label, row


class _Item(QTreeWidgetItem):
    def __init__(self, text: str, without: Callable[[], Settings]) -> None:
        """`without` gives the settings that are left once the item is removed."""
        super().__init__([text])
        self.without = without
        self.setToolTip(0, f"<span>{escape(text)}</span>")


class RulesPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.list = named(QTreeWidget(), "Rules and settings by site")
        self.list.setHeaderHidden(True)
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

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        settings, site = self._inspection.all_settings, self._inspection.site
        self.list.clear()
        self.remove.setEnabled(False)
        sites = {*settings.sites, *(rule.site for rule in settings.rules)}
        for name in sorted(sites, key=lambda name: (not covers(name, site), name)):
            item = _Item(name, partial(_without_site, settings, name))
            item.addChildren(_entries(settings, name))
            self.list.addTopLevelItem(item)
        self.list.expandAll()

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
            items.append(_Item(f"{rule.kind}   {rule.selector}{scope}", partial(settings.without_rule, rule)))
    overrides = settings.sites.get(site, {})
    for name, value in overrides.items():
        text = f"Method: {value}" if isinstance(value, str) else f"{DECLARED[name].title}: {DECLARED[name].show(value)}"
        left = {one: overrides[one] for one in overrides if one != name}
        items.append(_Item(text, partial(settings.with_site, site, left)))
    return items
