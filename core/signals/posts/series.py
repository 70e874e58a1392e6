"""Finding the kind of element that holds each message of a discussion.

1. The elements with text in them are grouped by kind, and each element of a kind is framed.
2. The winning kind of element has the most text in items that show a date or an author.
3. The message is the smallest part that nearly all the winners have, and that still holds most of their writing.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import CONTROLS, HEADINGS, TEXT
from blocklens.core.signals.posts.cues import Cues, between
from blocklens.core.signals.posts.forum_signs import ForumSigns
from blocklens.core.signals.posts.frames import Item, frame_all
from blocklens.core.signals.repeats import group_by_kind

_NEVER_MESSAGES = frozenset({TEXT, "a", "b", "i", "em", "strong", "cite", "time", "label", "button", "nav", *HEADINGS})
_PARTS_OF_TEXT = frozenset({"p", "li", "ul", "ol", "pre", "code", "span", "font"})
_LIVE_REPORT = re.compile(r"live[- ]?(?:blog|ticker|updates)|as it happened|\ben directo?\b|ao vivo", re.IGNORECASE)
_KINDS_TRIED = 30
# In nodes. An element this large is a message only if a writer is named outside it.
_SMALL_MESSAGE = 40
_LEAST_WRITING = 100
# The weight of a frame with only a time or only a writer: on any page, and in a forum or a comment area.
_ONE_SIGN, _ONE_EXPECTED_SIGN = 0.3, 0.6
# A part is the message if this share of the items have it, and it holds this share of their writing.
_ENOUGH, _ENOUGH_FOR_TEXT = 0.7, 1


@dataclass(frozen=True)
class Series:
    kind: str
    items: list[Item]
    """Only the signed elements of the kind are items."""
    cues: Cues
    are_named_comments: bool
    signedness: float
    score: float


def find_series(page: Page) -> Series | None:
    return _Search(page).run()


class _Search:
    def __init__(self, page: Page) -> None:
        self._page, self._snapshot, self._signs = page, page.snapshot, page.once(ForumSigns)
        self._cues = Cues(page, self._signs.start_of_header)
        self._is_open = bool(self._signs.sign_of_forum) or self._has_repeated_credits()
        self._has_time_in_comments = any(map(self._signs.is_in_comments, self._cues.times))

    def run(self) -> Series | None:
        cues, ends = self._cues, self._snapshot.ends
        if not any(map(self._may_be_series, self._kinds.values())) or not (cues.times or cues.writers):
            return None
        # No kind can score more than it would with every frame signed.
        bounds = {
            kind: sum([sqrt(cues.writing(node, ends[node])) for node in members])
            for kind, members in self._kinds.items()
        }
        best = None
        for kind in sorted(bounds, key=bounds.__getitem__, reverse=True)[:_KINDS_TRIED]:
            to_beat = best.score if best else 0
            if bounds[kind] > to_beat and (series := self._series(kind)) and series.score > to_beat:
                best = series
        return self._narrowed(best) if best else None

    def _has_repeated_credits(self) -> bool:
        """A page that is not known as a forum needs two times in the same slot, and two writers in the same slot."""
        cues, pieces = self._cues, self._page.flow.pieces
        if not _has_repeats([cues.slot(node) for node in cues.times]):
            return False
        names = {(cues.slot(node), pieces[node]) for node in cues.writers}
        return _has_repeats([slot for slot, _ in names])

    @cached_property
    def _kinds(self) -> dict[str, list[int]]:
        snapshot, cues, signs = self._snapshot, self._cues, self._signs
        tags, ends = snapshot.tags, snapshot.ends
        elements = []
        areas = [range(signs.headline + 1, len(tags))] if self._is_open else signs.comment_areas
        for area in areas:
            node = area.start
            while node < area.stop:
                if tags[node] in _NEVER_MESSAGES or node in cues.signatures or not cues.size(node, ends[node]):
                    node = ends[node]
                    continue
                elements.append(node)
                # What a message quotes is often made by the same template.
                node = ends[node] if tags[node] == "blockquote" else node + 1
        by_members: dict[tuple[int, ...], str] = {}
        for kind, members in group_by_kind(snapshot, elements).items():
            if len(members) > 1 or signs.is_in_comments(members[0]):
                by_members.setdefault(tuple(members), kind)
        return {kind: list(members) for members, kind in by_members.items()}

    def _may_be_series(self, members: list[int]) -> bool:
        """Most comment areas hold only a form. This spares framing each of its parts."""
        return len(members) > 1 or self._has_time_in_comments

    def _series(self, kind: str) -> Series | None:
        if not self._may_be_series(self._kinds[kind]):
            return None
        framed = frame_all(self._page, self._cues, self._kinds[kind])
        items = [item for item in framed if item.is_signed]
        are_named = 2 * sum(self._signs.is_in_comments(item.message.start) for item in items) > len(items)
        if are_named:
            items = [
                item
                for item in items
                if self._signs.is_in_comments(item.message.start) or (item.times and item.writers)
            ]
        if not items or not self._is_plausible(items, are_named) or (not are_named and self._is_live_report(items)):
            return None
        one_sign = _ONE_EXPECTED_SIGN if are_named or self._signs.sign_of_forum else _ONE_SIGN
        weights = [1 if item.times and item.writers else one_sign for item in items]
        amounts = [sqrt(self._writing(item.message)) for item in items]
        score = sum(weight * amount for weight, amount in zip(weights, amounts, strict=True)) * len(items) / len(framed)
        return Series(kind, items, self._cues, are_named, sum(weights) / len(items), score)

    def _is_plausible(self, items: list[Item], are_named: bool) -> bool:
        pieces = self._page.flow.pieces
        if len(items) == 1:
            return are_named and self._is_lone_comment(items[0])
        # The times of a list of links are all in the one element that holds it.
        if _most(items, lambda item: sum(node in item.message for node in item.times) > 3):
            return False
        if _most(items, self._is_teaser) or _most(items, lambda item: not self._writing(item.message)):
            return False
        is_varied = len({tuple(pieces[node] for node in (*item.times, *item.writers)) for item in items}) > 1
        if are_named and len(items) == 2:
            return is_varied and not any("textarea" in self._tags_in(item) for item in items)
        if are_named or self._signs.sign_of_forum:
            # Old comments may all be from "6 years ago".
            return is_varied or (are_named and bool(items[0].times))
        return self._is_discussion_by_shape(items)

    def _is_discussion_by_shape(self, items: list[Item]) -> bool:
        """The entries of a blog or of a live report are signed too, but by few writers and under headings."""
        pieces = self._page.flow.pieces
        writers = {pieces[item.writers[0]] for item in items if item.writers}
        has_headings = _most(items, lambda item: not {"h1", "h2"}.isdisjoint(self._tags_in(item)))
        has_writing = sum(self._writing(item.message) for item in items) >= _LEAST_WRITING
        is_dated = sum(bool(item.times) for item in items) >= _ENOUGH * len(items)
        return (
            len(writers) > 1 and is_dated and has_writing and not has_headings and _most(items, self._is_signed_outside)
        )

    def _is_live_report(self, items: list[Item]) -> bool:
        """Several reporters may sign the entries, which are the article."""
        if self._signs.sign_of_forum:
            return False
        around = [items[0].message.start, *self._snapshot.ancestors(items[0].message.start)]
        is_named = any(class_names.LIVE_REPORT.search(self._page.names[node]) for node in around)
        headline = self._page.flow.line(self._snapshot.subtree(self._signs.headline)) if self._signs.headline else ""
        return is_named or bool(_LIVE_REPORT.search(f"{self._page.linked_data.types} {headline}"))

    def _is_lone_comment(self, item: Item) -> bool:
        """A single item needs a time of its own, or it could be a notice next to the article's date."""
        has_own_time = any(map(self._signs.is_in_comments, item.times))
        return has_own_time and CONTROLS.isdisjoint(self._tags_in(item)) and not self._is_teaser(item)

    def _tags_in(self, item: Item) -> Sequence[str]:
        return self._snapshot.tags[item.frame.start : item.frame.stop]

    @staticmethod
    def _is_signed_outside(item: Item) -> bool:
        return any(node not in item.message for node in item.writers) or len(item.message) < _SMALL_MESSAGE

    def _writing(self, nodes: range) -> int:
        return self._cues.writing(nodes.start, nodes.stop)

    def _is_teaser(self, item: Item) -> bool:
        headlines = between(self._cues.headlines, item.frame.start, item.message.stop)
        return bool(headlines) and self._cues.writing(item.message.start, max(headlines[0], item.message.start)) < 30

    def _narrowed(self, series: Series) -> Series:
        cues, ends, tags = self._cues, self._snapshot.ends, self._snapshot.tags
        outer = [item.message for item in series.items]
        wholes = list(map(self._writing, outer))
        written, amount = sum(map(bool, wholes)), sum(map(sqrt, wholes))
        # The smallest part wins. Of two that are as small, one may also be in an opening post with another template.
        best, least = series.kind, (sum(cues.size(span.start, span.stop) for span in outer), -len(outer))
        for kind, members in self._kinds.items():
            enough = _ENOUGH_FOR_TEXT if tags[members[0]] in _PARTS_OF_TEXT else _ENOUGH
            if len(between(members, outer[0].start, outer[-1].stop)) < enough * written:
                continue
            inside = [found for span in outer if (found := between(members, span.start, span.stop))]
            if sum(len(found) == 1 for found in inside) < enough * written:
                continue
            if sum(sqrt(cues.writing(first, ends[first])) for first, *_ in inside) >= (enough - 0.02) * amount:
                rank = sum(cues.size(first, ends[first]) for first, *_ in inside), -len(members)
                if rank < least:
                    best, least = kind, rank
        return series if best == series.kind else self._series(best) or series


def _has_repeats(values: Sequence[Hashable]) -> bool:
    return len(set(values)) < len(values)


def _most(items: list[Item], test: Callable[[Item], bool]) -> bool:
    return 2 * sum(map(test, items)) > len(items)
