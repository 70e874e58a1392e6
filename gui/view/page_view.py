"""The page under its overlay. It is laid out at the viewport's width; the widget's size only sets the zoom."""

import math

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QAbstractScrollArea, QLabel

from blocklens.core.inputs.loading import WIDTH
from blocklens.core.page.snapshot import TEXT, Box, Snapshot
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.view import step_map, strip
from blocklens.gui.view.overlay import Overlay

# Chromium's own range starts at the first.
_ZOOMS = (0.25, 0.33, 0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0)
# Rounding leaves the page and its bar fewer CSS pixels apart than this.
_SLACK = 4
# Scripts and inner scrolling move things with no signal to tell of it.
_POLL_MS = 200
# A page whose text runs from edge to edge gets a margin this wide, for the labels.
_MARGIN = 96
# What a step is about gets so many screen pixels above and below it.
_AROUND_STEP = 48


class PageView(QAbstractScrollArea):
    """The scroll bars count CSS pixels."""

    zoom_changed = Signal(float)

    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__()
        self._inspection, self._loader = inspection, loader
        self._chosen_zoom: float | None = None
        self._is_attached = False
        self._is_following_page = False
        self.zoom = 1.0
        self.margin = 0
        self.hint = QLabel("Open a page or a crawl with Ctrl+O, type an address, or drop a file.", self.viewport())
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.web = QWebEngineView(self.viewport())
        self.web.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.web.setAcceptDrops(False)
        self.web.hide()
        self.web.installEventFilter(self)
        self.overlay = Overlay(inspection, self.viewport())
        self.strip = strip.Strip(inspection, self)
        self.map = step_map.StepMap(inspection, self)
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.viewport().setBackgroundRole(QPalette.ColorRole.Window)
        self.setAccessibleName("Page")
        self.setFocusProxy(self.overlay)
        self.setViewportMargins(0, 0, strip.WIDTH, 0)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setMinimumSize(round(WIDTH.default * _ZOOMS[0]) + 40, 120)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._refresh)
        self._poll.timeout.connect(self._catch_up_with_bar)
        for side in (self.strip, self.map):
            side.pressed.connect(lambda y: self.verticalScrollBar().setValue(round(y - self._height / 2)))
        bar = self.verticalScrollBar()
        self.overlay.edge_passed.connect(lambda beyond: bar.setValue(bar.value() + round(beyond)))
        inspection.box_wanted.connect(self._reveal)
        inspection.step_changed.connect(self._show_step)
        inspection.start_found.connect(self._show_start)
        loader.opened.connect(self._show_new_page)
        loader.page_lent.connect(self._lend)

    def set_following_links(self, following: bool) -> None:
        self.overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, following)

    def set_zoom(self, zoom: float | None) -> None:
        """A zoom of None fits the page's width to the widget's."""
        self._chosen_zoom = zoom
        self._arrange()

    def step_zoom(self, direction: int) -> None:
        if direction > 0:
            self.set_zoom(min((zoom for zoom in _ZOOMS if zoom > self.zoom + 0.01), default=self._chosen_zoom))
        else:
            self.set_zoom(max((zoom for zoom in _ZOOMS if zoom < self.zoom - 0.01), default=self._chosen_zoom))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's scroll area knows only the arrows and the page keys."""
        bar = self.verticalScrollBar()
        if event.key() == Qt.Key.Key_Home:
            bar.setValue(bar.minimum())
        elif event.key() == Qt.Key.Key_End:
            bar.setValue(bar.maximum())
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        elif event.angleDelta().y():
            self.step_zoom(1 if event.angleDelta().y() > 0 else -1)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._is_attached and not self._is_following_page:
            # Sideways, the view slides first. A page that is wider than its viewport then scrolls in it.
            across = self.horizontalScrollBar().value()
            slid = min(across, max(0.0, self._page_width - self._width))
            self.web.move(self.margin - round(slid * self.zoom), 0)
            self._call_scroll(across - slid, self.verticalScrollBar().value())
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The view hands its input to a child that it makes for each page."""
        if isinstance(event, QChildEvent) and event.added() and watched is self.web:
            event.child().installEventFilter(self)
        elif event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress) and self._loader.tab:
            self._loader.tab.page.note_input()
        return super().eventFilter(watched, event)

    @property
    def _is_following_links(self) -> bool:
        return self.overlay.testAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    @property
    def _page_width(self) -> int:
        return self._loader.tab.loading.viewport[0] if self._loader.tab else WIDTH.default

    @property
    def _width(self) -> float:
        return (self.viewport().width() - self.margin) / self.zoom

    @property
    def _height(self) -> float:
        return self.viewport().height() / self.zoom

    def _call_scroll(self, left: float, top: float) -> None:
        if self._loader.tab:
            self._loader.tab.page.call("scrollPage", left, top)
            self._refresh()

    def _show_new_page(self) -> None:
        if self._loader.tab and self._loader.follower:
            self._is_attached = False
            self.margin = _MARGIN if self._loader.snapshot and _lacks_margin(self._loader.snapshot) else 0
            self.verticalScrollBar().setValue(0)
            self.horizontalScrollBar().setValue(0)
            self._loader.tab.page.scrollPositionChanged.connect(self._page_scrolled, Qt.ConnectionType.UniqueConnection)
            self._loader.follower.moved.connect(self._fit_bars)
            self._lend(False)

    def _lend(self, lent: bool) -> None:
        self._is_attached = not lent
        if lent or self._loader.tab is None:
            self._poll.stop()
            return
        self.web.setPage(self._loader.tab.page)
        self.web.show()
        self.hint.hide()
        self.overlay.raise_()
        self._poll.start()
        self._arrange()

    def _arrange(self) -> None:
        area = self.viewport().geometry()
        # A phone's page, fitted to a wide window, would show three lines.
        largest = _ZOOMS[-1] if self._page_width > 1000 else 1
        wanted = self._chosen_zoom or max(min((area.width() - self.margin) / self._page_width, largest), _ZOOMS[0])
        # Rounding must not take the zoom below Chromium's range.
        width = max(round(self._page_width * wanted), math.ceil(self._page_width * _ZOOMS[0]))
        self.zoom = width / self._page_width
        self.hint.resize(area.size())
        self.overlay.resize(area.size())
        self.strip.setGeometry(area.right() + 1, area.top(), strip.WIDTH, area.height())
        self.map.setGeometry(area.right() + 1, area.top(), step_map.WIDTH, area.height())
        self.web.resize(width, area.height())
        if self._is_attached:
            self.web.setZoomFactor(self.zoom)
            self._fit_bars()
            self.scrollContentsBy(0, 0)
        self.zoom_changed.emit(self.zoom)

    def _fit_bars(self) -> None:
        if not self._is_attached or self._loader.follower is None:
            return
        width, height = self._loader.follower.size
        # Rounding makes a zoomed page a pixel or two wider than it is.
        width = width if width > self._page_width + 20 else self._page_width
        bars = ((self.horizontalScrollBar(), width, self._width), (self.verticalScrollBar(), height, self._height))
        for bar, whole, shown in bars:
            bar.setRange(0, max(0, round(whole - shown)))
            bar.setPageStep(round(shown))
            bar.setSingleStep(round(24 / self.zoom))
        self._place()

    def _catch_up_with_bar(self) -> None:
        """A scroll that reaches Chromium before a new size or zoom does can end in the wrong place."""
        if not self._is_following_links and abs(self.overlay.origin.y() - self.verticalScrollBar().value()) >= _SLACK:
            self.scrollContentsBy(0, 0)

    def _page_scrolled(self) -> None:
        if not self._is_attached:
            return
        # While links are followed the page has the wheel, and the bar has to learn of it.
        if self._is_following_links:
            self._is_following_page = True
            if not self.verticalScrollBar().isSliderDown():
                self.verticalScrollBar().setValue(round(self.web.page().scrollPosition().y() / self.zoom))
            self._is_following_page = False
        self._place()
        self._refresh()

    def _place(self) -> None:
        """The overlay goes by where the page says it is, not by the bars, which are a frame ahead."""
        if self._is_attached and self._loader.follower:
            origin = (self.web.page().scrollPosition() - QPointF(self.web.pos())) / self.zoom
            self.overlay.place(self.zoom, origin)
            for side in (self.strip, self.map):
                side.place(self._loader.follower.size[1], origin.y(), origin.y() + self._height)

    def _refresh(self) -> None:
        if self._is_attached and self._loader.follower:
            self._loader.follower.refresh()

    def _show_start(self, box: Box) -> None:
        if box[1] > self._height / 2:
            self.verticalScrollBar().setValue(round(box[1] - self._height / 8))

    def _show_step(self) -> None:
        """While the user steps, the map takes the strip's place."""
        scene = self._inspection.scene
        is_stepping = scene is not None and not scene.finished
        if is_stepping == self.map.isHidden():
            self.map.setVisible(is_stepping)
            self.strip.setVisible(not is_stepping)
            self.setViewportMargins(0, 0, step_map.WIDTH if is_stepping else strip.WIDTH, 0)
        if scene and (view := scene.view_of_step()):
            self._scroll_to_step(*view)

    def _scroll_to_step(self, whole: Box, focus: Box) -> None:
        bar, height, room = self.verticalScrollBar(), self._height, _AROUND_STEP / self.zoom
        top, bottom = whole[1] - room, whole[3] + room
        if bottom - top > height:
            around_focus = min(focus[1] - room, (focus[1] + focus[3] - height) / 2)
            bar.setValue(round(min(max(around_focus, top), bottom - height)))
        elif top < bar.value() or bottom > bar.value() + height:
            bar.setValue(round((top + bottom - height) / 2))
        self._reveal(focus)

    def _reveal(self, box: Box) -> None:
        bars = (self.horizontalScrollBar(), box[0], box[2]), (self.verticalScrollBar(), box[1], box[3])
        for bar, start, end in bars:
            first, last = bar.value(), bar.value() + bar.pageStep()
            in_sight = min(end, last) - max(start, first)
            if end > start and in_sight < min(end - start, bar.pageStep() / 3):
                bar.setValue(round(start - bar.pageStep() / 4))


def _lacks_margin(snapshot: Snapshot) -> bool:
    """This is so where a fifth of the page's text starts near its left edge."""
    lefts, near, total = snapshot.boxes[:, 0].tolist(), 0, 0
    for tag, text, left in zip(snapshot.tags, snapshot.texts, lefts, strict=True):
        if tag == TEXT:
            total += len(text)
            near += len(text) if left < _MARGIN else 0
    return near > total / 5
