"""The labels of the page on show. Every change goes to disk first, and the window shows what is there.

`Picking` edits them by pointing, and `Finishing` accepts them.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from blocklens.core.base.trace import Role
from blocklens.core.fields import Field, Fields
from blocklens.core.inputs.loading import RENDER
from blocklens.core.page.alignment import Mark
from blocklens.core.workspace import editing, one_click
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Placed, Places
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Labelling, Mode, Scene
from blocklens.gui.workspace.label_store import LabelStore
from blocklens.gui.workspace.picks import (
    Pick,
)
from blocklens.gui.workspace.session import WorkspaceSession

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
        self.pick: Pick | None = None
        self.store = LabelStore(session)
        self._had_browser = self.can_label_blocks
        self._passed: set[Role] = set()
        """While the user labels from blank, these fields are no longer asked for."""
        session.workspace_changed.connect(self._start_over)
        session.labeller_changed.connect(self._start_over)
        session.entries_changed.connect(self._follow_blindness)
        inspection.settings_changed.connect(self._follow_browser)
        for signal in (session.page_changed, session.entries_changed):
            signal.connect(self.refresh)
        inspection.result_changed.connect(lambda: self.refresh() if session.workspace else None)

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
        return self.pick is not None

    @property
    def picked(self) -> list[Mark]:
        return (
            self.places.marks_of(self.pick.nodes, with_pictures=self.mode == "blocks")
            if self.places and self.pick
            else []
        )

    @property
    def has_selected_words(self) -> bool:
        return self.pick is not None and self.pick.words is not None

    @property
    def can_undo(self) -> bool:
        return self.store.can_undo

    @property
    def can_redo(self) -> bool:
        return self.store.can_redo

    def set_mode(self, mode: Mode) -> None:
        if mode in LABELLING or not self.is_blind or self.may_stop_being_blind():
            self.enter(mode)
        else:
            # The window may have changed its arrangement already, and has to go back.
            self.enter(self.mode)

    def pass_field(self) -> None:
        """The page does not have the field that is asked for."""
        if asked := self.asked:
            self._passed.add(asked.name)
            self.refresh()

    def select_words(self, marks: list[Mark] | None) -> None:
        """The next role is for these words of the pick alone. With None it is for the whole pick again."""
        if self.pick and self.places:
            self.pick.words = None if marks is None else editing.trimmed(self.places, marks)

    def clear_body(self) -> None:
        self.edit(self.labels.with_field("body", ()))

    def take_answer(self) -> None:
        """Go back to the engine's answer, or when blind to blank. That then has to be accepted again."""
        self._passed = set()
        if self.mode == "blocks":
            self.edit(replace(self.saved, blocks=()), before=self.saved)
        else:
            # The engine has no answer for a field that the settings do not declare.
            others = {name: one for name, one in self.saved.fields.items() if name not in self.fields}
            kept = replace(self.saved, fields=others)
            if kept.fields and self.places and (scene := self._inspection.scene):
                kept = replace(editing.proposed(kept, self.places, scene.result), from_engine=not self.is_blind or None)
            self.edit(kept, before=self.saved)

    def type_in(self, name: Role, text: str) -> None:
        if self.is_ready and text.strip() != (self.labels.text(name) or ""):
            self.edit(self.labels.with_text(name, text.strip()), gesture=name)

    def set_note(self, note: str) -> None:
        self.edit(replace(self.saved, note=note), before=self.saved, gesture="note")

    def drop_lost(self) -> None:
        if self.places and self.mode == "blocks":
            self.edit(editing.without_lost_blocks(self.labels, self.places))
        elif self.places:
            self.edit(editing.without_lost(self.labels, self.places, self.fields))

    def settle(self, labels: Labels) -> bool:
        """Make these the truth of the page on show. Return whether that was saved."""
        entry, self.warning = self._session.entry, ""
        if entry is None:
            return False
        is_saved = self.store.save(entry, entry.settlement(labels, self._session.labeller), is_settlement=True)
        self.refresh()
        return is_saved

    def undo(self) -> None:
        self.pick, self.warning = None, ""
        self.store.undo()
        self.refresh()

    def redo(self) -> None:
        self.pick, self.warning = None, ""
        self.store.redo()
        self.refresh()

    @property
    def saved(self) -> Labels:
        return self._session.entry.labels if self._session.entry else Labels()

    def edit(self, labels: Labels, *, before: Labels | None = None, gesture: Hashable = None) -> None:
        """Make a change that ends the pick."""
        self.pick = None
        self.save_edit(before or self.labels, labels, gesture)

    def save_edit(self, before: Labels, after: Labels, gesture: Hashable) -> None:
        """A change to accepted labels makes them a draft, so that a stray click never alters the truth."""
        old, new = self.saved, editing.as_draft(before, after)
        is_withdrawn = old.status == "accepted" != new.status or (old.blocks_accepted and not new.blocks_accepted)
        if self.save(new, gesture) and is_withdrawn:
            self._inspection.status_message.emit("The page is a draft again. Accept it, or undo the change.")

    def save(self, labels: Labels, gesture: Hashable) -> bool:
        entry, is_saved = self._session.entry, self.is_ready
        if entry and is_saved and labels != entry.labels:
            self.warning = ""
            is_saved = self.store.save(
                entry, editing.with_origin(labels, entry.labels, is_blind=self.is_blind), gesture
            )
            self.pick = self.pick if is_saved else None
        self.refresh()
        return is_saved

    def _follow_browser(self) -> None:
        if self.mode == "blocks" and not self.can_label_blocks:
            self.set_mode("content")
        if self._had_browser != self.can_label_blocks:
            self._had_browser = self.can_label_blocks
            self.changed.emit()

    def _start_over(self) -> None:
        self.store, self.places = LabelStore(self._session), None
        self.enter("content" if self._session.has_work else "inspect")

    def enter(self, mode: Mode) -> None:
        """Unlike `set_mode`, this never asks."""
        self.mode, self.pick, self.warning = mode, None, ""
        self._follow_blindness()
        self.refresh()
        self.mode_changed.emit()

    def _follow_blindness(self) -> None:
        self._inspection.set_blind(self._session.is_blind and self.mode in LABELLING)

    def refresh(self) -> None:
        if self.store.is_writing:
            return
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry) or not self._session.is_on_show(scene.result.source):
            self.places, self.pick, self.labels, self.warning = None, None, Labels(), ""
            self._inspection.show_labelling(None)
            self.changed.emit()
            return
        if self.places is None or self.places.page is not scene.result.page:
            self.places, self.pick = Places(scene.result.page), None
            self._passed = set(self.fields) if entry.labels.text("body") else set()
        if self.store.take_in(entry):
            self.pick, self.warning = None, ""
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
