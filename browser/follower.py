"""Where a measured page's nodes are now. Zoom, `vh` units, fixed bars and inner scrolling all move them."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from blocklens.browser.page import GuardedPage
from blocklens.core.page.snapshot import Boxes, Snapshot


class Follower(QObject):
    moved = Signal()

    def __init__(self, page: GuardedPage, snapshot: Snapshot) -> None:
        super().__init__(page)
        self._page = page
        self.boxes: Boxes = snapshot.boxes
        self.size = tuple(snapshot.size)
        self._is_asking = False
        self._must_ask_again = False

    def refresh(self) -> None:
        """Ask the page, with one question under way at a time."""
        if self._is_asking:
            self._must_ask_again = True
        else:
            self._is_asking, self._must_ask_again = True, False
            self.ask(self._answered)

    def ask(self, then: Callable[[], None]) -> None:
        def take(answer: Any) -> None:
            if answer:
                self._apply(json.loads(answer))
            then()

        self._page.call("follow", then=take)

    def _answered(self) -> None:
        self._is_asking = False
        if self._must_ask_again:
            self.refresh()

    def _apply(self, answer: dict[str, Any]) -> None:
        if not answer["moved"]:
            return
        self.size, self.boxes = tuple(answer["size"]), self.boxes.copy()
        for first, flat in answer["moved"]:
            self.boxes[first : first + len(flat) // 4] = np.reshape(flat, (-1, 4))
        self.moved.emit()
