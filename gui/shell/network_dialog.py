"""The dialog for the user agent and the timeout."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from blocklens.gui.models.loader import Loader

_Button = QDialogButtonBox.StandardButton


def ask_network_options(parent: QWidget, loader: Loader) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("User agent and timeout")
    dialog.setMinimumWidth(520)
    agent, timeout = QLineEdit(loader.options.user_agent), QDoubleSpinBox(suffix=" s", decimals=0)
    agent.setPlaceholderText("The browser’s own")
    timeout.setRange(1, 3600)
    timeout.setValue(loader.options.timeout)
    buttons, form = QDialogButtonBox(_Button.Ok | _Button.Cancel), QFormLayout(dialog)
    form.addRow("&User agent", agent)
    form.addRow("&Timeout", timeout)
    form.addRow(buttons)

    def apply() -> None:
        loader.options = replace(loader.options, timeout=timeout.value(), user_agent=agent.text().strip())
        dialog.accept()

    buttons.accepted.connect(apply)
    buttons.rejected.connect(dialog.reject)
    dialog.open()
