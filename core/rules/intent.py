"""What else a user is likely to mean, on pointing at one element to make a rule."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from turbohtml import Element

from blocklens.core.base.nodes import Nodes
from blocklens.core.fields import FIELDS, Field, Fields
from blocklens.core.fields.types import ITEMS
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.rules.candidates import elements_above
from blocklens.core.rules.names import NAMED, class_selectors, own_selectors
from blocklens.core.signals.posts import Discussion

_LIST_ITEMS = frozenset({"p", "li", "a", "tr", "dd", "article"})
_EXTRA_TAGS = frozenset({"figure", "figcaption", "aside", "nav", "button", "form", "time"})
_EXTRA_NAMES = class_names.FURNITURE, class_names.CAPTION, class_names.SIGNATURE


@dataclass(frozen=True, eq=False)
class Pointing:
    """The user points at a node, to make a rule of that kind. The body and the posts are the present ones."""

    page: Page
    node: int
    kind: str
    body: Nodes
    discussion: Discussion
    fields: Fields = dataclasses.field(default_factory=lambda: FIELDS)

    @property
    def field(self) -> Field | None:
        """The rule gives this field its value. A rule for the body or for posts has none."""
        return self.fields.get(self.kind)

    @cached_property
    def element(self) -> Element:
        return self.page.dom.element_of(self.node)

    def means(self, other: int) -> bool:
        """Whether the rule should take another element too."""
        snapshot = self.page.snapshot
        if other == self.node or snapshot.holds(self.node, other):
            return True
        if snapshot.holds(other, self.node) or (self.field and not self.field.type.is_list):
            return False
        if self.field and self.field.type is ITEMS and self.element.tag != "li" and self._has_lines_of_its_own:
            return False
        return self._is_same_clutter(other) if self.kind == "drop" else self._is_next_in_series(other)

    def _is_same_clutter(self, other: int) -> bool:
        """A shared class is too little for dropping, since a shop gives one class to every line about an item."""
        if not _share_names(self.element, self.page.dom.element_of(other)):
            return False
        is_repeat = self._words(other) == self._words(self.node)
        return is_repeat or self._is_named_as_clutter or self._is_same_part_of_another_post(other)

    def _is_same_part_of_another_post(self, other: int) -> bool:
        ours, theirs = (self.discussion.post_around(node) for node in (self.node, other))
        if ours is None or theirs is None or ours is theirs or not self._is_named:
            return False
        is_message = np.isin(ours.nodes, self.page.snapshot.subtree(self.node)).all()
        return not is_message and self._is_in_like_place(other)

    @cached_property
    def _has_lines_of_its_own(self) -> bool:
        """Such an element is a whole list, with a line break between its items."""
        return sum(isinstance(child, Element) and child.tag == "br" for child in self.element.children) > 1

    @cached_property
    def _is_named(self) -> bool:
        return own_selectors(self.element)[0].risk < NAMED

    @cached_property
    def _is_named_as_clutter(self) -> bool:
        names = self.page.names[self.node]
        return self.element.tag in _EXTRA_TAGS or any(pattern.search(names) for pattern in _EXTRA_NAMES)

    def _is_next_in_series(self, other: int) -> bool:
        element = self.page.dom.element_of(other)
        if element.tag in _LIST_ITEMS and element.parent == self.element.parent:
            return True
        if not _share_names(self.element, element):
            return False
        # A thread's opening post often stands apart from the replies.
        is_more_body = self.kind == "only" and self._is_named and self._is_mostly_body(other)
        return is_more_body or self._is_in_like_place(other, is_list=element.tag in _LIST_ITEMS)

    def _is_in_like_place(self, other: int, *, is_list: bool = False) -> bool:
        element = self.page.dom.element_of(other)
        if not is_list and not self._is_named and _has_twin(element):
            return False
        ours, theirs = elements_above(self.element), elements_above(element)
        has_same_tags = [one.tag for one in ours] == [one.tag for one in theirs]
        return has_same_tags and all(map(_share_names, ours[:2], theirs[:2]))

    def _is_mostly_body(self, other: int) -> bool:
        nodes, lengths = self.page.snapshot.subtree(other), self.page.flow.lengths
        return bool(2 * lengths[np.intersect1d(nodes, self.body)].sum() > lengths[nodes].sum())

    def _words(self, node: int) -> list[str]:
        """Numbers are left out, so that "3 likes" is "12 likes"."""
        return [word for word in self.page.dom.counterpart(node).text.split() if not any(map(str.isdigit, word))]


def _good_classes(element: Element) -> set[str]:
    return {selector for risk, selector in class_selectors(element.attr("class") or "") if risk < NAMED}


def _share_names(first: Element, second: Element) -> bool:
    ours, theirs = _good_classes(first), _good_classes(second)
    if not ours and not theirs:
        return own_selectors(first)[0] == own_selectors(second)[0]
    return 2 * len(ours & theirs) >= len(ours | theirs)


def _has_twin(element: Element) -> bool:
    """Nameless siblings with one tag are seldom one kind of thing."""
    siblings = [*element.previous_siblings, *element.next_siblings]
    return any(isinstance(one, Element) and one.tag == element.tag and _share_names(one, element) for one in siblings)
