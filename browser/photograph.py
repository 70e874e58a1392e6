"""A picture of a whole page, put together from one screen after another.

One tall viewport would be simpler, but it stretches whatever is sized in `vh`.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, QTimer
from PySide6.QtGui import QColor, QImage, QPainter

from blocklens.browser.follower import Follower
from blocklens.browser.tab import Tab
from blocklens.browser.waiting import wait_for
from blocklens.core.base.errors import PageError
from blocklens.core.page.snapshot import Box, Boxes

TALLEST = 30_000
"""Qt cannot paint many more pixels than this, so a taller page is scaled down."""
_MOST_PIXELS = 80_000_000
_TIMEOUT_SECONDS = 10
_FRAME_MS = 60
_STAMP_SECONDS = 5
_STAMP_GREYS = (83, 127, 171)


@dataclass(frozen=True)
class Photograph:
    image: QImage
    scale: float
    boxes: Boxes
    area: Box
    """The image shows this part of the page."""


def photograph(tab: Tab, follower: Follower, scale: float, crop: Callable[[Boxes], Box] | None) -> Photograph:
    """The tab's page must be in the tab's own view. `crop` gives the part to take, from where the nodes are then."""
    width, screen = tab.loading.viewport
    # The page is drawn larger in a view that is as much larger, which leaves its layout as it is.
    zoom = min(math.ceil(scale), max(int(math.sqrt(_MOST_PIXELS / (width * screen))), 1))
    try:
        tab.view.resize(width * zoom, screen * zoom)
        tab.page.setZoomFactor(zoom)
        return _photograph(tab, follower, scale, crop)
    except TimeoutError:
        raise PageError("The page stopped answering while its picture was taken.") from None
    finally:
        tab.page.call("holdBars", False)
        tab.page.call("stampFrame")
        tab.view.resize(width, screen)
        tab.page.setZoomFactor(1)


def _photograph(tab: Tab, follower: Follower, scale: float, crop: Callable[[Boxes], Box] | None) -> Photograph:
    page, (width, screen) = tab.page, tab.loading.viewport
    greys = cycle(_STAMP_GREYS)
    _screen_at(tab, 0, next(greys))
    _pause(5 * _FRAME_MS)
    _wait(follower.ask)
    boxes, whole = follower.boxes, QRect(0, 0, width, max(round(follower.size[1]), 1))
    area = whole
    if crop:
        left, top, right, bottom = crop(boxes)
        area = whole & QRectF(left, top, right - left, bottom - top).toAlignedRect()
    if area.isEmpty():
        raise PageError("That part lies outside the page, so there is no picture of it.")
    scale = min(scale, TALLEST / area.height(), math.sqrt(_MOST_PIXELS / (area.width() * area.height())))
    image = QImage((area.size() * scale).expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    for start in range(area.y() // screen * screen, area.y() + area.height(), screen):
        page.call("holdBars", start > 0)
        reached, shown = _screen_at(tab, start, next(greys))
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.scale(scale, scale)
            painter.translate(-area.topLeft())
            # The last screen overlaps the one before, and has no bars.
            painter.setClipRect(QRectF(0, start, width, screen))
            painter.drawImage(QRectF(0, reached, width, screen), shown)
    return Photograph(image, scale, boxes, (area.x(), area.y(), area.x() + area.width(), area.y() + area.height()))


def _screen_at(tab: Tab, top: int, grey: int) -> tuple[float, QImage]:
    """Scroll, and return how far the page went and what it shows there.

    Qt gets a frame some time after the browser has drawn it, so the frame is known by a stamp of the given grey.
    """
    reached: float = wait_for(lambda done: tab.page.call("scrollPage", 0, top, then=done), _TIMEOUT_SECONDS) or 0
    tab.page.call("stampFrame", grey)
    # A page's filter can alter the stamp, so the wait has an end.
    deadline = time.monotonic() + _STAMP_SECONDS
    while True:
        _pause(_FRAME_MS)
        screen = tab.view.grab().toImage()
        screen.setDevicePixelRatio(1)
        pixel, corner = screen.width() / tab.loading.viewport[0], QPoint(screen.width(), screen.height())
        inside = math.ceil(1.4 * pixel)
        if (
            screen.pixelColor(corner - QPoint(inside, inside)) == QColor(grey, grey, grey)
            or time.monotonic() > deadline
        ):
            break
    side = math.ceil(3 * pixel)
    beside_stamp = screen.copy(QRect(corner - QPoint(2 * side, side), QSize(side, side)))
    with QPainter(screen) as painter:
        painter.drawImage(corner - QPoint(side, side), beside_stamp)
    return reached, screen


def _pause(milliseconds: int) -> None:
    _wait(lambda done: QTimer.singleShot(milliseconds, done))


def _wait(start: Callable[[Callable[[], None]], None]) -> None:
    def begin(done: Callable[[None], None]) -> None:
        start(lambda: done(None))

    wait_for(begin, _TIMEOUT_SECONDS)
