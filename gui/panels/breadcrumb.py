"""The elements around the selected block, each a link to its own block."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

from blocklens.core.rules.proposals import short_name
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Selection
from blocklens.gui.widgets.parts import shrinking

_HINT = "Click any text to see why. Right-click it to make a rule."


class Breadcrumb(QLabel):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, margin=2)
        self.setAccessibleName("Path of the selected block")
        self._inspection = inspection
        shrinking(self)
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
        if scene is None or scene.selection is None or scene.is_blind:
            self.setText(_HINT if scene and not scene.is_labelling else " ")
            return
        block, page = scene.selection.block, scene.result.page
        # Several blocks may be parts of one element, and the largest of them stands for it.
        blocks = {one.element: one for one in block.ancestors()}
        crumbs = [(short_name(page, element), one.name) for element, one in reversed(blocks.items())]
        last = short_name(page, block.element) + (f" {block.name}" if scene.is_rendered else "")
        if (element := scene.selection.element) is not None and element != block.element:
            last = short_name(page, element)
        shown = crumbs
        while shown and not self._fits(["…", *(text for text, _ in shown), last]):
            shown = shown[1:]
        parts = [] if shown == crumbs else ["…"]
        parts += [f'<a href="{name}" style="text-decoration:none">{escape(text)}</a>' for text, name in shown]
        self.setText(" › ".join([*parts, f"<b>{escape(last)}</b>"]))

    def _fits(self, names: list[str]) -> bool:
        return self.fontMetrics().horizontalAdvance(" › ".join(names)) <= 0.9 * self.width()

    def _select(self, name: str) -> None:
        scene = self._inspection.scene
        if scene and scene.selection and (block := scene.tree.find(name)):
            self._inspection.select(Selection(block, scene.selection.node))
