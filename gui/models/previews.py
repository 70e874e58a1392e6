"""What moving each of some settings would do, worked out while the user is not moving anything."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.core.base.setting import Setting
from blocklens.core.explain.previews import Preview, preview
from blocklens.core.pipeline.analysis import Analysis
from blocklens.gui.models.inspection import Inspection

_Both = tuple[Preview | None, Preview | None]
_PAUSE_MS = 150


class Previews(QObject):
    found = Signal(object, object)
    """This gives a setting and its previews below and above the present value."""

    def __init__(self, inspection: Inspection, parent: QObject) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self._wanted: list[Setting[Any]] = []
        self._done: set[Setting[Any]] = set()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask_next)
        inspection.result_changed.connect(self._done.clear)
        inspection.settings_changed.connect(self._pause.stop)
        inspection.account_changed.connect(self._pause.start)

    def want(self, settings: list[Setting[Any]]) -> None:
        if settings != self._wanted:
            self._wanted = settings
            self._pause.start()

    def _ask_next(self) -> None:
        inspection, scene = self._inspection, self._inspection.scene
        setting = next((one for one in self._wanted if one not in self._done), None)
        if scene is None or setting is None or scene.result.settings != inspection.settings:
            return
        result, present = scene.result, inspection.settings
        inspection.ask(
            "preview",
            lambda engine: preview(engine, result, setting, lambda: inspection.settings is not present),
            partial(self._take, result, setting),
        )

    def _take(self, result: Analysis, setting: Setting[Any], both: _Both) -> None:
        scene = self._inspection.scene
        if scene and scene.result is result and result.settings == self._inspection.settings:
            self._done.add(setting)
            self.found.emit(setting, both)
            self._ask_next()
