"""Labelling the page on show. Every change goes to disk first, and the window shows what is there."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from operator import attrgetter

from PySide6.QtCore import QObject, Signal

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import counted
from blocklens.core.fields import Field, Fields
from blocklens.core.inputs.loading import RENDER
from blocklens.core.page.alignment import Mark
from blocklens.core.page.snapshot import Box
from blocklens.core.workspace import editing, one_click
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Placed, Places
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node
from blocklens.gui.models.scene import Labelling, Mode, Scene
from blocklens.gui.workspace import label_warnings
from blocklens.gui.workspace.label_store import LabelStore
from blocklens.gui.workspace.picks import (
    Edit,
    Pick,
    Toggle,
    all_alike,
    neighbouring_paragraph,
    paragraphs_of,
    pick_for_field,
    pick_of,
)
from blocklens.gui.workspace.session import WorkspaceSession

# The next page is ready at once, so a key that is pressed twice would accept it unseen.
_GLANCE_SECONDS = 0.4
LABELLING: tuple[Mode, ...] = ("content", "blocks")
"""In these modes the user works on labels of their own."""


class Annotator(QObject):
    changed = Signal()
    mode_changed = Signal()

    def __init__(self, inspection: Inspection, session: WorkspaceSession) -> None:
        super().__init__(session)
        self._inspection, self._session = inspection, session
        self.mode: Mode = "inspect"
        self.labels = Labels()
        """These are the saved labels, with the engine's answer standing in where there are none yet."""
        self.warning = ""
        """This says why the last key has not finished the page. The same key again does."""
        self.places: Places | None = None
        self.may_stop_being_blind: Callable[[], bool] = lambda: True
        self._pick: Pick | None = None
        self._store = LabelStore(session)
        self._passed: set[Role] = set()
        """While the user labels from blank, these fields are no longer asked for."""
        self._finished_at = 0.0
        session.workspace_changed.connect(self._start_over)
        session.labeller_changed.connect(self._start_over)
        session.entries_changed.connect(self._follow_blindness)
        inspection.settings_changed.connect(self._leave_blocks_with_no_browser)
        for signal in (session.page_changed, session.entries_changed):
            signal.connect(self._refresh)
        inspection.result_changed.connect(lambda: self._refresh() if session.workspace else None)

    @property
    def fields(self) -> Fields:
        return self._inspection.settings.fields

    @property
    def is_ready(self) -> bool:
        return self.places is not None

    @property
    def takes_undo_keys(self) -> bool:
        """This holds while the next page is on its way too, when a mistaken Enter is noticed."""
        return self.mode != "inspect" and self._session.entry is not None

    @property
    def is_labelling(self) -> bool:
        return self.is_ready and self.mode != "inspect"

    @property
    def is_blind(self) -> bool:
        return self._inspection.is_blind

    @property
    def asked(self) -> Field | None:
        """While the user labels from blank, the next click is for this field."""
        is_asking = self.is_ready and self.is_blind and self.mode == "content" and self.labels.status == "draft"
        return one_click.next_field(self.labels, self.fields, self._passed) if is_asking else None

    @property
    def can_label_blocks(self) -> bool:
        return self._inspection.settings[RENDER]

    @property
    def has_pick(self) -> bool:
        return self._pick is not None

    @property
    def picked(self) -> list[Mark]:
        return (
            self.places.marks_of(self._pick.nodes, with_pictures=self.mode == "blocks")
            if self.places and self._pick
            else []
        )

    @property
    def has_selected_words(self) -> bool:
        return self._pick is not None and self._pick.words is not None

    @property
    def can_undo(self) -> bool:
        return self._store.can_undo

    @property
    def can_redo(self) -> bool:
        return self._store.can_redo

    def set_mode(self, mode: Mode) -> None:
        if mode in LABELLING or not self.is_blind or self.may_stop_being_blind():
            self._enter(mode)
        else:
            # The window may have changed its arrangement already, and has to go back.
            self._enter(self.mode)

    def click(self, node: int | None, extends: bool = False) -> None:
        """A paragraph goes into the body, or out of it. With `extends`, so does all between it and the pick."""
        scene, old = self._inspection.scene, self._pick
        if not (scene and scene.labelling and self.places and node is not None and self.mode != "settle"):
            self._pick = None
            self._refresh()
            return
        if (asked := self.asked) and not (extends and old):
            self._pick, marks = pick_for_field(scene, self.places, asked, node)
            self._pick.edit = Edit(self.labels, asked.name, self.fields)
            self._apply(self._pick.edit, marks)
            return
        nodes = scene.geometry.hidden_with(node) or paragraphs_of(scene.tree, [node])
        if self.mode == "blocks":
            nodes = next((one.nodes.tolist() for one in scene.labelling.placed.blocks if node in one.nodes), nodes)
        if extends and old:
            both = sorted({*nodes, *old.nodes})
            between = [one for one in scene.result.page.flow.texts if both[0] <= one <= both[-1]]
            self._resize_pick(replace(pick_of(scene, both if self.mode == "blocks" else between), edit=old.edit))
        else:
            self._toggle(pick_of(scene, nodes, [node]), node, is_one_click=True)

    def sweep(self, box: Box, first: int | None) -> None:
        """The paragraphs in a box leave the body if the drag began on body, and otherwise join it."""
        scene = self._inspection.scene
        if self.mode not in LABELLING or scene is None:
            return
        if nodes := scene.geometry.texts_in(box, with_pictures=scene.is_labelling_blocks):
            pick = pick_of(scene, paragraphs_of(scene.tree, nodes))
            self._toggle(pick, nodes[0] if first is None else first, is_one_click=False)

    def pass_field(self) -> None:
        """The page does not have the field that is asked for."""
        if asked := self.asked:
            self._passed.add(asked.name)
            self._refresh()

    def widen(self, step: int) -> None:
        if (pick := self._pick) and (places := self.places) and 0 <= pick.chosen + step < len(pick.choices):
            wider = replace(pick, chosen=pick.chosen + step, words=None)
            # Its end is mostly out of sight.
            text = places.page.flow.line(wider.nodes)
            self._inspection.status_message.emit(f"Picked {len(text):,} characters, up to “{text[-45:]}”")
            self._resize_pick(wider)

    def pick_all_alike(self) -> None:
        """What was done to the pick is done to every repeated item of its kind."""
        if (pick := self._pick) and (scene := self._inspection.scene):
            nodes, count = all_alike(scene.result.page, pick.nodes)
            self._inspection.status_message.emit(f"Picked {counted(count, 'item')} of this kind.")
            self._resize_pick(replace(pick_of(scene, nodes), edit=pick.edit))

    def pick_neighbour(self, step: int) -> None:
        """This picks without changing anything, for those who label by keys alone."""
        if self.is_ready and (scene := self._inspection.scene):
            page, near = scene.result.page, self._pick.nodes if self._pick else []
            if nodes := neighbouring_paragraph(page, near or scene.result.findings["title"].nodes.tolist(), step):
                self._pick = pick_of(scene, nodes)
                self._inspection.select(at_node(scene, nodes[0]), reveal=True)
                self._refresh()

    def select_words(self, marks: list[Mark] | None) -> None:
        """The next role is for these words of the pick alone. With None it is for the whole pick again."""
        if self._pick and self.places:
            self._pick.words = None if marks is None else editing.trimmed(self.places, marks)

    def give(self, role: Role | None) -> None:
        pick, places = self._pick, self.places
        if not (pick and places):
            return
        if pick.words is None:
            pick.edit = pick.edit or Edit(self.labels, role, self.fields)
            pick.edit.change = role
            self._apply(pick.edit, self.picked)
        elif pick.words:
            # Whatever is done to the pick after this builds on it.
            edit, pick.edit = pick.edit, None
            if edit is None or not edit.was_only_to_reach(places, pick.words, role):
                edit = Edit(self.labels, role, self.fields)
            edit.change = role
            self._apply(edit, list(pick.words))

    def merge(self) -> None:
        if self.places and self._pick and self._pick.words != ():
            self._edit(editing.merged(self.labels, self.places, self._pick.words or self.picked))

    def split(self) -> None:
        if self.places and self._pick and (scene := self._inspection.scene):
            self._edit(editing.split(self.labels, self.places, scene.tree, self.picked))

    def clear_body(self) -> None:
        self._edit(self.labels.with_field("body", ()))

    def take_answer(self) -> None:
        """Go back to the engine's answer, or when blind to blank. That then has to be accepted again."""
        self._passed = set()
        if self.mode == "blocks":
            self._edit(replace(self._saved, blocks=()), before=self._saved)
        else:
            # The engine has no answer for a field that the settings do not declare.
            others = {name: one for name, one in self._saved.fields.items() if name not in self.fields}
            kept = replace(self._saved, fields=others)
            if kept.fields and self.places and (scene := self._inspection.scene):
                kept = replace(editing.proposed(kept, self.places, scene.result), from_engine=not self.is_blind or None)
            self._edit(kept, before=self._saved)

    def type_in(self, name: Role, text: str) -> None:
        if self.is_ready and text.strip() != (self.labels.text(name) or ""):
            self._edit(self.labels.with_text(name, text.strip()), gesture=name)

    def set_note(self, note: str) -> None:
        self._edit(replace(self._saved, note=note), before=self._saved, gesture="note")

    def drop_lost(self) -> None:
        if self.places and self.mode == "blocks":
            self._edit(editing.without_lost_blocks(self.labels, self.places))
        elif self.places:
            self._edit(editing.without_lost(self.labels, self.places, self.fields))

    def accept(self, *, with_other: bool = False) -> None:
        """With `with_other`, the page stays until both its content and its blocks are accepted."""
        if self.mode == "blocks":
            status = "draft" if self.labels.status == "skipped" else self.labels.status
            self._finish(replace(self.labels, status=status, blocks_accepted=True), "", with_other)
        elif self.places and (scene := self._inspection.scene):
            answer = None if self.is_blind else editing.proposed(Labels(), self.places, scene.result)
            self._finish(
                replace(self.labels, status="accepted"), label_warnings.on_accepting(self.labels, answer), with_other
            )

    def approve(self, replaced: Sequence[Entry] = ()) -> None:
        """The result on show becomes the page's truth, and the page stays on show. The `replaced` pages retire."""
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry and self.places) or scene.is_blind:
            return
        # Other people's labels are overruled, and not replaced.
        is_settlement = entry.is_labelled_by_others
        labels = editing.proposed(entry.agreed if is_settlement else entry.labels, self.places, scene.result)
        labels = replace(labels, status="accepted", from_engine=True)
        warning = label_warnings.on_approving(entry, labels)
        if warning and warning != self.warning:
            self.warning = warning
            self._inspection.status_message.emit(warning)
        elif self.settle(labels) if is_settlement else self._save(labels, None):
            self._store.retire_with_last_step(replaced)
            self._inspection.status_message.emit("Approved. You will be warned if a change makes this page worse.")
            self._session.save_settings_for_approval()

    def settle(self, labels: Labels) -> bool:
        """Make these the truth of the page on show. Return whether that was saved."""
        entry, self.warning = self._session.entry, ""
        if entry is None:
            return False
        is_saved = self._store.save(entry, entry.settlement(labels, self._session.labeller), is_settlement=True)
        self._refresh()
        return is_saved

    def mark_no_content(self) -> None:
        self._finish(
            replace(self._saved, status="accepted", fields={"body": ()}), label_warnings.on_emptying(self._saved)
        )

    def skip(self) -> None:
        self._finish(replace(self._saved, status="skipped"), label_warnings.on_skipping(self._saved))

    def undo(self) -> None:
        self._pick, self.warning = None, ""
        self._store.undo()
        self._refresh()

    def redo(self) -> None:
        self._pick, self.warning = None, ""
        self._store.redo()
        self._refresh()

    @property
    def _saved(self) -> Labels:
        return self._session.entry.labels if self._session.entry else Labels()

    def _toggle(self, pick: Pick, first: int, *, is_one_click: bool) -> None:
        scene = self._inspection.scene
        if not (scene and scene.labelling):
            return
        self._pick = pick
        if self.mode == "content":
            is_body = first in scene.labelling.placed.fields.get("body", Placed()).nodes
            toggle = Toggle.OUT_OF_BODY if is_body else Toggle.INTO_BODY
            pick.edit = Edit(self.labels, self.asked.name if self.asked else toggle, self.fields, is_one_click)
            self._apply(pick.edit, self.picked)
        else:
            self._refresh()

    def _resize_pick(self, pick: Pick) -> None:
        self._pick = pick
        if pick.edit:
            pick.edit.is_one_click = False
            self._apply(pick.edit, self.picked)
        else:
            self._refresh()

    def _apply(self, edit: Edit, marks: list[Mark]) -> None:
        if self.places:
            self._save_edit(edit.before, edit.applied(self.places, marks), edit)

    def _edit(self, labels: Labels, *, before: Labels | None = None, gesture: Hashable = None) -> None:
        """Make a change that ends the pick."""
        self._pick = None
        self._save_edit(before or self.labels, labels, gesture)

    def _save_edit(self, before: Labels, after: Labels, gesture: Hashable) -> None:
        """A change to accepted labels makes them a draft, so that a stray click never alters the truth."""
        old, new = self._saved, editing.as_draft(before, after)
        is_withdrawn = old.status == "accepted" != new.status or (old.blocks_accepted and not new.blocks_accepted)
        if self._save(new, gesture) and is_withdrawn:
            self._inspection.status_message.emit("The page is a draft again. Accept it, or undo the change.")

    def _finish(self, labels: Labels, warning: str, with_other: bool = False) -> None:
        is_seen = time.monotonic() - self._finished_at >= _GLANCE_SECONDS
        if is_seen and self.is_ready:
            self._pick = None
            if warning and warning != self.warning:
                self.warning = warning
                self._inspection.status_message.emit(warning)
                self._refresh()
            elif with_other:
                self._save_and_show_other(labels)
            else:
                self._save_and_go_on(labels)
        self._finished_at = time.monotonic()

    def _save_and_show_other(self, labels: Labels) -> None:
        if self._save(labels, None):
            self._enter("blocks" if not labels.blocks_accepted else "content")
            if labels.blocks_accepted and labels.status == "accepted":
                self._session.show_next_to_label(lambda entry: entry.needs_labels or entry.needs_blocks)

    def _save_and_go_on(self, labels: Labels) -> None:
        entry, is_change = self._session.entry, labels != self._saved
        waits = attrgetter("needs_blocks" if self.mode == "blocks" else "needs_labels")
        if entry and self._save(labels, None) and self._session.show_next_to_label(waits) and not is_change:
            # Undo comes back here all the same, and not to some earlier change.
            self._store.mark_step(entry)

    def _save(self, labels: Labels, gesture: Hashable) -> bool:
        entry, is_saved = self._session.entry, self.is_ready
        if entry and is_saved and labels != entry.labels:
            self.warning = ""
            is_saved = self._store.save(
                entry, editing.with_origin(labels, entry.labels, is_blind=self.is_blind), gesture
            )
            self._pick = self._pick if is_saved else None
        self._refresh()
        return is_saved

    def _leave_blocks_with_no_browser(self) -> None:
        if self.mode == "blocks" and not self.can_label_blocks:
            self.set_mode("content")

    def _start_over(self) -> None:
        self._store, self.places = LabelStore(self._session), None
        self._enter("content" if self._session.has_work else "inspect")

    def _enter(self, mode: Mode) -> None:
        self.mode, self._pick, self.warning = mode, None, ""
        self._follow_blindness()
        self._refresh()
        self.mode_changed.emit()

    def _follow_blindness(self) -> None:
        self._inspection.set_blind(self._session.is_blind and self.mode in LABELLING)

    def _refresh(self) -> None:
        if self._store.is_writing:
            return
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry) or not self._session.is_on_show(scene.result.source):
            self.places, self._pick, self.labels, self.warning = None, None, Labels(), ""
            self._inspection.show_labelling(None)
            self.changed.emit()
            return
        if self.places is None or self.places.page is not scene.result.page:
            self.places, self._pick = Places(scene.result.page), None
            self._passed = set(self.fields) if entry.labels.text("body") else set()
        if self._store.take_in(entry):
            self._pick, self.warning = None, ""
        self.labels = self._labels_to_show(entry, self.places, scene)
        if self.mode != "settle":
            picked, asked = Placed(tuple(self.picked)).nodes, self.asked.noun if self.asked else ""
            self._inspection.show_labelling(Labelling(self.mode, self.places.place(self.labels), picked, asked=asked))
        self.changed.emit()

    def _labels_to_show(self, entry: Entry, places: Places, scene: Scene) -> Labels:
        labels = entry.labels
        if self.mode not in LABELLING:
            return replace(entry.agreed, note=labels.note)
        if self.mode == "content" and not labels.fields and not entry.problem:
            # A blind scene's result is empty, so this gives blank fields.
            return editing.proposed(labels, places, scene.result)
        if self.mode == "blocks" and not labels.blocks and not entry.problem and not scene.is_blind:
            return editing.proposed_blocks(labels, places, scene.tree, scene.pdoc)
        return labels
