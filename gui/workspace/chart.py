"""Drawing figures against one setting. The window and `blocklens sweep` both draw with this."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from blocklens.core.base.files import write_output
from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.curve import Curve, curve_csv
from blocklens.core.evaluation.table_formats import file_contents
from blocklens.gui.layers.colours import INK, POINTED, faded
from blocklens.gui.view.drawing import write_drawing

# One column of print is 85 mm wide, and this text has 7.5 points there.
_PRINT_SIZE, _PRINT_FONT_PIXELS = QSize(320, 232), 10
_PNG_SCALE = 4
_GAP = 4
_Dash = Qt.PenStyle


@dataclass(frozen=True)
class Scale:
    """A scale places the values from `low` to `high` between the pixels `start` and `end`."""

    low: float
    high: float
    start: float
    end: float

    def pixel(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def value(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / (self.end - self.start) * (self.high - self.low)


@dataclass(frozen=True)
class Chart:
    setting: Setting[Any]
    curve: Curve
    goal: str
    present: Value
    whole_range: bool = True
    """Otherwise the axis spans only the plotted values."""

    @property
    def values(self) -> list[Value]:
        return sorted(value for value in self.curve if self.goal in self.curve[value])

    def save(self, path: Path, form: str) -> None:
        if form == "csv":
            write_output(path, file_contents(curve_csv(self.setting, self.curve), form))
            return
        scale = _PNG_SCALE if form == "png" else 1

        def paint(painter: QPainter) -> None:
            font = QFont(painter.font().family())
            font.setPixelSize(_PRINT_FONT_PIXELS)
            painter.setFont(font)
            painter.scale(scale, scale)
            self.paint(painter, _PRINT_SIZE, INK)

        write_drawing(path, form, _PRINT_SIZE * scale, paint)

    def paint(self, painter: QPainter, size: QSize, ink: QColor) -> Scale:
        """Return the scale of the setting's axis."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        metrics, pens = QFontMetricsF(painter.font()), self._pens(ink)
        line = metrics.height()
        top, bottom = 1.5 * line + _GAP, size.height() - 2 * line - 2 * _GAP
        heights = [self.curve[value][name] for value in self.values for name in pens]
        y_ticks = _score_ticks(heights, int((bottom - top) / (2 * line)))
        left = line + 3 * _GAP + max(map(metrics.horizontalAdvance, y_ticks.values()))
        frame = QRectF(QPointF(left, top), QPointF(max(size.width() - _GAP, left + 4 * line), bottom))
        inset = frame.width() / 4 if self.setting.is_switch else line
        xs = Scale(*self._span(), frame.left() + inset, frame.right() - inset)
        ys = Scale(min(y_ticks), max(y_ticks), frame.bottom() - _GAP, frame.top())

        for value, text in y_ticks.items():
            y = ys.pixel(value)
            painter.setPen(QPen(faded(ink, 0.15), 0.75))
            painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
            _write(painter, ink, text, left - _GAP - metrics.horizontalAdvance(text) / 2, y)
        for value, text in self._setting_ticks(int(frame.width() / (3 * line))).items():
            _write(painter, ink, text, xs.pixel(value), bottom + _GAP + line / 2)
            painter.drawLine(QLineF(xs.pixel(value), bottom, xs.pixel(value), bottom + _GAP - 1))
        painter.drawPolyline([frame.topLeft(), frame.bottomLeft(), frame.bottomRight()])
        self._paint_titles(painter, ink, frame, size)

        keys = {"F1" if name == "body" else name: pen for name, pen in pens.items()}
        if xs.low <= self.present <= xs.high:
            keys["in use"] = QPen(faded(ink, 0.6), 0.75)
            painter.setPen(keys["in use"])
            painter.drawLine(QLineF(xs.pixel(self.present), top, xs.pixel(self.present), bottom))
        _paint_legend(painter, ink, keys, size.width())
        for name, pen in reversed(pens.items()):
            points = [QPointF(xs.pixel(value), ys.pixel(self.curve[value][name])) for value in self.values]
            painter.setPen(pen)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawPolyline(points)
            painter.setBrush(pen.color())
            for point in points if name == self.goal else ():
                painter.drawEllipse(point, 1.3, 1.3)
        return xs

    def _pens(self, ink: QColor) -> dict[str, QPen]:
        """The dashes tell the lines apart, in black and white too."""
        pens = {self.goal: QPen(POINTED.lighter(115), 1.75)}
        if self.goal == "body":
            grey = faded(ink, 0.7)
            pens |= {"precision": QPen(grey, 1.25, _Dash.DashLine), "recall": QPen(grey, 1.25, _Dash.DotLine)}
        return pens

    def _span(self) -> tuple[float, float]:
        values = self.values
        if self.whole_range or len(values) < 2:
            return float(self.setting.low), float(self.setting.high)
        return float(values[0]), float(values[-1])

    def _setting_ticks(self, most: int) -> dict[float, str]:
        low, high = self._span()
        step = _round_step(high - low, most)
        step = max(step, 1) if isinstance(self.setting.default, int) else step
        numbers = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return {number * step: self.setting.show(number * step) for number in numbers}

    def _paint_titles(self, painter: QPainter, ink: QColor, frame: QRectF, size: QSize) -> None:
        metrics = QFontMetricsF(painter.font())
        title = f"{self.setting.title} · {self.setting.name}"
        title = title if metrics.horizontalAdvance(title) <= frame.width() else self.setting.name
        _write(painter, ink, title, frame.center().x(), size.height() - metrics.height() / 2 - 2)
        painter.save()
        painter.rotate(-90)
        _write(painter, ink, f"{self.goal} score", -frame.center().y(), metrics.height() / 2 + 2)
        painter.restore()


def _score_ticks(scores: list[float], most: int) -> dict[float, str]:
    """The ticks reach from below the lowest score to above the highest."""
    low, high = min(scores, default=0), max(scores, default=1)
    if high - low < 0.01:
        low, high = max(low - 0.005, 0), min(high + 0.005, 1)
    step = _round_step(high - low, most)
    decimals = max(1, -math.floor(math.log10(step) + 1e-9))
    numbers = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return {number * step: f"{number * step:.{decimals}f}" for number in numbers}


def _round_step(span: float, most: int) -> float:
    """Return 1, 2 or 5 times a power of ten, which goes into the span no more than `most` times."""
    least = span / min(max(most, 2), 10)
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least * (1 - 1e-9))


def _paint_legend(painter: QPainter, ink: QColor, keys: dict[str, QPen], width: float) -> None:
    metrics = QFontMetricsF(painter.font())
    sample, y = 1.2 * metrics.height(), metrics.height() / 2 + 2
    x = max(width - sum(sample + 3 * _GAP + metrics.horizontalAdvance(name) for name in keys), 0)
    for name, pen in keys.items():
        painter.setPen(pen)
        painter.drawLine(QLineF(x, y, x + sample, y))
        length = metrics.horizontalAdvance(name)
        _write(painter, ink, name, x + sample + _GAP + length / 2, y)
        x += sample + 3 * _GAP + length


def _write(painter: QPainter, ink: QColor, text: str, x: float, y: float) -> None:
    """The point is the middle of the text."""
    metrics = QFontMetricsF(painter.font())
    painter.setPen(QPen(ink, 0.75))
    painter.drawText(QPointF(x - metrics.horizontalAdvance(text) / 2, y + metrics.capHeight() / 2), text)
