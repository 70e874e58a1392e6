"""The method chooser, and every setting that the method reads."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QLabel, QScrollArea, QToolButton, QWidget

from blocklens.core.methods import METHODS
from blocklens.core.pipeline.settings import SECTIONS, sections_of
from blocklens.core.pipeline.sites import owner_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.panels.setting_row import SettingRow, describe
from blocklens.gui.panels.sites import SiteBar
from blocklens.gui.widgets.parts import column, named, plain_label, row, set_bold


class SettingsPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._method = ""
        self.chooser = named(QComboBox(), "Method")
        for number, method in enumerate(METHODS.values()):
            self.chooser.addItem(method.name)
            self.chooser.setItemData(number, method.summary, Qt.ItemDataRole.ToolTipRole)
        self.chooser.textActivated.connect(lambda name: inspection.change(inspection.settings.updated(method=name)))
        self.help = plain_label(dim=True)
        self.help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.help.setFixedHeight(3 * self.fontMetrics().lineSpacing())

        self.rows: dict[str, SettingRow] = {}
        self._sections: dict[str, QWidget] = {}
        content = QWidget()
        self._list = column(content)
        for section in SECTIONS:
            rows = {setting.name: SettingRow(inspection, setting) for setting in section.settings}
            self.rows |= rows
            self._sections[section.name] = box = QWidget(content)
            heading = QLabel(f"<b>{section.title}</b> &nbsp;<code>{section.name}</code>")
            column(box, heading, *rows.values(), margin=0).setSpacing(1)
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
        column(self, self._top, self.sites, self.model, self.area, self.help)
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
            self.help.setText(describe(watched.setting))
        return False

    def _refresh(self) -> None:
        method = self._inspection.settings.method
        if method != self._method:
            self._method = method
            self.chooser.setCurrentText(method)
            self.help.setText(METHODS[method].summary)
            order = [section.name for section in sections_of(method)]
            for name, box in self._sections.items():
                self._list.removeWidget(box)
                box.setVisible(name in order)
            for place, name in enumerate(order):
                self._list.insertWidget(place, self._sections[name])
        inspection = self._inspection
        set_bold(self.chooser, bool(owner_of(inspection.all_settings, inspection.site, "method")))
        model = inspection.settings.model
        self.model.setText(f"Model: {Path(model or '').name}")
        self.model.setVisible(bool(model) and method == "auto")
        for one in self.rows.values():
            one.refresh()

    def _point_out(self, name: str) -> None:
        one = self.rows[name]
        self.area.ensureWidgetVisible(one, 0, 50)
        self.help.setText(describe(one.setting))
        one.setFocus(Qt.FocusReason.ShortcutFocusReason)
        for other in self.rows.values():
            other.setAutoFillBackground(other is one)
        one.setBackgroundRole(one.palette().ColorRole.AlternateBase)
