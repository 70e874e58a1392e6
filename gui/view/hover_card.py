"""The card beside the block under the pointer: its element, name, size and verdict."""

from html import escape

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QLabel, QWidget

from blocklens.core.rules.proposals import short_name
from blocklens.core.vips.block import Block
from blocklens.gui.layers.colours import colour_of, swatch
from blocklens.gui.models.scene import Scene

_GAP = 6


class HoverCard(QLabel):
    def __init__(self, overlay: QWidget) -> None:
        super().__init__(overlay, textFormat=Qt.TextFormat.RichText)
        self.setObjectName("card")
        self._overlay = overlay
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_beside(self, scene: Scene, block: Block, rect: QRectF) -> None:
        left, top, right, bottom = block.box
        element = escape(short_name(scene.result.page, block.element))
        size = f"{right - left:.0f} × {bottom - top:.0f}"
        layout = f" &nbsp;{size}<br>{block.name} · DoC {block.doc}" if scene.is_rendered else ""
        self.setText(f"<b>{element}</b>{layout}<br>{_verdict(scene, block)}")
        self.adjustSize()
        width, height, room = self.width(), self.height(), self._overlay.size()
        if rect.right() + _GAP + width <= room.width():
            x, y = rect.right() + _GAP, rect.top()
        elif rect.left() - _GAP - width >= 0:
            x, y = rect.left() - _GAP - width, rect.top()
        else:
            x, y = room.width() - width, rect.top() - _GAP - height if rect.top() > height else rect.bottom() + _GAP
        self.move(round(max(x, 0)), round(min(max(y, 0), room.height() - height)))
        self.show()


def _verdict(scene: Scene, block: Block) -> str:
    weights, leaves = scene.result.page.flow.lengths + 1, scene.tree.layout.leaves_among(block.nodes)
    parts = []
    for role in scene.result.fields:
        share = weights[np.intersect1d(leaves, scene.result.findings[role].nodes)].sum() / max(weights[leaves].sum(), 1)
        if share:
            amount = "" if share > 0.995 else f", {max(share, 0.01):.0%} of it"
            parts.append(f"{swatch(colour_of(role))} {scene.result.fields[role].title}{amount}")
    return " &nbsp;".join(parts) or "Left out"
