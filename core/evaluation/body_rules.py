"""Searching for the `only`, `keep` and `drop` rules that bring a site's bodies nearest to their labels.

The search counts words node by node, which is quick. It starts from the method's answer and from each of the best
`only` selectors, and adds one rule at a time while the gain is worth the selector's risk.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.alignment import Aligner
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT
from blocklens.core.page.tokens import tokens
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.rules.candidates import candidates_for, is_by_words
from blocklens.core.rules.names import NAMED
from blocklens.core.rules.selector import find_matches

Mask = NDArray[np.bool_]
"""A mask has a place for each text of each page, one page after another."""
_ELEMENTS, _ALIKE, _STARTS, _MOST_RULES = 60, 2, 5, 8
_RISKIEST = 5.0
_ERROR_A_PAGE, _LEAST_GAIN = 0.04, 0.008
# A rule with a good class name has to gain so much F1 on one page. A riskier one pays by the square of its risk.
_PENALTIES = {"only": 0.005, "keep": 0.006, "drop": 0.003}
# A name that marks the body so many times over, as a thread's posts do, is no accident.
_REPEATED, _DISCOUNT = 3, 0.1


@dataclass(frozen=True, eq=False)
class Move:
    kind: str
    selector: str
    penalty: float
    """The rule has to gain this much F1."""
    mask: Mask


def plans_for(results: Sequence[Analysis], bodies: Sequence[str]) -> list[list[Move]]:
    """Returns the few sets of rules that are worth scoring in earnest."""
    site = _Site(results, bodies)
    wanted = site.true > site.size / 2
    apart = site.mask_of([result.findings["title"].nodes for result in results]) & ~site.present
    onlies = [replace(move, mask=move.mask & ~apart) for move in site.moves("only", wanted & ~apart)]
    exact = sorted(onlies, key=lambda move: move.penalty - site.f1(site.body_after([move])))
    generous = sorted(onlies, key=lambda move: move.penalty - site.promise(move.mask))
    starts = list(dict.fromkeys([*exact[:_STARTS], *generous[:_STARTS]]))
    reached = np.logical_or.reduce([site.present, *(move.mask for move in starts)])
    moves = site.moves("keep", wanted & ~site.present) + site.moves("drop", ~wanted & reached)
    plans = [_grown(site, [], moves), *(_grown(site, [first], moves + onlies) for first in starts)]
    return [plan for plan in plans if plan]


def best_plan(plans: Sequence[list[Move]], f1_with: Callable[[list[Move]], float], pages: int) -> list[Move]:
    """Returns the plan that gains most after its penalties, or an empty one where none gains anything."""
    before = f1_with([])
    highest = before + _LEAST_GAIN / pages
    best: list[Move] = []
    for plan in plans:
        after = f1_with(plan)
        # A later rule may have made an earlier one needless.
        for move in plan if len(plan) > 1 else ():
            rest = [other for other in plan if other is not move]
            if (without := f1_with(rest)) > after - move.penalty:
                plan, after = rest, without
        worth = after - sum(move.penalty for move in plan)
        if worth > highest and _is_trusted(plan, before, after, pages):
            best, highest = plan, worth
    return best


def _is_trusted(plan: Sequence[Move], before: float, after: float, pages: int) -> bool:
    """Rules that leave a few labelled pages far from right have not found the template, and harm the other pages."""
    is_nearly_right = 1 - after <= _ERROR_A_PAGE * pages
    halves_error = 1 - after <= (1 - before) / 2 and len(plan) <= pages + 1
    # On one page, trimming that goes only part of the way mostly fits the accidents of that page's label.
    return is_nearly_right or (halves_error and (pages > 1 or any(move.kind == "only" for move in plan)))


def _grown(site: "_Site", plan: list[Move], moves: Sequence[Move]) -> list[Move]:
    while len(plan) < _MOST_RULES:
        # A second `only` is for pages of another template. One that adds a part would be the whole body some day.
        served = site.pages_in(*(move.mask for move in plan if move.kind == "only"))
        moves = [move for move in moves if move.kind != "only" or not (served & site.pages_in(move.mask)).any()]
        present = site.f1(site.body_after(plan))
        gains = [site.f1(site.body_after([*plan, move])) - present - move.penalty for move in moves]
        if max(gains, default=0) <= 0:
            break
        plan = [*plan, moves[int(np.argmax(gains))]]
        moves = [move for move, gain in zip(moves, gains, strict=True) if gain > -move.penalty]
    return plan


class _Site:
    def __init__(self, results: Sequence[Analysis], bodies: Sequence[str]) -> None:
        self.pages = [result.page for result in results]
        self._texts = [np.array(page.flow.texts, dtype=np.intp) for page in self.pages]
        self._page_of = np.repeat(np.arange(len(self.pages)), [len(texts) for texts in self._texts])
        counts = [_count_words(page, body) for page, body in zip(self.pages, bodies, strict=True)]
        self.size, self.true = (np.concatenate(column) for column in zip(*counts, strict=True))
        self._totals = np.array([len(tokens(body)) for body in bodies])
        self.present = self.mask_of([result.findings["body"].nodes for result in results])

    def mask_of(self, nodes: Sequence[Nodes]) -> Mask:
        return np.concatenate(
            [np.isin(texts, own, kind="table") for texts, own in zip(self._texts, nodes, strict=True)]
        )

    def pages_in(self, *masks: Mask) -> NDArray[np.bool_]:
        return sum(map(self._by_page, masks), np.zeros(len(self.pages))) > 0

    def body_after(self, plan: Sequence[Move]) -> Mask:
        body = self.present.copy()
        if onlies := [move.mask for move in plan if move.kind == "only"]:
            matched = np.logical_or.reduce(onlies)
            body = np.where(self.pages_in(matched)[self._page_of], matched, body)
        for kind in ("keep", "drop"):
            for move in plan:
                if move.kind == kind:
                    body[move.mask] = kind == "keep"
        return body

    def f1(self, body: Mask, junk: float = 1) -> float:
        right = self._by_page(self.true * body)
        given = right + junk * (self._by_page(self.size * body) - right)
        return float(np.mean((2 * right + 1) / (given + self._totals + 1)))

    def promise(self, body: Mask) -> float:
        """Junk counts for less here, since later rules can drop it."""
        return self.f1(body, junk=0.1)

    def moves(self, kind: str, sought: Mask) -> list[Move]:
        """Returns the steadiest selector for each set of texts that an element with sought texts leads to."""
        risks: dict[str, float] = {}
        for page, node in self._elements_holding(sought):
            for risk, selector in candidates_for(page.dom.element_of(node)):
                if risk <= _RISKIEST and (kind == "drop" or not is_by_words(selector)):
                    risks.setdefault(selector, risk)
        moves: dict[bytes, Move] = {}
        for selector in sorted(risks, key=risks.__getitem__):
            matches = [find_matches(page, selector) for page in self.pages]
            mask = self.mask_of([one.nodes for one in matches])
            # Words that only one page has are its own, and not the site's.
            if is_by_words(selector) and self.pages_in(mask).sum() < 2:
                continue
            penalty = _PENALTIES[kind] * risks[selector] ** 2 / len(self.pages) ** 0.5
            if kind == "only" and risks[selector] < NAMED and sum(len(one.shown) for one in matches) >= _REPEATED:
                penalty *= _DISCOUNT
            moves.setdefault(mask.tobytes(), Move(kind, selector, penalty, mask))
        return list(moves.values())

    def _elements_holding(self, sought: Mask) -> Iterator[tuple[Page, int]]:
        """Gives a few elements of each of the kinds that hold the most sought words."""
        weights, members = Counter[tuple[str, ...]](), dict[tuple[str, ...], list[tuple[Page, int]]]()
        for number, (page, texts) in enumerate(zip(self.pages, self._texts, strict=True)):
            snapshot, own = page.snapshot, self._page_of == number
            words = np.zeros(len(snapshot) + 1)
            words[texts + 1] = (self.size * sought)[own]
            before = np.cumsum(words)
            held = before[snapshot.ends] - before[:-1]
            for node in np.flatnonzero(held).tolist():
                if snapshot.tags[node] not in (TEXT, "html", "body"):
                    parent = snapshot.parents[node]
                    kind = snapshot.tags[node], _letters(page.names[node]), _letters(page.names[parent])
                    weights[kind] += held[node] / max(before[-1], 1)
                    members.setdefault(kind, []).append((page, node))
        for heaviest, _ in weights.most_common(_ELEMENTS):
            yield from members[heaviest][:_ALIKE]

    def _by_page(self, values: NDArray[np.float64] | Mask) -> NDArray[np.float64]:
        return np.bincount(self._page_of, values, len(self.pages)).astype(float)


def _letters(names: str) -> str:
    return "".join(filter(str.isalpha, names))


def _count_words(page: Page, body: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns how many words each text has, and how many of them are in the true body."""
    (alignment,) = Aligner(page).align_texts([body])
    pieces, true = page.flow.pieces, np.zeros(len(page.snapshot))
    for mark in alignment.marks:
        true[mark.node] += len(tokens(pieces[mark.node][mark.start : mark.stop]))
    return np.array([len(tokens(pieces[node])) for node in page.flow.texts], dtype=float), true[page.flow.texts]
