"""What auto-tune, training or the search for rules found, for the user to take or leave."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from blocklens.core.evaluation.fine_tuning import Trained
from blocklens.core.evaluation.rule_learning import LearntRules
from blocklens.core.evaluation.tuning import Tuned
from blocklens.core.pipeline.declared import DECLARED

_MOST_RULES = 12


def offer_tuned(parent: QWidget, tuned: Tuned, apply: Callable[[], None]) -> None:
    settings = (DECLARED[name] for name in tuned.changes if tuned.is_better)
    changes = [f"{one.title}: {one.show(tuned.present[one])} → {one.show(tuned.changes[one.name])}" for one in settings]
    text = [*tuned.sentences(), "\n".join(changes), *tuned.warnings[-3:]]
    _offer(parent, "Auto-tune", text, "Apply" if tuned.is_better else "", apply)


def offer_trained(parent: QWidget, trained: Trained, use: Callable[[], None]) -> None:
    _offer(parent, "Train auto", [*trained.sentences(), *trained.errors[:3]], "Save and use…", use)


def offer_learnt(parent: QWidget, learnt: LearntRules, apply: Callable[[], None]) -> None:
    rules = [str(rule) for rule in learnt.rules[:_MOST_RULES]]
    rules += [f"and {len(learnt.rules) - _MOST_RULES:,} more"] if len(learnt.rules) > _MOST_RULES else []
    text = [*learnt.sentences(), "\n".join(rules), *learnt.errors[:3]]
    _offer(parent, "Learn rules", text, "Add the rules" if learnt.rules else "", apply)


def _offer(parent: QWidget, title: str, paragraphs: list[str], action: str, act: Callable[[], None]) -> None:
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
