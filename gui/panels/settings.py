"""The settings that the method reads. Its main ones come first, and the rest fold away."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QScrollArea, QWidget

from blocklens.core.base.setting import Section, Setting
from blocklens.core.explain.previews import Preview
from blocklens.core.inputs import loading
from blocklens.core.inputs.source import is_url
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED, SECTIONS, settings_of
from blocklens.core.pipeline.idle import idle_settings
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips import weights
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.previews import Previews
from blocklens.gui.panels.setting_row import SettingRow
from blocklens.gui.widgets.icons import set_icon
from blocklens.gui.widgets.parts import button, column, named, plain_label, row, shrinking

_FEWEST_MAIN = 2


class _Fold(QWidget):
    """A fold has the rest of one section's settings."""

    def __init__(self, section: Section) -> None:
        super().__init__()
        self.heading = button(section.title, f"{section.title}: open or fold", self.toggle, flat=True, icon="forward")
        self.body = QWidget()
        self.rows = column(self.body, margin=0)
        column(self, row(self.heading, None), self.body, margin=0).setSpacing(0)
        self.body.hide()

    def toggle(self) -> None:
        self.body.setVisible(self.body.isHidden())
        set_icon(self.heading, "forward" if self.body.isHidden() else "down")


class SettingsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection, self._previews = inspection, Previews(inspection, self)
        self._method, self._main = "", list[Setting[Any]]()
        self._idle: dict[Setting[Any], str] = {}
        self._previewed: set[str] = set()
        self.rows = {name: SettingRow(inspection, setting) for name, setting in DECLARED.items()}
        self._folds = {section: _Fold(section) for section in SECTIONS if section is not AS_DESCRIBED.section}
        content, self.main = QWidget(), QWidget()
        self._first = column(self.main, margin=0)
        self.model = plain_label(dim=True)
        self._list = column(content, self.main, self.model, *self._folds.values(), margin=0)
        self._list.setSpacing(2)
        self._list.addStretch()
        self.area = named(QScrollArea(widgetResizable=True), "Settings")
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setWidget(content)
        self.scope = shrinking(named(QComboBox(), "Which sites a change is for"))
        self.scope.activated.connect(self._choose_scope)
        self.buttons = row(self.scope, wide=self.scope)
        column(self, self.area, self.buttons).setContentsMargins(8, 6, 6, 4)
        for one in self.rows.values():
            one.setParent(content)
            one.hide()
            one.installEventFilter(self)
        self._previews.found.connect(self._show_previews)
        inspection.settings_changed.connect(self._refresh)
        inspection.result_changed.connect(self._clear_previews)
        inspection.setting_wanted.connect(self._point_out)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter and isinstance(watched, SettingRow):
            self._want_previews(watched.setting)
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._want_previews()

    def hideEvent(self, event: QHideEvent) -> None:
        self._previews.want([])

    def _want_previews(self, *more: Setting[Any]) -> None:
        """Neither how a page loads nor its smallest blocks can be tried on the result."""
        wanted = [one for one in (*more, *self._main) if one not in self._idle and self.isVisible()]
        self._previews.want([one for one in wanted if one.section is not loading.SECTION and one is not weights.PDOC])

    def _show_previews(self, setting: Setting[Any], both: tuple[Preview | None, Preview | None]) -> None:
        self.rows[setting.name].show_previews(*both)
        self._previewed.add(setting.name)

    def _clear_previews(self) -> None:
        while self._previewed:
            self.rows[self._previewed.pop()].clear_previews()

    def _choose_scope(self, index: int) -> None:
        self._inspection.for_site = bool(index)
        self._refresh()

    def _refresh(self) -> None:
        inspection, settings = self._inspection, self._inspection.settings
        if settings.method != self._method:
            self._show_method(settings)
        self.model.setText(f"Model: {Path(settings.model or '').name}")
        self.model.setVisible(bool(settings.model) and settings.chosen_method.reads_model)
        self._idle = idle_settings(settings)
        if is_url(inspection.source):
            why = "This is for saved pages; a URL always has it on."
            self._idle |= dict.fromkeys((loading.SCRIPTS, loading.REMOTE), why)
        overrides = inspection.all_settings.sites
        owners = {
            name: site for site in inspection.all_settings.sites_over(inspection.site) for name in overrides[site]
        }
        for name, one in self.rows.items():
            one.refresh(self._idle.get(one.setting, ""), owners.get(name, ""))
        changed = [DECLARED[name] for name in settings.changed() if not self.rows[name].isHidden()]
        for section, fold in self._folds.items():
            count = sum(setting.section is section and setting not in self._main for setting in changed)
            fold.heading.setText(f"{section.title} ({count} changed)" if count else section.title)
        self._show_scopes()
        self._want_previews()

    def _show_scopes(self) -> None:
        """A setting that the site overrides is changed there, whatever is chosen here."""
        inspection, site = self._inspection, self._inspection.site
        has_own = bool(inspection.all_settings.sites_over(site))
        scopes = ["Changes are for all sites, but ◆ for this one" if has_own else "Changes are for all sites"]
        scopes += [f"Changes are for {site} only"] if site else []
        if scopes != [self.scope.itemText(number) for number in range(self.scope.count())]:
            self.scope.clear()
            self.scope.addItems(scopes)
        self.scope.setCurrentIndex(inspection.for_site)

    def _show_method(self, settings: Settings) -> None:
        self._method, method = settings.method, settings.chosen_method
        shown = settings_of(settings.method)
        own = [one for one in method.settings if one.section is shown[0].section]
        self._main = [one for one in own if one.is_main] or own[:_FEWEST_MAIN]
        self._main += [AS_DESCRIBED] if method.is_patent else []
        self._list.insertWidget(self._list.count() - 1, self.rows[AS_DESCRIBED.name])
        for setting in self._main:
            self._first.addWidget(self.rows[setting.name])
        folded = [setting for setting in shown if setting not in self._main]
        for setting in folded:
            self._folds[setting.section].rows.addWidget(self.rows[setting.name])
        for one in self.rows.values():
            one.setVisible(one.setting in shown or one.setting is AS_DESCRIBED)
        order = list(dict.fromkeys(setting.section for setting in folded))
        for section, fold in self._folds.items():
            self._list.removeWidget(fold)
            fold.setVisible(section in order)
        for place, section in enumerate(order, 2):
            self._list.insertWidget(place, self._folds[section])

    def _point_out(self, name: str) -> None:
        one = self.rows[name]
        if one.setting not in self._main and (fold := self._folds.get(one.setting.section)) and fold.body.isHidden():
            fold.toggle()
            self._list.activate()
        self.area.ensureWidgetVisible(one, 0, 30)
        one.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self._want_previews(one.setting)
