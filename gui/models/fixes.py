"""The fixes for the verdicts on show. Finding them runs the engine many times, so they follow the verdicts."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from blocklens.core.base.trace import Role
from blocklens.core.explain.fixes import Fix, find_fixes
from blocklens.core.explain.why import Explanation
from blocklens.gui.models.inspection import Inspection


class Fixes(QObject):
    changed = Signal()

    def __init__(self, inspection: Inspection, parent: QObject) -> None:
        super().__init__(parent)
        self._inspection = inspection
        self._explanation: Explanation | None = None
        self._wanted: list[Role] = []
        self.found: dict[Role, list[Fix]] = {}
        """A field is missing here until its search has ended."""

    def want(self, roles: list[Role]) -> None:
        """The fields are searched one after another, for the inspection's present explanation."""
        if self._explanation is not self._inspection.explanation:
            self._explanation, self.found = self._inspection.explanation, {}
        self._wanted = roles
        self._ask_next()

    def _ask_next(self) -> None:
        inspection, explanation = self._inspection, self._explanation
        role = next((one for one in self._wanted if one not in self.found), None)
        if role is None or explanation is None or self._is_stale(explanation):
            return
        answer = next(one for one in explanation.answers if one.role == role)
        is_stale = partial(self._is_stale, explanation)
        inspection.ask(
            "fixes",
            lambda engine: find_fixes(engine, explanation.result, answer, explanation.node, is_stale),
            partial(self._take, explanation, role),
        )

    def _is_stale(self, explanation: Explanation) -> bool:
        inspection = self._inspection
        return inspection.explanation is not explanation or inspection.settings != explanation.result.settings

    def _take(self, explanation: Explanation, role: Role, fixes: list[Fix]) -> None:
        if not self._is_stale(explanation):
            self.found[role] = fixes
            self.changed.emit()
            self._ask_next()
