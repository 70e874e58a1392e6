"""Finishing the page on show: accepting, approving or skipping it, and going on to the next."""

import time
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from blocklens.core.workspace import editing
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.workspace import label_warnings
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.session import WorkspaceSession

# The next page is ready at once, so a key that is pressed twice would accept it unseen.
_GLANCE_SECONDS = 0.4


class Finishing:
    def __init__(self, inspection: Inspection, session: WorkspaceSession, annotator: Annotator) -> None:
        self._inspection, self._session, self._annotator = inspection, session, annotator
        self._finished_at = 0.0

    def accept(self, *, with_other: bool = False) -> None:
        """With `with_other`, the page stays until both its content and its blocks are accepted."""
        annotator = self._annotator
        if annotator.mode == "blocks":
            status = "draft" if annotator.labels.status == "skipped" else annotator.labels.status
            warning = label_warnings.on_accepting_blocks(annotator.labels)
            self._finish(replace(annotator.labels, status=status, blocks_accepted=True), warning, with_other)
        elif annotator.places and (scene := self._inspection.scene):
            answer = None if annotator.is_blind else editing.proposed(Labels(), annotator.places, scene.result)
            self._finish(
                replace(annotator.labels, status="accepted"),
                label_warnings.on_accepting(annotator.labels, answer),
                with_other,
            )

    def approve(self, replaced: Sequence[Entry] = ()) -> None:
        """The result on show becomes the page's truth, and the page stays on show. The `replaced` pages retire."""
        annotator = self._annotator
        scene, entry = self._inspection.scene, self._session.entry
        if not (scene and entry and annotator.places) or scene.is_blind:
            return
        # Other people's labels are overruled, and not replaced.
        is_settlement = entry.is_labelled_by_others
        labels = editing.proposed(entry.agreed if is_settlement else entry.labels, annotator.places, scene.result)
        labels = replace(labels, status="accepted", from_engine=True)
        warning = label_warnings.on_approving(entry, labels)
        if warning and warning != annotator.warning:
            annotator.warning = warning
            self._inspection.status_message.emit(warning)
        elif annotator.settle(labels) if is_settlement else annotator.save(labels, None):
            annotator.store.retire_with_last_step(replaced)
            self._inspection.status_message.emit("Approved. You will be warned if a change makes this page worse.")
            self._session.save_settings_for_approval()

    def mark_no_content(self) -> None:
        self._finish(
            replace(self._annotator.saved, status="accepted", fields={"body": ()}),
            label_warnings.on_emptying(self._annotator.saved),
        )

    def skip(self) -> None:
        self._finish(
            replace(self._annotator.saved, status="skipped"), label_warnings.on_skipping(self._annotator.saved)
        )

    def _finish(self, labels: Labels, warning: str, with_other: bool = False) -> None:
        annotator = self._annotator
        is_seen = time.monotonic() - self._finished_at >= _GLANCE_SECONDS
        if is_seen and annotator.is_ready:
            annotator.pick = None
            if warning and warning != annotator.warning:
                annotator.warning = warning
                self._inspection.status_message.emit(warning)
                annotator.refresh()
            elif with_other:
                self._save_and_show_other(labels)
            else:
                self._save_and_go_on(labels)
        self._finished_at = time.monotonic()

    def _save_and_show_other(self, labels: Labels) -> None:
        if self._annotator.save(labels, None):
            self._annotator.enter("blocks" if not labels.blocks_accepted else "content")
            if labels.blocks_accepted and labels.status == "accepted":
                self._session.show_next_to_label(lambda entry: entry.needs_labels or entry.needs_blocks)

    def _save_and_go_on(self, labels: Labels) -> None:
        annotator = self._annotator
        entry, is_change = self._session.entry, labels != annotator.saved
        waits = attrgetter("needs_blocks" if annotator.mode == "blocks" else "needs_labels")
        if entry and annotator.save(labels, None) and self._session.show_next_to_label(waits) and not is_change:
            # Undo comes back here all the same, and not to some earlier change.
            annotator.store.mark_step(entry)
