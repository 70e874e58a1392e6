"""One setting: a slider and a number, or a check box, with its help and a way back to its default."""

from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLabel, QSlider, QWidget

from blocklens.core.base.setting import Setting
from blocklens.core.pipeline.sites import owner_of
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, column, row, set_bold


class SettingRow(QWidget):
    def __init__(self, inspection: Inspection, setting: Setting[Any]) -> None:
        super().__init__()
        self.setToolTip(f"<b>{setting.name}</b><br>{escape(describe(setting))}")
        self._inspection, self.setting = inspection, setting
        self._drag: object = None
        self._scale = 100 if setting.unit == "share" else 1
        self.reset = button("↺", f"Reset {setting.name}", lambda: self._set(setting.default), flat=True)
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.reset.setFixedSize(20, 20)
        self.label: QCheckBox | QLabel
        if isinstance(setting.default, bool):
            self.label = QCheckBox(setting.label)
            self._finish(self.label)
            self.label.clicked.connect(self._set)
            self.setLayout(row(self.label, None, self.reset))
            self.setFocusProxy(self.label)
        else:
            self.label = QLabel(setting.label)
            self.slider, self.number = self._make_slider(), self._make_number()
            column(self, row(self.label, None, self.reset, self.number), self.slider, margin=0).setSpacing(0)
            self.setFocusProxy(self.slider)

    def refresh(self) -> None:
        setting = self.setting
        value = self._inspection.settings[setting]
        site = owner_of(self._inspection.all_settings, self._inspection.site, setting.name)
        self.label.setText(f"◆ {setting.label}" if site else setting.label)
        self.label.setToolTip(f"Set for {site} only" if site else "")
        set_bold(self.label, value != setting.default)
        self.reset.setVisible(value != setting.default)
        if isinstance(self.label, QCheckBox):
            self.label.setChecked(value)
            return
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(round(value / setting.step))
            self.number.setValue(value * self._scale)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the panel must not move whichever slider passes under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _make_slider(self) -> QSlider:
        setting, slider = self.setting, QSlider(Qt.Orientation.Horizontal)
        slider.setRange(round(setting.low / setting.step), round(setting.high / setting.step))
        slider.setPageStep(max(1, (slider.maximum() - slider.minimum()) // 10))
        slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        slider.sliderReleased.connect(lambda: setattr(self, "_drag", None))
        slider.valueChanged.connect(lambda steps: self._set(round(steps * setting.step, 6)))
        self._finish(slider)
        return slider

    def _make_number(self) -> QDoubleSpinBox:
        setting, number = self.setting, QDoubleSpinBox()
        number.setKeyboardTracking(False)
        number.setDecimals(0 if isinstance(setting.default, int) else 1 if setting.unit == "share" else 2)
        number.setRange(setting.low * self._scale, setting.high * self._scale)
        number.setSingleStep(setting.step * self._scale)
        number.setSuffix({"share": "%", "px": " px", "": ""}[setting.unit])
        number.setFixedWidth(self.fontMetrics().horizontalAdvance("3000 px") + 24)
        number.valueChanged.connect(lambda value: self._set(round(value / self._scale, 6)))
        self._finish(number)
        return number

    def _finish(self, control: QWidget) -> None:
        control.setAccessibleName(self.setting.name)
        control.setAccessibleDescription(self.setting.help)
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def _set(self, value: object) -> None:
        self._inspection.set(self.setting.name, value, self._drag)


def describe(setting: Setting[Any]) -> str:
    return f"{setting.help} Default: {setting.show(setting.default)}."
