"""The settings that the method reads. Its main ones come first, and the rest fold away or are searched."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QHideEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from blocklens.core.base.setting import Section, Setting
from blocklens.core.explain.previews import Preview
from blocklens.core.inputs import loading
from blocklens.core.inputs.source import is_url
from blocklens.core.pipeline.active_settings import inactive_settings
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED, settings_of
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

    def __init__(self, section: Section, opened: Callable[[], None]) -> None:
        super().__init__()
        self._opened = opened
        self.is_open = False
        self.heading = button(section.title, f"{section.title}: open or fold", self.toggle, flat=True, icon="forward")
        self.body = QWidget()
        self.rows = column(self.body, margin=0)
        column(self, row(self.heading, None), self.body, margin=0).setSpacing(0)
        self.body.hide()

    def toggle(self) -> None:
        self.is_open = not self.is_open
        self._opened()

    def show_rows(self, is_shown: bool) -> None:
        self.body.setVisible(is_shown)
        set_icon(self.heading, "down" if is_shown else "forward")


class _Rows(dict[str, SettingRow]):
    """A row is made when it is first asked for. Making them all would slow the window's start."""

    def __init__(self, make: Callable[[str], SettingRow]) -> None:
        super().__init__()
        self._make = make

    def __missing__(self, name: str) -> SettingRow:
        self[name] = self._make(name)
        return self[name]


class SettingsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection, self._previews = inspection, Previews(inspection, self)
        self._method, self._main = "", list[Setting[Any]]()
        self.folded: list[Setting[Any]] = []
        self._inactive: dict[Setting[Any], str] = {}
        self._owners: dict[str, str] = {}
        self._previewed: set[str] = set()
        self.rows = _Rows(self._make_row)
        self._folds: dict[Section, _Fold] = {}
        self._content, self.main = QWidget(), QWidget()
        self._first = column(self.main, margin=0)
        self.remark = plain_label(dim=True)
        self._list = column(self._content, self.main, self.remark, margin=0)
        self._list.setSpacing(2)
        self._list.addStretch()
        self.area = named(QScrollArea(widgetResizable=True), "Settings")
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setWidget(self._content)
        self.scope = shrinking(named(QComboBox(), "Which sites a change is for"))
        self.scope.setToolTip("Which sites a change is for. A setting marked ◆ has its own value on this site.")
        self.scope.activated.connect(self._choose_scope)
        self.search = named(QLineEdit(placeholderText="Find a setting", clearButtonEnabled=True), "Find a setting")
        set_icon(self.search.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition), "search")
        self.search.setObjectName("search")
        self.search.textChanged.connect(self._show_found)
        self.buttons = row(shrinking(self.search), self.scope)
        column(self, self.area, self.buttons).setContentsMargins(8, 6, 6, 4)
        self._previews.found.connect(self._show_previews)
        inspection.settings_changed.connect(self._refresh)
        inspection.result_changed.connect(self._clear_previews)
        inspection.setting_wanted.connect(self._point_out)
        self._refresh()

    def _make_row(self, name: str) -> SettingRow:
        made = SettingRow(self._inspection, DECLARED[name])
        made.setParent(self._content)
        made.installEventFilter(self)
        made.refresh(self._inactive.get(made.setting, ""), self._owners.get(name, ""))
        return made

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
        wanted = [one for one in (*more, *self._main) if one not in self._inactive and self.isVisible()]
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
        self._show_remark()
        self._inactive = inactive_settings(settings)
        if is_url(inspection.source):
            why = "This applies only to saved pages. For a URL it is always on."
            self._inactive |= dict.fromkeys((loading.SCRIPTS, loading.REMOTE), why)
        overrides = inspection.all_settings.sites
        sites = inspection.all_settings.sites_over(inspection.site)
        self._owners = {name: site for site in sites for name in overrides[site]}
        for name, one in self.rows.items():
            one.refresh(self._inactive.get(one.setting, ""), self._owners.get(name, ""))
        changed = [DECLARED[name] for name in settings.changed()]
        for section, fold in self._folds.items():
            count = sum(setting.section is section and setting in self.folded for setting in changed)
            fold.heading.setText(f"{section.title} ({count} changed)" if count else section.title)
        self._show_scopes()
        self._want_previews()

    def _show_remark(self) -> None:
        settings, remark = self._inspection.settings, ""
        if self._words and not self._found():
            remark = f"No setting of {settings.method} matches “{self.search.text().strip()}”."
        elif settings.model and settings.chosen_method.reads_model:
            remark = f"Model: {Path(settings.model).name}"
        self.remark.setText(remark)
        self.remark.setVisible(bool(remark))

    @property
    def _words(self) -> list[str]:
        return self.search.text().casefold().split()

    def _found(self) -> list[Setting[Any]]:
        """A setting is found where its title, name, help or group has every word of the search."""

        def matches(setting: Setting[Any]) -> bool:
            text = f"{setting.title} {setting.name} {setting.help} {setting.section.title}".casefold()
            return all(word in text for word in self._words)

        return list(filter(matches, dict.fromkeys([*self._main, *self.folded, AS_DESCRIBED])))

    def _show_found(self) -> None:
        self._place_rows()
        self._show_remark()
        self.area.verticalScrollBar().setValue(0)

    def _show_scopes(self) -> None:
        """A setting that the site overrides is changed there, whatever is chosen here."""
        inspection, site = self._inspection, self._inspection.site
        has_own = bool(inspection.all_settings.sites_over(site))
        scopes = ["For all sites, except ◆" if has_own else "For all sites", f"For {site} only"]
        if scopes != [self.scope.itemText(number) for number in range(self.scope.count())]:
            self.scope.clear()
            self.scope.addItems(scopes)
        self.scope.setCurrentIndex(inspection.for_site)
        self.scope.setVisible(bool(site))

    def _show_method(self, settings: Settings) -> None:
        self._method, method = settings.method, settings.chosen_method
        shown = settings_of(settings.method)
        own = [one for one in method.settings if one.section is shown[0].section]
        self._main = [one for one in own if one.is_main] or own[:_FEWEST_MAIN]
        self._main += [AS_DESCRIBED] if method.is_patent else []
        self.folded = [setting for setting in shown if setting not in self._main]
        for fold in self._folds.values():
            self._list.removeWidget(fold)
        for place, section in enumerate(dict.fromkeys(setting.section for setting in self.folded), 2):
            if section not in self._folds:
                self._folds[section] = _Fold(section, self._place_rows)
            self._list.insertWidget(place, self._folds[section])
        self._place_rows()

    def _place_rows(self) -> None:
        """A search shows what it finds, folded or not. Where as_described does not apply, it stands last."""
        self._list.insertWidget(self._list.count() - 1, self.rows[AS_DESCRIBED.name])
        found = self._found()
        folded = [setting for setting in self.folded if setting in found]
        for section, fold in self._folds.items():
            fold.setVisible(any(setting.section is section for setting in folded))
            fold.show_rows(fold.is_open or bool(self._words))
        unfolded = [setting for setting in folded if not self._folds[setting.section].body.isHidden()]
        for setting in self._main:
            self._first.addWidget(self.rows[setting.name])
        for setting in unfolded:
            self._folds[setting.section].rows.addWidget(self.rows[setting.name])
        for one in self.rows.values():
            one.setVisible(one.setting in found and one.setting in (*self._main, *unfolded, AS_DESCRIBED))

    def _point_out(self, name: str) -> None:
        self.search.clear()
        one = self.rows[name]
        if one.setting in self.folded and (fold := self._folds[one.setting.section]).body.isHidden():
            fold.toggle()
            self._list.activate()
        self.area.ensureWidgetVisible(one, 0, 30)
        one.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self._want_previews(one.setting)
