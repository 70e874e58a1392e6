"""A picture of a whole page, put together from one screen after another.

One tall viewport would be simpler, but it stretches whatever is sized in `vh`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QImage, QPainter

from blocklens.browser.follower import Follower
from blocklens.browser.tab import Tab
from blocklens.browser.waiting import wait_for
from blocklens.core.base.errors import PageError
from blocklens.core.page.snapshot import Boxes

TALLEST = 30_000
"""Qt cannot paint many more pixels than this, so a taller page is scaled down."""
_TIMEOUT_SECONDS = 10
# The browser reports a scroll position with the frame that shows it, a moment before Qt has that frame.
_FRAME_MS = 60
_MOST_FRAMES = 8


@dataclass(frozen=True)
class Photograph:
    image: QImage
    scale: float
    boxes: Boxes


def photograph(tab: Tab, follower: Follower) -> Photograph:
    """The tab's page must be in the tab's own view."""
    try:
        return _photograph(tab, follower)
    except TimeoutError:
        raise PageError("The page stopped answering while its picture was taken.") from None


def _photograph(tab: Tab, follower: Follower) -> Photograph:
    page, (width, screen) = tab.page, tab.loading.viewport
    page.setZoomFactor(1)
    page.call("scrollPage", 0, 0)
    _pause(5 * _FRAME_MS)
    _wait(follower.ask)
    boxes, height = follower.boxes, follower.size[1]
    scale = min(1.0, TALLEST / height)
    image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    shown = QImage()
    try:
        for top in range(0, round(height), screen):
            page.call("holdBars", top > 0)
            reached, shown = _scroll(tab, top), _next_screen(tab, shown)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.scale(scale, scale)
                # The last screen overlaps the one before, and has no bars.
                painter.setClipRect(QRectF(0, top, width, screen))
                painter.drawImage(QRectF(0, reached, width, screen), shown)
    finally:
        page.call("holdBars", False)
    return Photograph(image, scale, boxes)


def _next_screen(tab: Tab, last: QImage) -> QImage:
    """On a busy machine the new frame comes late. Two screens can also be alike, so the wait has an end."""
    for _ in range(_MOST_FRAMES):
        if (screen := tab.view.grab().toImage()) != last:
            break
        _pause(_FRAME_MS)
    return screen


def _scroll(tab: Tab, top: int) -> float:
    reached: float = wait_for(lambda done: tab.page.call("scrollPage", 0, top, then=done), _TIMEOUT_SECONDS) or 0
    for _ in range(100):
        if abs(tab.page.scrollPosition().y() - reached) < 2:
            break
        _pause(10)
    _pause(_FRAME_MS)
    return reached


def _pause(milliseconds: int) -> None:
    _wait(lambda done: QTimer.singleShot(milliseconds, done))


def _wait(start: Callable[[Callable[[], None]], None]) -> None:
    def begin(done: Callable[[None], None]) -> None:
        start(lambda: done(None))

    wait_for(begin, _TIMEOUT_SECONDS)
