"""The selected block's ancestors, each a link."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Selection

_HINTS = {
    "content": "Click or drag: in or out · <b>W N</b> wider, narrower · <b>T B K A D X</b> role · <b>⏎</b> accept",
    "blocks": "Click a block, Shift+click more, or drag · <b>M</b> merge · <b>S</b> split · <b>⏎</b> accept",
}


class Breadcrumb(QLabel):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, margin=3)
        self.setAccessibleName("Path of the selected block")
        self._inspection = inspection
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.linkActivated.connect(self._select)
        self.linkHovered.connect(
            lambda name: inspection.hover(inspection.scene.tree.find(name) if inspection.scene else None)
        )
        inspection.selection_changed.connect(self._refresh)
        inspection.labelling_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        scene = self._inspection.scene
        if scene and scene.labelling and scene.is_labelling:
            self.setText(_HINTS[scene.labelling.mode])
            return
        if scene is None or scene.selection is None:
            self.setText("Click anything on the page to see why it was taken or left out." if scene else " ")
            return
        block = scene.selection.block
        names = [one.name for one in block.ancestors()][::-1]
        shown = names
        while shown and not self._fits(["…", *shown, block.name]):
            shown = shown[1:]
        parts = [] if shown == names else ["…"]
        parts += [f'<a href="{name}">{name}</a>' for name in shown]
        self.setText(" › ".join([*parts, f"<b>{block.name}</b>"]))

    def _fits(self, names: list[str]) -> bool:
        return self.fontMetrics().horizontalAdvance(" › ".join(names)) <= 0.9 * self.width()

    def _select(self, name: str) -> None:
        scene = self._inspection.scene
        if scene and scene.selection and (block := scene.tree.find(name)):
            self._inspection.select(Selection(block, scene.selection.node))
