"""The method chooser, and every setting that the method reads."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLabel, QScrollArea, QToolButton, QWidget

from blocklens.core.base.setting import Section
from blocklens.core.inputs.loading import REMOTE, SCRIPTS
from blocklens.core.inputs.source import is_url
from blocklens.core.methods import METHODS
from blocklens.core.pipeline.declared import AS_DESCRIBED, SECTIONS, settings_of
from blocklens.core.pipeline.idle import idle_settings
from blocklens.core.pipeline.sites import owner_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.panels.setting_row import SettingRow
from blocklens.gui.panels.sites import SiteBar
from blocklens.gui.widgets.parts import column, named, plain_label, row, set_bold


class SettingsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._method = ""
        self.chooser = named(QComboBox(), "Method")
        for number, (name, method) in enumerate(METHODS.items()):
            self.chooser.addItem(name)
            self.chooser.setItemData(number, method.summary, Qt.ItemDataRole.ToolTipRole)
        self.chooser.textActivated.connect(lambda name: inspection.change(inspection.settings.updated(method=name)))
        self.help = plain_label(dim=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.help.setFixedHeight(3 * self.fontMetrics().lineSpacing())

        self.rows: dict[str, SettingRow] = {}
        self._sections: dict[Section, QWidget] = {}
        self._reasons: dict[Section, QLabel] = {}
        content = QWidget()
        self._list = column(content)
        for section in SECTIONS:
            if section is AS_DESCRIBED.section:
                continue
            rows = {setting.name: SettingRow(inspection, setting) for setting in section.settings}
            self.rows |= rows
            self._sections[section] = box = QWidget(content)
            heading = QLabel(f"<b>{section.title}</b> &nbsp;<code>{section.name}</code>")
            self._reasons[section] = reason = plain_label(dim=True)
            column(box, heading, reason, *rows.values(), margin=0).setSpacing(1)
        self.rows[AS_DESCRIBED.name] = SettingRow(inspection, AS_DESCRIBED)
        for one in self.rows.values():
            one.installEventFilter(self)
        self._list.addStretch()
        self._list.setSpacing(10)
        self.area = named(QScrollArea(widgetResizable=True), "Settings")
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setWidget(content)
        self._top = row(self.chooser, None)
        self.model = plain_label(dim=True)
        self.sites = SiteBar(inspection)
        column(self, self._top, self.rows[AS_DESCRIBED.name], self.sites, self.model, self.area, self.help)
        inspection.settings_changed.connect(self._refresh)
        inspection.setting_wanted.connect(self._point_out)
        self._refresh()

    def add_button(self, text: str, action: QAction) -> None:
        action.setIconText(text)
        widget = named(QToolButton(autoRaise=True), action.text().replace("&", ""))
        widget.setDefaultAction(action)
        self._top.addWidget(widget)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter and isinstance(watched, SettingRow):
            self.help.setText(watched.description)
        return False

    def _refresh(self) -> None:
        inspection, settings = self._inspection, self._inspection.settings
        if settings.method != self._method:
            self._show_method(settings.method)
        set_bold(self.chooser, bool(owner_of(inspection.all_settings, inspection.site, "method")))
        self.model.setText(f"Model: {Path(settings.model or '').name}")
        self.model.setVisible(bool(settings.model) and settings.chosen_method.reads_model)
        idle = idle_settings(settings)
        if is_url(inspection.source):
            idle |= dict.fromkeys((SCRIPTS, REMOTE), "This is for saved pages; a URL always has it on.")
        for one in self.rows.values():
            one.refresh(idle.get(one.setting, ""))
        for section, label in self._reasons.items():
            is_all_idle = all(setting in idle for setting in section.settings)
            label.setText(idle[section.settings[0]] if is_all_idle else "")
            label.setVisible(is_all_idle)

    def _show_method(self, method: str) -> None:
        self._method = method
        self.chooser.setCurrentText(method)
        self.help.setText(self._inspection.settings.chosen_method.summary)
        shown = settings_of(method)
        order = list(dict.fromkeys(setting.section for setting in shown))
        for section, box in self._sections.items():
            self._list.removeWidget(box)
            box.setVisible(section in order)
            for setting in section.settings:
                self.rows[setting.name].setVisible(setting in shown)
        for place, section in enumerate(order):
            self._list.insertWidget(place, self._sections[section])

    def _point_out(self, name: str) -> None:
        one = self.rows[name]
        self.area.ensureWidgetVisible(one, 0, 50)
        self.help.setText(one.description)
        one.setFocus(Qt.FocusReason.ShortcutFocusReason)
        for other in self.rows.values():
            other.setAutoFillBackground(other is one)
        one.setBackgroundRole(one.palette().ColorRole.AlternateBase)
