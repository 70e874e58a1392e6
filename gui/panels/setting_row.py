"""One setting: a slider and a number, or a check box, with what moving it would do and a way back to its default."""

from bisect import bisect_left
from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLabel, QSlider, QWidget

from blocklens.core.base.setting import Setting
from blocklens.core.explain.previews import Preview
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import Line, button, column, row, set_bold

_DECIMALS = {"share": 1, "px": 0, "": 2}


class SettingRow(QWidget):
    def __init__(self, inspection: Inspection, setting: Setting[Any]) -> None:
        super().__init__()
        self._inspection, self.setting = inspection, setting
        self._drag: object = None
        self._why_inactive = ""
        self._shown: object = None
        self._scale = 100 if setting.unit == "share" else 1
        self.reset = button("", f"Reset “{setting.title}”", self._reset, flat=True, icon="reset")
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.reset.setFixedSize(20, 20)
        self.below, self.above = Line(dim=True), Line(dim=True)
        """These say what moving the control would do."""
        self.above.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.label: QCheckBox | QLabel
        if setting.is_switch:
            self.label = QCheckBox(setting.title)
            self._finish(self.label)
            self.label.clicked.connect(self._set)
            self.setLayout(row(self.label, self.above, self.reset, wide=self.above))
            self.setFocusProxy(self.label)
        else:
            self.label = Line()
            self.slider, self.number = self._make_slider(), self._make_number()
            line = row(self.label, self.reset, self.number, wide=self.label)
            column(self, line, self.slider, row(self.below, self.above), margin=0).setSpacing(0)
            self.setFocusProxy(self.slider)

    def show_previews(self, below: Preview | None, above: Preview | None) -> None:
        setting, value = self.setting, self._inspection.settings[self.setting]
        if setting.is_switch:
            found = below or above
            self.above.setText(
                f"{setting.show(found.value).capitalize()}: {found.effect}" if found else "No change here"
            )
            return
        lower = f"← {setting.show(below.value)}: {below.effect}" if below else "← No change here"
        higher = f"{setting.show(above.value)}: {above.effect} →" if above else "No change here →"
        self.below.setText(lower if value > setting.low else "")
        self.above.setText(higher if value < setting.high else "")

    def clear_previews(self) -> None:
        self.below.clear()
        self.above.clear()

    @property
    def description(self) -> str:
        setting = self.setting
        if self._why_inactive:
            return f"{self._why_inactive} {setting.help}"
        origin = "This is an addition: the patent does not have it. " if setting.is_addition else ""
        return f"{origin}{setting.help} Default: {setting.show(self._inspection.settings.default_of(setting))}."

    def refresh(self, why_inactive: str, site: str) -> None:
        """A setting that cannot act is disabled, and gives the reason. `site` is one that overrides it."""
        setting, settings = self.setting, self._inspection.settings
        value, default = settings[setting], settings.default_of(setting)
        # A drag refreshes every row, and changes only one.
        if self._shown == (value, default, site, why_inactive):
            return
        self._shown, self._why_inactive = (value, default, site, why_inactive), why_inactive
        self.setEnabled(not why_inactive)
        self.setToolTip(f"<b>{setting.name}</b><br>{escape(self.description)}")
        label = f"+ {setting.title}" if setting.is_addition else setting.title
        self.label.setText(f"◆ {label}" if site else label)
        self.label.setToolTip(f"Set for {site} only" if site else "")
        set_bold(self.label, value != default)
        self.reset.setVisible(value != default)
        if isinstance(self.label, QCheckBox):
            self.label.setChecked(value)
            return
        with QSignalBlocker(self.slider), QSignalBlocker(self.number):
            self.slider.setValue(self.slider.minimum() + bisect_left(setting.stops, value))
            self.number.setValue(value * self._scale)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the panel must not move whichever slider passes under the pointer."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _make_slider(self) -> QSlider:
        setting, slider = self.setting, QSlider(Qt.Orientation.Horizontal)
        first = round(setting.low / setting.step)
        slider.setRange(first, first + len(setting.stops) - 1)
        slider.setPageStep(max(1, (slider.maximum() - slider.minimum()) // 10))
        slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        slider.sliderReleased.connect(lambda: setattr(self, "_drag", None))
        slider.valueChanged.connect(lambda position: self._set(setting.stops[position - first]))
        self._finish(slider)
        return slider

    def _make_number(self) -> QDoubleSpinBox:
        setting, number = self.setting, QDoubleSpinBox()
        number.setKeyboardTracking(False)
        number.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        number.setAlignment(Qt.AlignmentFlag.AlignRight)
        is_whole = round(setting.step * self._scale, 6) % 1 == 0
        number.setDecimals(0 if is_whole else _DECIMALS[setting.unit])
        number.setRange(setting.low * self._scale, setting.high * self._scale)
        number.setSingleStep(setting.step * self._scale)
        number.setSuffix({"share": "%", "px": " px", "": ""}[setting.unit])
        number.setFixedWidth(self.fontMetrics().horizontalAdvance("3000 px") + 10)
        number.valueChanged.connect(lambda value: self._set(round(value / self._scale, 6)))
        self._finish(number)
        return number

    def _finish(self, control: QWidget) -> None:
        control.setAccessibleName(self.setting.title)
        control.setAccessibleDescription(self.setting.help)
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def _reset(self) -> None:
        self._set(self._inspection.settings.default_of(self.setting))

    def _set(self, value: object) -> None:
        self._inspection.set(self.setting.name, value, self._drag)
        if isinstance(self.label, QCheckBox):
            # The change may have been refused.
            self.label.setChecked(self._inspection.settings[self.setting])
