"""The places where a page's annotators differ, and the labels that come of picking a side at each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from blocklens.core.page.alignment import Mark
from blocklens.core.page.tokens import tokens
from blocklens.core.workspace.consensus import BLOCKS, accepted_fields, agree, standing, with_field_of
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels, Passages, joined
from blocklens.core.workspace.places import Placed, Places

_OFF_THE_PAGE = -1
"""This stands for a paragraph's number, for the body's text that the page does not show."""


@dataclass(frozen=True)
class Difference:
    field: str
    paragraphs: tuple[int, ...] = ()
    """A body differs in these paragraphs. With none, the field differs as a whole."""


@dataclass(frozen=True)
class Version:
    """This is what one side has at a difference."""

    text: str
    nodes: tuple[int, ...]


class Differences:
    def __init__(self, entry: Entry, places: Places) -> None:
        self._entry, self._places = entry, places
        everyone = [*entry.settlements, *entry.annotated]
        self._standing = {name: standing(name, everyone) for name in accepted_fields(*everyone)}
        in_force = [id(one) for some in self._standing.values() for one in some]
        self.sides = [one for one in entry.annotated if accepted_fields(one)]
        """The annotators come by name, and then the settlements that are still in force."""
        self.sides += [one for one in entry.settlements if id(one) in in_force]
        self._bodies = {side: self._by_paragraph(self.sides[side]) for side in self._sides_with("body")}
        self.found = [one for name in self._standing for one in self._differences_in(name)]

    def versions(self, difference: Difference) -> dict[int, Version]:
        """Give the version of each side that has labelled the field, by the side's position in `sides`."""
        return {side: self._version(difference, side) for side in self._sides_with(difference.field)}

    def settled_picks(self) -> dict[Difference, int]:
        """A field that is not in dispute has been settled before, and starts from that."""
        settled = (one for one in self.found if one.field not in self._entry.disputed)
        return {one: self._position(self._standing[one.field][0]) for one in settled}

    def labels(self, picks: Mapping[Difference, int]) -> Labels:
        """Return the page's labels with the picked side at each difference. Every difference needs a pick."""
        origins = {one.from_engine for one in self.sides}
        from_engine = True if True in origins else None if None in origins else False
        labels = replace(self._entry.agreed, note="", from_engine=from_engine)
        for name in self._standing:
            own = {one: side for one, side in picks.items() if one.field == name}
            if len(set(own.values())) == 1:
                labels = with_field_of(labels, self.sides[next(iter(own.values()))], name)
            elif own:
                labels = replace(labels.with_field("body", self._mixed_body(own)), status="accepted")
        return labels

    def _position(self, labels: Labels) -> int:
        return next(side for side, one in enumerate(self.sides) if one is labels)

    def _sides_with(self, name: str) -> list[int]:
        return [side for side, one in enumerate(self.sides) if name in accepted_fields(one)]

    def _differences_in(self, name: str) -> list[Difference]:
        first, *others = (self.sides[side] for side in self._sides_with(name))
        if all(agree(name, first, other, self._entry.fields) for other in others):
            return []
        return (self._differences_in_body() if name == "body" else []) or [Difference(name)]

    def _differences_in_body(self) -> list[Difference]:
        """Neighbouring paragraphs are one difference where the same sides have them."""

        def camps(paragraph: int) -> tuple[int, ...]:
            words = [tokens(self._text(body.get(paragraph, Placed()))) for body in self._bodies.values()]
            return tuple(words.index(one) if one else -1 for one in words)

        flow = self._places.page.flow
        worded = sorted({flow.paragraphs[node] for node in flow.texts if tokens(flow.pieces[node])})
        runs = [(key, tuple(run)) for key, run in groupby(worded, camps)]
        runs.append((camps(_OFF_THE_PAGE), (_OFF_THE_PAGE,)))
        return [Difference("body", run) for key, run in runs if len(set(key)) > 1]

    def _by_paragraph(self, labels: Labels) -> dict[int, Placed]:
        placed, numbers = self._places.find(labels.fields["body"]), self._places.page.flow.paragraphs
        found = {key: Placed(tuple(marks)) for key, marks in groupby(placed.marks, lambda one: numbers[one.node])}
        return found | {_OFF_THE_PAGE: Placed(loose=placed.loose)}

    def _text(self, placed: Placed) -> str:
        return joined(self._places.passages(placed))

    def _version(self, difference: Difference, side: int) -> Version:
        labels = self.sides[side]
        if difference.paragraphs:
            placed = _united([self._bodies[side].get(number, Placed()) for number in difference.paragraphs])
            return Version(self._text(placed), tuple(placed.nodes.tolist()))
        if difference.field == BLOCKS:
            others = (self.sides[other].blocks for other in self._sides_with(BLOCKS))
            shared = set.intersection(*({tokens(joined(block)) for block in blocks} for blocks in others))
            own = [block for block in labels.blocks if tokens(joined(block)) not in shared]
            starts = " | ".join(" ".join(joined(block).split()[:4]) for block in own)
            return Version(starts, tuple(node for block in own for node in self._places.find(block).nodes.tolist()))
        placed = self._places.find(labels.fields[difference.field], by_lines=difference.field != "body")
        return Version(labels.text(difference.field) or "", tuple(placed.nodes.tolist()))

    def _mixed_body(self, picks: Mapping[Difference, int]) -> Passages:
        sides = {number: side for one, side in picks.items() for number in one.paragraphs}
        parts, side = [], next(iter(self._bodies))
        for number in sorted({number for body in self._bodies.values() for number in body}):
            # A paragraph with no words, such as a row of stars, goes with the difference before it.
            side = sides.get(number, side)
            parts.append(self._bodies[side].get(number, Placed()))
        return self._places.passages(_united(parts))


def _united(parts: Sequence[Placed]) -> Placed:
    marks: list[Mark] = [mark for part in parts for mark in part.marks]
    return Placed(tuple(marks), tuple(one for part in parts for one in part.loose))
