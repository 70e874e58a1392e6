"""The search box: by text, or by a block's name."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node, search
from blocklens.gui.models.scene import Selection
from blocklens.gui.widgets.icons import set_icon
from blocklens.gui.widgets.parts import named, row


class Search(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self._at = 0
        self.field = named(QLineEdit(placeholderText="Find text or VB2_1", clearButtonEnabled=True), "Find")
        set_icon(self.field.addAction(QIcon(), QLineEdit.ActionPosition.LeadingPosition), "search")
        self.count = named(QLabel(), "Matches")
        self.setLayout(row(self.field, self.count))
        self.setFocusProxy(self.field)
        self.field.textEdited.connect(lambda: self.advance(0))
        self.field.returnPressed.connect(
            lambda: self.advance(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        )
        inspection.result_changed.connect(self._forget_count)

    def _forget_count(self) -> None:
        if self._inspection.scene is None:
            self.count.clear()

    def advance(self, steps: int) -> None:
        """A step of 0 starts again from the first match."""
        scene, query = self._inspection.scene, self.field.text()
        found = search(scene, query) if scene else []
        if scene is None or found == []:
            self.count.setText("none" if query.strip() else "")
        elif isinstance(found, list):
            self._at = (self._at + steps) % len(found) if steps else 0
            self.count.setText(f"{self._at + 1}/{len(found)}")
            self._inspection.select(at_node(scene, found[self._at]), reveal=True)
        else:
            self.count.setText("1/1")
            self._inspection.select(Selection(found), reveal=True)
