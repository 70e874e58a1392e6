"""What auto-tune or training found, for the user to take or leave."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from blocklens.core.evaluation.fine_tuning import Trained
from blocklens.core.evaluation.tuning import Tuned
from blocklens.core.pipeline.declared import DECLARED


def review_tuned(parent: QWidget, tuned: Tuned, apply: Callable[[], None]) -> None:
    settings = (DECLARED[name] for name in tuned.changes if tuned.is_better)
    changes = [f"{one.name}: {one.show(tuned.present[one])} → {one.show(tuned.changes[one.name])}" for one in settings]
    text = [*tuned.sentences(), "\n".join(changes), *tuned.warnings[-3:]]
    _review(parent, "Auto-tune", text, "Apply" if tuned.is_better else "", apply)


def review_trained(parent: QWidget, trained: Trained, use: Callable[[], None]) -> None:
    _review(parent, "Train auto", [*trained.sentences(), *trained.errors[:3]], "Save and use…", use)


def _review(parent: QWidget, title: str, paragraphs: list[str], action: str, act: Callable[[], None]) -> None:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText("\n\n".join(filter(None, paragraphs)))
    leave = box.addButton("Leave as it is" if action else "Close", QMessageBox.ButtonRole.RejectRole)
    # It may come up in the middle of labelling, where Enter is pressed often.
    box.setDefaultButton(leave)
    if action:
        box.addButton(action, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: act())
    box.open()
