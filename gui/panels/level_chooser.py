"""The control that goes through the levels of the block tree, from VB1 and VB2 down to the leaves."""

from PySide6.QtWidgets import QLabel, QWidget

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, named, row


class LevelChooser(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.coarser = button("", "Larger blocks: one level up ([)", lambda: self.move_by(-1), flat=True, icon="back")
        self.finer = button(
            "", "Smaller blocks: one level down (])", lambda: self.move_by(1), flat=True, icon="forward"
        )
        self.label = named(QLabel(), "Level of blocks")
        self.label.setToolTip("The last level has the leaves. “Detail of blocks”, in Blocks, sets how small they are.")
        line = row(self.coarser, self.label, self.finer)
        line.setSpacing(0)
        self.setLayout(line)
        inspection.account_changed.connect(self._refresh)
        inspection.level_changed.connect(self._refresh)

    def move_by(self, levels: int) -> None:
        depth, deepest = self._depths()
        wanted = max(depth + levels, 1)
        # The last level stays the last on the next page, however deep that page is.
        self._inspection.show_depth(wanted if wanted < deepest else None)

    def _depths(self) -> tuple[int, int]:
        """Returns the depth on show, and that of the deepest leaf."""
        scene = self._inspection.scene
        if scene is None:
            return 1, 1
        deepest = max(1, *(block.depth for block in scene.tree.shown(scene.pdoc)))
        return min(scene.level.depth or deepest, deepest), deepest

    def _refresh(self) -> None:
        depth, deepest = self._depths()
        self.label.setText(f"level {depth} of {deepest}")
        self.coarser.setEnabled(depth > 1)
        self.finer.setEnabled(depth < deepest)
