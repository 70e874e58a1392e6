"""Proposing selectors for what a user points at, with a ladder of ancestors to widen the choice or narrow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from turbohtml import Element, Node

from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT
from blocklens.core.rules.candidates import candidates_for, elements_above, is_by_words
from blocklens.core.rules.names import NAMED, class_selectors, own_selectors
from blocklens.core.rules.selector import Matches, checked_selector, find_matches

_MOST_PROPOSALS, _MOST_CHECKED = 6, 5
# These are added to a selector's risk. Matching the wrong thing is worse than counting positions.
_WRONG_MATCH, _ON_NO_OTHER_PAGE, _INCOMPLETE = 8.0, 4.0, 1.0
_LIST_ITEMS = frozenset({"p", "li", "a", "tr", "dd", "article"})


@dataclass(frozen=True, eq=False)
class Proposal:
    selector: str
    matches: Matches
    pages_matched: int
    """It matches on so many of the site's other pages."""
    pages_checked: int


@dataclass(frozen=True, eq=False)
class Rung:
    page: Page
    node: int
    kind: str
    others: Sequence[Page]

    @property
    def name(self) -> str:
        return short_name(self.page, self.node)

    @cached_property
    def proposals(self) -> list[Proposal]:
        """The best comes first. The rest go from the fewest matches to the most."""
        target, fitted = _Target(self.page, self.node, self.kind), []
        for risk, selector in candidates_for(target.element):
            # An article's own words are on no other page.
            if self.kind in ("keep", "drop") or not is_by_words(selector):
                matches = find_matches(self.page, selector)
                fitted += [(risk + target.misfit(matches), selector, matches)] if self.node in matches.shown else []
        fitted.sort(key=lambda one: one[0])
        by_matches: dict[tuple[int, ...], list[tuple[float, Proposal]]] = {}
        for risk, selector, matches in fitted:
            alike = by_matches.setdefault(tuple(matches.shown), [])
            if len(alike) < _MOST_CHECKED:
                proposal = Proposal(selector, matches, _pages_matched(selector, self.others), len(self.others))
                missed = 1 - proposal.pages_matched / len(self.others) if self.others else 0
                alike.append((risk + _ON_NO_OTHER_PAGE * missed, proposal))
        steadiest = [min(alike, key=lambda pair: pair[0]) for alike in by_matches.values()]
        best, *rest = (proposal for _, proposal in sorted(steadiest, key=lambda pair: pair[0]))
        narrowest = sorted(rest, key=_count)[:1]
        return [best, *sorted(dict.fromkeys([*narrowest, *rest[: _MOST_PROPOSALS - 2]]), key=_count)]


def ladder(page: Page, node: int, kind: str, others: Sequence[Page] = ()) -> list[Rung]:
    """Returns the node's element, and then each ancestor up to the body. `kind` is the rule that it is for.

    A rung works out its proposals when they are first asked for. They are checked against `others`, which are some of
    the site's other pages. On a snapshot with no HTML, asking raises PageError.
    """
    snapshot = page.snapshot
    elements = [one for one in (node, *snapshot.ancestors(node)) if snapshot.tags[one] not in (TEXT, "html")]
    return [Rung(page, element, kind, _usable(page, others)) for element in elements]


def try_selector(page: Page, selector: str, others: Sequence[Page] = ()) -> Proposal:
    """Gives a typed selector's matches. A bad one raises SettingsError."""
    selector, others = checked_selector(selector), _usable(page, others)
    return Proposal(selector, find_matches(page, selector), _pages_matched(selector, others), len(others))


def short_name(page: Page, node: int) -> str:
    """Names an element, or the one that holds a text, as `div.post` or `p`."""
    snapshot = page.snapshot
    element = snapshot.parents[node] if snapshot.tags[node] == TEXT else node
    classes = [one.selector for one in class_selectors(snapshot.attribute(element, "class")) if one.selector[0] == "."]
    identifier = snapshot.attribute(element, "id")
    return snapshot.tags[element] + (classes[0] if classes else f"#{identifier}" if identifier else "")[:40]


def _count(proposal: Proposal) -> int:
    return len(proposal.matches.shown)


def _usable(page: Page, others: Sequence[Page]) -> list[Page]:
    return [other for other in others if other is not page and other.snapshot.has_html]


def _pages_matched(selector: str, pages: Sequence[Page]) -> int:
    return sum(bool(find_matches(page, selector)) for page in pages)


class _Target:
    """This is the element that was pointed at. It judges which other matches the user is likely to mean as well."""

    def __init__(self, page: Page, node: int, kind: str) -> None:
        self.element, self._node, self._kind = page.dom.element_of(node), node, kind
        self._dom, self._ends = page.dom, page.snapshot.ends
        self._lineage = [self.element, *elements_above(self.element)]
        self._is_named = own_selectors(self.element)[0].risk < NAMED
        self._verdicts: dict[int, bool] = {node: True}

    def misfit(self, matches: Matches) -> float:
        shown = matches.shown
        if (field := FIELDS.get(self._kind)) and not field.type.is_list:
            is_right = shown[0] == self._node and not field.type.takes_every_match
            return 0 if len(shown) == 1 else _INCOMPLETE if is_right else _WRONG_MATCH
        covered = 0
        for node in shown:
            if node >= covered:
                if not self._is_meant(node):
                    return _WRONG_MATCH
                covered = self._ends[node]
        return 0

    def _is_meant(self, node: int) -> bool:
        if node not in self._verdicts:
            self._verdicts[node] = not node < self._node < self._ends[node] and self._is_alike(node)
        return self._verdicts[node]

    def _is_alike(self, node: int) -> bool:
        other = self._dom.element_of(node)
        is_list = self._kind != "drop" and other.tag in _LIST_ITEMS
        if not _share_names(self.element, other) and not (is_list and other.parent == self.element.parent):
            return False
        # A sharing bar is as unwanted below the article as above it.
        if self._kind == "drop" and self._is_named and _good_classes(other):
            return True
        if not self._is_named and not is_list and _has_twin(other):
            return False
        lineage = [other, *elements_above(other)]
        is_in_like_place = [one.tag for one in lineage] == [one.tag for one in self._lineage]
        return is_in_like_place and all(map(_share_names, lineage[1:3], self._lineage[1:3]))


def _good_classes(element: Element) -> set[str]:
    return {selector for risk, selector in class_selectors(element.attr("class") or "") if risk < NAMED}


def _share_names(first: Element, second: Element) -> bool:
    ours, theirs = _good_classes(first), _good_classes(second)
    if not ours and not theirs:
        return own_selectors(first)[0] == own_selectors(second)[0]
    return 2 * len(ours & theirs) >= len(ours | theirs)


def _has_twin(element: Element) -> bool:
    """Nameless siblings with one tag are seldom one kind of thing."""
    siblings: list[Node] = [*element.previous_siblings, *element.next_siblings]
    return any(isinstance(one, Element) and one.tag == element.tag and _share_names(one, element) for one in siblings)
