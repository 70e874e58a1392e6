"""The part of the Labels panel for settling: the present difference, with a button for each side."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from blocklens.core.base.wording import counted, quoted
from blocklens.core.fields import noun_of
from blocklens.core.workspace.consensus import BLOCKS
from blocklens.core.workspace.differences import Difference, Version
from blocklens.gui.widgets.parts import column, plain_label
from blocklens.gui.workspace.key_button import KeyButton
from blocklens.gui.workspace.settler import Settler


class SettleBox(QWidget):
    def __init__(self, settler: Settler, actions: Sequence[QAction]) -> None:
        """`actions` pick the first side, the second and so on."""
        super().__init__()
        self._settler = settler
        self.heading = plain_label(bold=True)
        self.sides = [(KeyButton(one, "", key=str(side)), plain_label()) for side, one in enumerate(actions, 1)]
        column(self, self.heading, *(part for pair in self.sides for part in pair), margin=0).setSpacing(3)
        settler.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        settler, current = self._settler, self._settler.current
        versions = settler.differences.versions(current) if settler.differences and current else {}
        self.heading.setText(self._heading(current) if current else "")
        for side, (button, text) in enumerate(self.sides):
            button.setVisible(side in versions)
            text.setVisible(side in versions)
            if current and side in versions:
                tick = "✓ " if settler.picks[current] == side else ""
                button.defaultAction().setIconText(tick + settler.name_of(side)[:40].replace("&", "&&"))
                text.setText(_described(current, versions[side]))
            else:
                button.defaultAction().setIconText("")
                text.clear()

    def _heading(self, current: Difference) -> str:
        picks = self._settler.picks
        noun = "blocks" if current.field == BLOCKS else noun_of(current.field)
        size = f", {counted(len(current.paragraphs), 'paragraph')}" if current.paragraphs[1:] else ""
        done = "" if None in picks.values() else " Every difference is decided. Press Enter to settle the page."
        return f"Difference {self._settler.at + 1} of {len(picks)}: the {noun}{size}.{done}"


def _described(difference: Difference, version: Version) -> str:
    if version.text:
        return quoted(version.text.replace("\n", " / "), 140)
    return "Leaves it out." if difference.paragraphs else "Has none."
