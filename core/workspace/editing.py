"""Changes to a page's labels. Each returns new labels, and leaves the fields that it does not touch as they were."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from blocklens.core.base.trace import Role
from blocklens.core.fields import FIELDS, Field, Fields
from blocklens.core.page.alignment import Mark
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.vips.tree import Tree
from blocklens.core.workspace import users_labels
from blocklens.core.workspace.labels import GIVEN, SOMEWHERE, Labels, Passage, Passages, joined
from blocklens.core.workspace.places import Loose, Placed, Places

_ITEM = re.compile(r"[^\s,，、;；|#＃](?:[^,，、;；|#＃]*[^\s,，、;；|#＃])?")


def proposed(labels: Labels, places: Places, result: Analysis) -> Labels:
    """Put the engine's answer in place of the labels' fields. A field that the settings do not declare stays."""
    answers = {name: _proposed_field(places, result, field) for name, field in result.fields.items()}
    return replace(labels, fields={**labels.fields, **answers})


def _proposed_field(places: Places, result: Analysis, field: Field) -> Passages:
    finding = result.findings[field.name]
    if field.name == "body":
        return _proposed_body(places, result)
    if field.is_users:
        return users_labels.proposed(places, field, finding)
    if field.type.is_list:
        return _proposed_list(places, finding.nodes, finding.texts)
    return _proposed_text(places, field, finding.nodes, result.text(field.name))


def _whole(places: Places, nodes: Iterable[int]) -> Passages:
    return places.passages(Placed(tuple(places.marks_of(nodes))))


def _proposed_text(places: Places, field: Field, nodes: Iterable[int], text: str) -> Passages:
    """The label is where the page shows the text, if it does."""
    if not text:
        return ()
    whole = _whole(places, nodes)
    shown = field.type.value_of_label(joined(whole), places.page.snapshot.head.language)
    if isinstance(shown, str) and tokens(shown) == tokens(text):
        return whole
    for node in map(int, nodes):
        if (start := places.page.flow.pieces[node].find(text)) >= 0:
            return places.passages(Placed((Mark(node, start, start + len(text)),)))
    return (Passage(GIVEN, 0, text),)


def _proposed_body(places: Places, result: Analysis) -> Passages:
    """An outside extractor's text may have parts of the page's texts, or words of its own."""
    whole = _whole(places, result.findings["body"].nodes)
    if not result.outside or tokens(joined(whole)) == tokens(result.body):
        return whole
    located = places.passages(places.find((Passage(SOMEWHERE, 0, result.body),)))
    return located if tokens(joined(located)) == tokens(result.body) else (Passage(SOMEWHERE, 0, result.body),)


def _proposed_list(places: Places, nodes: Iterable[int], items: Sequence[str]) -> Passages:
    pieces, marks = places.page.flow.pieces, _as_items(places, places.marks_of(nodes))
    shown = {pieces[mark.node][mark.start : mark.stop].casefold(): mark for mark in reversed(marks)}
    passages: list[Passage] = []
    for item in items:
        mark = shown.pop(item.casefold(), None)
        passages += places.passages(Placed((mark,))) if mark else [Passage(GIVEN, 0, "\n" + " ".join(item.split()))]
    return tuple(passages)


def assigned(
    labels: Labels, places: Places, pick: Sequence[Mark], name: Role | None, fields: Fields = FIELDS
) -> Labels:
    """Give some text a role, or none. Only the body and a list grow by it.

    Text has one built-in role at most. A user's field may share its text with any other, as a price does with the body.
    """
    if name and fields[name].is_users:
        old = places.find(labels.fields.get(name, ()), by_lines=True)
        kept = replace(old, marks=_without(places, old.marks, pick))
        return labels.with_field(name, users_labels.picked(places, fields[name], kept, pick))
    if name == "body" and len({places.page.flow.paragraphs[mark.node] for mark in pick}) > 1:
        # A sweep over the whole article is not meant to undo the title and the byline in it.
        for field in labels.fields.keys() & FIELDS.keys() - {"body"}:
            pick = _without(places, pick, places.find(labels.fields[field], by_lines=True).marks)
    for field in FIELDS if name else fields:
        if field != name and field not in labels.fields:
            continue
        is_list = fields[field].type.is_list
        old = places.find(labels.fields.get(field, ()), by_lines=field != "body")
        new = replace(old, marks=_without(places, old.marks, pick))
        if field == name == "body":
            new = replace(new, marks=_united(places, [*new.marks, *pick]))
        elif field == name and is_list:
            # Items that the page only declares give way to those picked on it.
            loose = tuple(one for one in old.loose if one.passage.at != GIVEN)
            new = Placed(tuple(sorted([*new.marks, *_as_items(places, pick)])), loose)
        elif field == name:
            new = Placed(tuple(pick))
        if new != old:
            labels = labels.with_field(field, _passages(places, fields[field], new))
    return labels


def _passages(places: Places, field: Field, placed: Placed) -> Passages:
    if field.is_users:
        return users_labels.passages(places, field, placed)
    return places.passages(placed, is_list=field.type.is_list)


def out_of_body(labels: Labels, places: Places, pick: Sequence[Mark]) -> Labels:
    """A title or a keyword in the picked text keeps its role."""
    old = places.find(labels.fields.get("body", ()))
    new = replace(old, marks=_without(places, old.marks, pick))
    return labels if new == old else labels.with_field("body", places.passages(new))


def as_draft(before: Labels, after: Labels) -> Labels:
    """Whatever an edit has changed, the fields or the blocks, has to be accepted again."""
    if after.fields != before.fields:
        after = replace(after, status="draft")
    if after.blocks != before.blocks:
        after = replace(after, blocks_accepted=False)
    return after


def with_origin(labels: Labels, before: Labels, *, is_blind: bool) -> Labels:
    """Note whether the labels began from the engine's answer, as new fields or blocks do unless the user is blind."""
    if is_blind:
        return labels if before.fields or before.blocks else replace(labels, from_engine=False)
    is_begun = (labels.fields and not before.fields) or (labels.blocks and not before.blocks)
    return replace(labels, from_engine=True) if is_begun else labels


def without_lost(labels: Labels, places: Places, fields: Fields = FIELDS) -> Labels:
    for name, old in places.place(labels).fields.items():
        loose = tuple(one for one in old.loose if one.passage.at == GIVEN and name != "body")
        if loose != old.loose and name in fields:
            labels = labels.with_field(name, _passages(places, fields[name], Placed(old.marks, loose)))
    return labels


def without_lost_blocks(labels: Labels, places: Places) -> Labels:
    return _with_blocks(labels, places, [Placed(block.marks) for block in places.place(labels).blocks])


def proposed_blocks(labels: Labels, places: Places, tree: Tree, pdoc: int) -> Labels:
    blocks = [Placed(tuple(places.marks_of(leaf.nodes, with_pictures=True))) for leaf in tree.leaves(pdoc)]
    return _with_blocks(replace(labels, blocks_accepted=False), places, blocks)


def merged(labels: Labels, places: Places, pick: Sequence[Mark]) -> Labels:
    """The picked texts and pictures become one block, whichever blocks they were in."""
    blocks, loose = [], list[Loose]()
    for block in places.place(labels).blocks:
        pictures = [mark for mark in block.marks if mark.node in places.pictures and mark not in pick]
        rest = tuple(sorted([*_without(places, block.marks, pick), *pictures]))
        if block.marks and not rest:
            loose += block.loose
        else:
            blocks.append(replace(block, marks=rest))
    return _with_blocks(labels, places, [*blocks, Placed(tuple(pick), tuple(loose))])


def split(labels: Labels, places: Places, tree: Tree, pick: Sequence[Mark]) -> Labels:
    """Each picked block divides where VIPS would divide it next."""
    picked, blocks = {mark.node for mark in pick}, []
    for block in places.place(labels).blocks:
        if picked.isdisjoint(block.nodes.tolist()):
            blocks.append(block)
            continue
        positions = tree.layout.positions[block.nodes]
        around = tree.path_to(int(positions.min()), int(positions.max()) + 1)[-1]
        owners = {node: i for i, child in enumerate(around.divide()) for node in child.nodes.tolist()}
        parts: dict[int, list[Mark]] = {}
        for mark in block.marks:
            parts.setdefault(owners.get(mark.node, 0), []).append(mark)
        first, *others = parts.values()
        blocks += [Placed(tuple(first), block.loose), *(Placed(tuple(marks)) for marks in others)]
    return _with_blocks(labels, places, blocks)


def _with_blocks(labels: Labels, places: Places, blocks: Iterable[Placed]) -> Labels:
    kept = sorted((block for block in blocks if block.marks or block.loose), key=lambda block: block.marks[:1])
    return replace(labels, blocks=tuple(map(places.passages, kept)))


def _as_items(places: Places, pick: Sequence[Mark]) -> list[Mark]:
    """A link is one item of a list. Plain text is parted at its commas."""
    flow, found = places.page.flow, []
    for node, start, stop in pick:
        piece = flow.pieces[node]
        if flow.links[node] >= 0:
            found.append(Mark(node, stop - len(piece[start:stop].lstrip("#＃ ")), stop))
        else:
            found += [Mark(node, *word.span()) for word in _ITEM.finditer(piece, start, stop)]
    return [mark for mark in found if tokens(flow.pieces[mark.node][mark.start : mark.stop])]


def _without(places: Places, marks: Iterable[Mark], pick: Sequence[Mark]) -> tuple[Mark, ...]:
    cuts: dict[int, list[Mark]] = {}
    for cut in pick:
        cuts.setdefault(cut.node, []).append(cut)
    left = []
    for node, start, stop in marks:
        for cut in sorted(cuts.get(node, ())):
            left.append(Mark(node, start, min(cut.start, stop)))
            start = max(start, cut.stop)
        left.append(Mark(node, start, stop))
    return trimmed(places, left)


def trimmed(places: Places, marks: Iterable[Mark]) -> tuple[Mark, ...]:
    """Take the white space off both ends of each mark, and drop those that it leaves empty."""
    found = []
    for node, start, stop in marks:
        text = places.page.flow.pieces[node][start:stop]
        if text.strip():
            found.append(Mark(node, stop - len(text.lstrip()), start + len(text.rstrip())))
    return tuple(found)


def _united(places: Places, marks: list[Mark]) -> tuple[Mark, ...]:
    found: list[Mark] = []
    for mark in sorted(marks):
        last = found[-1] if found and found[-1].node == mark.node else None
        if last and not places.page.flow.pieces[mark.node][last.stop : mark.start].strip():
            found[-1] = Mark(mark.node, last.start, max(last.stop, mark.stop))
        else:
            found.append(mark)
    return tuple(found)
