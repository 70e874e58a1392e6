"""Writing what a painter draws as PNG, SVG or PDF."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from blocklens.core.base.errors import OutputError
from blocklens.core.base.files import write_output
from blocklens.core.export.guard import MADE_BY

_PIXELS_PER_INCH, _POINTS_PER_INCH = 96, 72
_Hint = QPainter.RenderHint


def write_drawing(path: Path, form: str, size: QSize, paint: Callable[[QPainter], None]) -> None:
    """`form` is png, svg or pdf. The size and the painter's units are CSS pixels."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device = {"png": _image, "svg": _svg, "pdf": _pdf}[form](buffer, size)
    with QPainter(device) as painter:
        painter.setRenderHints(_Hint.TextAntialiasing | _Hint.LosslessImageRendering)
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), "white")
        paint(painter)
    if isinstance(device, QImage):
        device.setText("Software", MADE_BY)
        QImageWriter(buffer, b"png").write(device)
    if not buffer.size():
        raise OutputError(f"{path} cannot be written: the drawing is too large.")
    write_output(path, bytes(buffer.data().data()))


def _image(_buffer: QBuffer, size: QSize) -> QPaintDevice:
    return QImage(size, QImage.Format.Format_RGB32)


def _svg(buffer: QBuffer, size: QSize) -> QPaintDevice:
    # Version 1.1 has clipping paths, which the default version lacks.
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(buffer)
    svg.setResolution(_PIXELS_PER_INCH)
    svg.setSize(size)
    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
    svg.setTitle("")
    svg.setDescription(MADE_BY)
    return svg


def _pdf(buffer: QBuffer, size: QSize) -> QPaintDevice:
    pdf = QPdfWriter(buffer)
    pdf.setCreator(MADE_BY)
    # The default version has no way to state a page of over 200 inches, and viewers cut such a page off.
    pdf.setPdfVersion(QPdfWriter.PdfVersion.PdfVersion_1_6)
    pdf.setResolution(_PIXELS_PER_INCH)
    points = QSizeF(size) * (_POINTS_PER_INCH / _PIXELS_PER_INCH)
    pdf.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    pdf.setPageMargins(QMarginsF())
    return pdf
