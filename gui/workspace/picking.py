"""Labelling by pointing: what clicks, drags and the keys for a pick do to the labels."""

from dataclasses import replace

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import counted
from blocklens.core.page.alignment import Mark
from blocklens.core.page.snapshot import Box
from blocklens.core.workspace import editing
from blocklens.core.workspace.places import Placed
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.navigation import at_node
from blocklens.gui.workspace.annotator import LABELLING, Annotator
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


class Picking:
    def __init__(self, inspection: Inspection, annotator: Annotator) -> None:
        self._inspection, self._annotator = inspection, annotator

    def click(self, node: int | None, extends: bool = False) -> None:
        """A paragraph goes into the body, or out of it. With `extends`, so does all between it and the pick."""
        annotator = self._annotator
        scene, old = self._inspection.scene, annotator.pick
        if not (scene and scene.labelling and annotator.places and node is not None and annotator.mode != "settle"):
            annotator.pick = None
            annotator.refresh()
            return
        if (asked := annotator.asked) and not (extends and old):
            annotator.pick, marks = pick_for_field(scene, annotator.places, asked, node)
            annotator.pick.edit = Edit(annotator.labels, asked.name, annotator.fields)
            self._apply(annotator.pick.edit, marks)
            return
        nodes = scene.geometry.hidden_with(node) or paragraphs_of(scene.tree, [node])
        if annotator.mode == "blocks":
            nodes = next((one.nodes.tolist() for one in scene.labelling.placed.blocks if node in one.nodes), nodes)
        if extends and old:
            both = sorted({*nodes, *old.nodes})
            between = [one for one in scene.result.page.flow.texts if both[0] <= one <= both[-1]]
            self._resize_pick(replace(pick_of(scene, both if annotator.mode == "blocks" else between), edit=old.edit))
        else:
            self._toggle(pick_of(scene, nodes, [node]), node, is_one_click=True)

    def sweep(self, box: Box, first: int | None) -> None:
        """The paragraphs in a box leave the body if the drag began on body, and otherwise join it."""
        scene = self._inspection.scene
        if self._annotator.mode not in LABELLING or scene is None:
            return
        if nodes := scene.geometry.texts_in(box, with_pictures=scene.is_labelling_blocks):
            pick = pick_of(scene, paragraphs_of(scene.tree, nodes))
            self._toggle(pick, nodes[0] if first is None else first, is_one_click=False)

    def widen(self, step: int) -> None:
        if (
            (pick := self._annotator.pick)
            and (places := self._annotator.places)
            and 0 <= pick.chosen + step < len(pick.choices)
        ):
            wider = replace(pick, chosen=pick.chosen + step, words=None)
            # Its end is mostly out of sight.
            text = places.page.flow.line(wider.nodes)
            self._inspection.status_message.emit(f"Picked {len(text):,} characters, up to “{text[-45:]}”")
            self._resize_pick(wider)

    def pick_all_alike(self) -> None:
        """What was done to the pick is done to every repeated item of its kind."""
        if (pick := self._annotator.pick) and (scene := self._inspection.scene):
            nodes, count = all_alike(scene.result.page, pick.nodes)
            self._inspection.status_message.emit(f"Picked {counted(count, 'item')} of this kind.")
            self._resize_pick(replace(pick_of(scene, nodes), edit=pick.edit))

    def pick_neighbour(self, step: int) -> None:
        """This picks without changing anything, for those who label by keys alone."""
        annotator = self._annotator
        if annotator.is_ready and (scene := self._inspection.scene):
            page, near = scene.result.page, annotator.pick.nodes if annotator.pick else []
            if nodes := neighbouring_paragraph(page, near or scene.result.findings["title"].nodes.tolist(), step):
                annotator.pick = pick_of(scene, nodes)
                self._inspection.select(at_node(scene, nodes[0]), reveal=True)
                annotator.refresh()

    def give(self, role: Role | None) -> None:
        annotator = self._annotator
        pick, places = annotator.pick, annotator.places
        if not (pick and places):
            return
        if pick.words is None:
            pick.edit = pick.edit or Edit(annotator.labels, role, annotator.fields)
            pick.edit.change = role
            self._apply(pick.edit, annotator.picked)
        elif pick.words:
            # Whatever is done to the pick after this builds on it.
            edit, pick.edit = pick.edit, None
            if edit is None or not edit.was_only_to_reach(places, pick.words, role):
                edit = Edit(annotator.labels, role, annotator.fields)
            edit.change = role
            self._apply(edit, list(pick.words))

    def merge(self) -> None:
        annotator = self._annotator
        if annotator.places and annotator.pick and annotator.pick.words != ():
            annotator.edit(editing.merged(annotator.labels, annotator.places, annotator.pick.words or annotator.picked))

    def split(self) -> None:
        annotator = self._annotator
        if annotator.places and annotator.pick and (scene := self._inspection.scene):
            annotator.edit(editing.split(annotator.labels, annotator.places, scene.tree, annotator.picked))

    def _toggle(self, pick: Pick, first: int, *, is_one_click: bool) -> None:
        annotator = self._annotator
        scene = self._inspection.scene
        if not (scene and scene.labelling):
            return
        annotator.pick = pick
        if annotator.mode == "content":
            is_body = first in scene.labelling.placed.fields.get("body", Placed()).nodes
            toggle = Toggle.OUT_OF_BODY if is_body else Toggle.INTO_BODY
            pick.edit = Edit(
                annotator.labels, annotator.asked.name if annotator.asked else toggle, annotator.fields, is_one_click
            )
            self._apply(pick.edit, annotator.picked)
        else:
            annotator.refresh()

    def _resize_pick(self, pick: Pick) -> None:
        annotator = self._annotator
        annotator.pick = pick
        if pick.edit:
            pick.edit.is_one_click = False
            self._apply(pick.edit, annotator.picked)
        else:
            annotator.refresh()

    def _apply(self, edit: Edit, marks: list[Mark]) -> None:
        annotator = self._annotator
        if annotator.places:
            annotator.save_edit(edit.before, edit.applied(annotator.places, marks), edit)
