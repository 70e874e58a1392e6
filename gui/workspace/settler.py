"""Settling the page on show: going through the annotators' differences, and picking a side at each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from blocklens.core.base.nodes import no_nodes
from blocklens.core.base.wording import counted
from blocklens.core.workspace.differences import Difference, Differences
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import PlacedLabels
from blocklens.gui.models.history import History
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Contested, Labelling
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.session import WorkspaceSession

MOST_SIDES = 9


@dataclass(frozen=True)
class _Picks:
    sides: dict[Difference, int | None]
    """This has every difference in the page's order, with None until a side is picked."""
    at: int = 0


@dataclass(frozen=True)
class _Work:
    """These are the picks on one page, and the labels that they choose between."""

    labels: list[Labels]
    start: _Picks
    picks: History[_Picks]

    @property
    def is_unsaved(self) -> bool:
        sides = self.picks.current.sides
        return sides != self.start.sides and any(side is not None for side in sides.values())


class Settler(QObject):
    changed = Signal()

    def __init__(self, inspection: Inspection, session: WorkspaceSession, annotator: Annotator) -> None:
        super().__init__(session)
        self._inspection, self._session, self._annotator = inspection, session, annotator
        self.differences: Differences | None = None
        self._shown: tuple[object, ...] = ()
        self._picks = History(_Picks({}))
        self._unfinished: dict[Path, _Work] = {}
        """Picks are kept while the user looks at another page, unless the page's labels change."""
        annotator.changed.connect(self._refresh)
        annotator.mode_changed.connect(self._start)

    @property
    def picks(self) -> dict[Difference, int | None]:
        return self._picks.current.sides

    @property
    def at(self) -> int:
        return self._picks.current.at

    @property
    def current(self) -> Difference | None:
        return list(self.picks)[self.at] if self.differences and self.picks else None

    @property
    def can_undo(self) -> bool:
        return self._picks.can_undo

    @property
    def can_redo(self) -> bool:
        return self._picks.can_redo

    @property
    def pages_with_unsaved_picks(self) -> list[str]:
        kept = ((one.id, self._unfinished.get(one.path)) for one in self._session.entries.values())
        return [name for name, work in kept if work and work.is_unsaved]

    def has_side(self, side: int) -> bool:
        return bool(self.differences and self.current and side in self.differences.versions(self.current))

    def name_of(self, side: int) -> str:
        assert self.differences is not None
        labels = self.differences.sides[side]
        return f"as settled by {labels.annotator}" if labels.settles else labels.annotator

    def pick_side(self, side: int) -> None:
        """The next difference that has no pick comes up."""
        if self.current and self.has_side(side):
            sides = {**self.picks, self.current: side}
            waiting = [number for number, one in enumerate(sides.values()) if one is None]
            self._picks.record(_Picks(sides, min(waiting, key=lambda one: (one < self.at, one), default=self.at)))
            self._show(reveal=True)

    def split(self) -> None:
        """Each paragraph of the difference gets a pick of its own."""
        if (current := self.current) and len(current.paragraphs) > 1:
            parts = [(replace(current, paragraphs=(one,)), self.picks[current]) for one in current.paragraphs]
            pairs = list(self.picks.items())
            self._picks.record(_Picks(dict([*pairs[: self.at], *parts, *pairs[self.at + 1 :]]), self.at))
            self._show(reveal=True)

    def step(self, step: int) -> None:
        if self.current:
            self._go_to((self.at + step) % len(self.picks), reveal=True)

    def click(self, node: int | None) -> None:
        for number, difference in enumerate(self.picks):
            if node in self._nodes(difference):
                self._go_to(number, reveal=False)
                return

    def undo(self) -> None:
        self._picks.undo()
        self._show(reveal=True)

    def redo(self) -> None:
        self._picks.redo()
        self._show(reveal=True)

    def accept(self) -> None:
        entry, picks = self._session.entry, {one: side for one, side in self.picks.items() if side is not None}
        if not (entry and self.differences):
            return
        if waiting := len(self.picks) - len(picks):
            self._inspection.status_message.emit(f"Pick a side first, at {counted(waiting, 'more difference')}.")
            self._go_to(list(self.picks.values()).index(None), reveal=True)
        elif not picks or self._save(entry, self.differences.labels(picks)):
            self._session.show_next_in_dispute()

    def _save(self, entry: Entry, labels: Labels) -> bool:
        # Saving changes the page's labels, and that must not be taken for a loss of these picks.
        work = self._unfinished.pop(entry.path)
        is_saved = self._annotator.settle(labels)
        self._unfinished.setdefault(entry.path, work)
        return is_saved

    def _start(self) -> None:
        entry = self._session.entry
        if self._annotator.mode == "settle":
            self._session.list_by_agreement()
            if not (entry and entry.disputed):
                self._session.show_next_in_dispute()

    def _go_to(self, number: int, *, reveal: bool) -> None:
        self._picks.current = replace(self._picks.current, at=number)
        self._show(reveal=reveal)

    def _nodes(self, difference: Difference) -> list[int]:
        versions = self.differences.versions(difference).values() if self.differences else ()
        return sorted({node for one in versions for node in one.nodes})

    def _refresh(self) -> None:
        entry, places = self._session.entry, self._annotator.places
        if not (entry and places and self._annotator.mode == "settle"):
            self.differences, self._shown, self._picks = None, (), History(_Picks({}))
            self.changed.emit()
            return
        is_new = self._shown != (entry, places)
        if is_new:
            self.differences, self._shown = Differences(entry, places), (entry, places)
            self._picks = self._work_on(entry, self.differences).picks
        self._show(reveal=is_new)

    def _work_on(self, entry: Entry, differences: Differences) -> _Work:
        labels, kept = [*entry.annotated, *entry.settlements], self._unfinished.get(entry.path)
        start = _Picks({**dict.fromkeys(differences.found), **differences.settled_picks()})
        if kept and kept.labels == labels and kept.start == start:
            return kept
        if kept and kept.is_unsaved:
            self._inspection.failed.emit("This page’s labels have changed since you picked sides. Pick them again.")
        self._unfinished[entry.path] = _Work(labels, start, History(start))
        return self._unfinished[entry.path]

    def _show(self, *, reveal: bool) -> None:
        nodes = np.array(self._nodes(self.current), dtype=np.intp) if self.current else no_nodes()
        contested = tuple(one for difference in self.picks for one in self._contested(difference))
        self._inspection.show_labelling(Labelling("settle", PlacedLabels({}, ()), nodes, contested=contested))
        if reveal and len(nodes) and (scene := self._inspection.scene):
            self._inspection.box_wanted.emit(scene.geometry.paragraph_around(int(nodes[0])))
        self.changed.emit()

    def _contested(self, difference: Difference) -> Iterator[Contested]:
        """Sides that have the same texts share one frame."""
        assert self.differences is not None
        holders: dict[tuple[int, ...], list[int]] = {}
        for side, version in self.differences.versions(difference).items():
            holders.setdefault(version.nodes, []).append(side)
        picked = self.picks[difference]
        for nodes, sides in holders.items():
            names = ", ".join(f"{side + 1} {self.name_of(side)[:24]}" for side in sides)
            is_taken = None if picked is None else picked in sides
            yield Contested(difference.field, np.array(nodes, dtype=np.intp), names, is_taken)
