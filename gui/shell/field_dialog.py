"""The dialog that names a new field of the user's."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from blocklens.core.base.errors import SettingsError
from blocklens.core.fields import Fields
from blocklens.core.fields.users import TYPES, checked_name
from blocklens.gui.widgets.parts import plain_label

_Button = QDialogButtonBox.StandardButton


class FieldDialog(QDialog):
    def __init__(
        self, parent: QWidget | None, taken: Fields, type_name: str, start: Callable[[str, str], None]
    ) -> None:
        """`start` gets the new field's name and type."""
        super().__init__(parent)
        self._taken, self._start = taken, start
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("New field")
        self.setMinimumWidth(360)
        self.name, self.type = QLineEdit(placeholderText="such as price, or next page"), QComboBox()
        self.type.addItems([name.capitalize() for name in TYPES])
        self.type.setCurrentText(type_name.capitalize())
        self.problem, buttons = plain_label(), QDialogButtonBox(_Button.Ok | _Button.Cancel)
        self.problem.hide()
        form = QFormLayout(self)
        form.addRow("&Name", self.name)
        form.addRow("&Type", self.type)
        form.addRow(self.problem)
        form.addRow(buttons)
        buttons.accepted.connect(self._finish)
        buttons.rejected.connect(self.reject)

    def _finish(self) -> None:
        try:
            if (name := checked_name(self.name.text())) in self._taken:
                raise SettingsError(f"You have a field named {name} already.")
        except SettingsError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.accept()
        self._start(name, self.type.currentText().lower())
