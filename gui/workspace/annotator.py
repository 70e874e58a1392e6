"""Labelling the page on show. Every change goes to disk first, and the window shows what is there."""

import time
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from blocklens.core.page.alignment import Mark
from blocklens.core.page.snapshot import Box
from blocklens.core.workspace import editing
from blocklens.core.workspace.labels import FIELDS, Field, Labels
from blocklens.core.workspace.places import Placed, Places
from blocklens.gui.models.history import History
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Labelling, Mode
from blocklens.gui.workspace import picks
from blocklens.gui.workspace.session import TO_LABEL, WorkspaceSession

# The next page is ready at once, so a key that is pressed twice would accept it unseen.
_GLANCE_SECONDS = 0.4


@dataclass
class _Pick:
    """Widening a pick or giving it another role starts again from `before`, and is undone as one change."""

    before: Labels
    rungs: list[list[int]]
    rung: int
    role: Field | None
    part: tuple[Mark, ...] = ()
    """Some of its characters, which then stand for it."""
    gesture: object = field(default_factory=object)


class Annotator(QObject):
    changed = Signal()

    def __init__(self, inspection: Inspection, session: WorkspaceSession) -> None:
        super().__init__(session)
        self._inspection, self._session = inspection, session
        self.mode: Mode = "inspect"
        self.labels = Labels()
        """As saved, with the engine's answer standing in for what is being labelled and has none yet."""
        self._places: Places | None = None
        self._pick: _Pick | None = None
        self._histories: dict[str, History[Labels]] = {}
        self._saving: Labels | None = None
        self._finished_at = 0.0
        session.workspace_changed.connect(self._start_over)
        for signal in (session.page_changed, session.entries_changed, inspection.result_changed):
            signal.connect(self._refresh)

    @property
    def is_ready(self) -> bool:
        return self._places is not None

    @property
    def marks(self) -> list[Mark]:
        """Of the pick, whole."""
        return self._places.whole(self._pick.rungs[self._pick.rung]) if self._places and self._pick else []

    def set_mode(self, mode: Mode) -> None:
        self.mode, self._pick = mode, None
        self._refresh()

    def click(self, node: int | None, extends: bool = False) -> None:
        """A paragraph goes into the body, or out of it. With `extends`, so does all between it and the pick."""
        scene, old = self._inspection.scene, self._pick
        if not (scene and scene.labelling and node is not None):
            self._pick = None
            self._refresh()
            return
        nodes = picks.paragraphs_of(scene.tree, [node])
        if self.mode == "blocks":
            nodes = next((one.nodes.tolist() for one in scene.labelling.placed.blocks if node in one.nodes), nodes)
        if extends and old:
            both = sorted({*nodes, *old.rungs[old.rung]})
            between = [one for one in scene.result.page.flow.texts if both[0] <= one <= both[-1]]
            old.rungs, old.rung = picks.ladder(scene.tree, both if self.mode == "blocks" else between, None)
            self._apply()
        else:
            self._begin(nodes, node, node)

    def sweep(self, box: Box, first: int | None) -> None:
        """The paragraphs in a box. They leave the body where the drag began on body, and otherwise join it."""
        if (scene := self._inspection.scene) and (nodes := scene.geometry.texts_in(box)):
            self._begin(picks.paragraphs_of(scene.tree, nodes), None, nodes[0] if first is None else first)

    def widen(self, step: int) -> None:
        if self._pick and 0 <= self._pick.rung + step < len(self._pick.rungs):
            self._pick.rung += step
            nodes = self._pick.rungs[self._pick.rung]
            self._apply()
            if self._places:
                # Its end is mostly out of sight.
                text = self._places.page.flow.line(nodes)
                self._inspection.status_message.emit(f"Picked {len(text):,} characters, up to “{text[-45:]}”")

    def pick_part(self, marks: list[Mark]) -> None:
        """It takes effect with the next role that is given."""
        if self._pick and self._places:
            self._pick.part = editing.trimmed(self._places, marks)

    def give(self, role: Field | None) -> None:
        if self._pick:
            self._pick.role = role
            self._apply(self._pick.part)

    def merge(self) -> None:
        if self._places and self._pick:
            self._change(editing.merged(self.labels, self._places, self._pick.part or self.marks))

    def split(self) -> None:
        if self._places and self._pick and (scene := self._inspection.scene):
            self._change(editing.split(self.labels, self._places, scene.tree, self.marks))

    def accept(self) -> None:
        blocks = self.mode == "blocks"
        self._finish(replace(self.labels, blocks_accepted=True) if blocks else replace(self.labels, status="accepted"))

    def mark_no_content(self) -> None:
        self._finish(replace(self.labels, status="accepted", fields={"body": ()}))

    def skip(self) -> None:
        if entry := self._session.entry:
            self._finish(replace(entry.labels, status="skipped"))

    def clear(self) -> None:
        """For labelling from scratch."""
        self._change(replace(self.labels, status="draft", fields=dict.fromkeys(FIELDS, ())))

    def take_answer(self) -> None:
        """Back to the engine's answer, which then has to be accepted again."""
        if entry := self._session.entry:
            blocks = self.mode == "blocks"
            self._change(
                replace(entry.labels, blocks=()) if blocks else replace(entry.labels, status="draft", fields={})
            )

    def type_in(self, name: Field, text: str) -> None:
        if self.is_ready and text.strip() != (self.labels.text(name) or ""):
            self._change(self.labels.with_text(name, text.strip()))

    def set_note(self, note: str) -> None:
        if (entry := self._session.entry) and note != entry.labels.note:
            self._pick = None
            self._save(replace(entry.labels, note=note), (entry.id, "note"))

    def drop_lost(self) -> None:
        if self._places:
            self._change(editing.without_lost(self.labels, self._places))

    def can_travel(self, steps: int) -> bool:
        return (history := self._history()) is not None and history.can_move(steps)

    def travel(self, steps: int) -> None:
        """Undo with -1, redo with 1."""
        if (history := self._history()) and history.can_move(steps):
            self._pick = None
            history.move(steps)
            if not self._session.save(history.current):
                history.move(-steps)
            self._refresh()

    def _begin(self, nodes: list[int], clicked: int | None, first: int) -> None:
        scene = self._inspection.scene
        if scene and scene.labelling:
            is_body = first in scene.labelling.placed.fields.get("body", Placed()).nodes
            self._pick = _Pick(self.labels, *picks.ladder(scene.tree, nodes, clicked), None if is_body else "body")
            self._apply()

    def _apply(self, part: tuple[Mark, ...] = ()) -> None:
        if (pick := self._pick) and self._places:
            pick.part = part
            if self.mode == "content":
                self._save(editing.assigned(pick.before, self._places, part or self.marks, pick.role), pick.gesture)
        self._refresh()

    def _finish(self, labels: Labels) -> None:
        is_seen = time.monotonic() - self._finished_at >= _GLANCE_SECONDS
        if is_seen and self.is_ready and self._change(labels):
            self._session.go_on()
        self._finished_at = time.monotonic()

    def _change(self, labels: Labels) -> bool:
        self._pick = None
        saved = self._save(labels, None)
        self._refresh()
        return saved

    def _save(self, labels: Labels, gesture: object) -> bool:
        history = self._history()
        if history is None or labels == history.current:
            return history is not None
        self._saving = labels
        if not self._session.save(labels):
            self._pick = None
            return False
        history.record(labels, gesture)
        self.changed.emit()
        return True

    def _history(self) -> History[Labels] | None:
        entry = self._session.entry
        return self._histories.setdefault(entry.id, History(entry.labels)) if entry else None

    def _start_over(self) -> None:
        self._histories = {}
        has_work = any(entry.status in TO_LABEL for entry in self._session.entries.values())
        self.set_mode("content" if self._session.workspace and (has_work or not self._session.entries) else "inspect")

    def _refresh(self) -> None:
        scene, entry, history = self._inspection.scene, self._session.entry, self._history()
        if not (scene and entry and history) or scene.result.source != str(entry.path):
            self._places, self._pick, self.labels = None, None, Labels()
            self._inspection.show_labelling(None)
            self.changed.emit()
            return
        if self._places is None or self._places.page is not scene.result.page:
            self._places, self._pick = Places(scene.result.page), None
        if entry.labels not in (history.current, self._saving):
            # Another window has changed them.
            self._pick = None
            history.record(entry.labels)
        self._saving = None
        labels = entry.labels
        if self.mode == "content" and not labels.fields and not entry.problem:
            labels = editing.proposed(labels, self._places, scene.result)
        elif self.mode == "blocks" and not labels.blocks and not entry.problem:
            labels = editing.proposed_blocks(labels, self._places, scene.tree, scene.pdoc)
        self.labels = labels
        self._inspection.show_labelling(
            Labelling(self.mode, self._places.place(labels), Placed(tuple(self.marks)).nodes)
        )
        self.changed.emit()
