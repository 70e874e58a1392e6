"""Proposing selectors for what a user points at.

The first proposal is the narrowest that does what was meant. Of those that do, it is the one likeliest to last.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from turbohtml import Text

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS, TEXT
from blocklens.core.rules.candidates import candidates_for, candidates_for_text, is_by_words
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.names import Candidate, class_selectors
from blocklens.core.rules.rule import BODY_KINDS
from blocklens.core.rules.selector import Matches, find_matches
from blocklens.core.rules.values import declared_alike, rung_of_value

_MOST_PROPOSALS, _MOST_DECLARED, _MOST_CHECKED = 6, 2, 5
# These are added to a selector's risk. Taking the wrong text is worse than counting positions.
_TAKES_TOO_MUCH, _TAKES_TOO_LITTLE, _ON_NO_OTHER_PAGE, _IDLE_MATCH = 12.0, 6.0, 4.0, 1.0
_PARAGRAPH_TAGS = HEADINGS | {"p", "li", "ul", "ol", "dd", "dt", "dl", "pre", "blockquote"}


def ladder(page: Page, node: int, kind: str) -> list[int]:
    """Return what the user can choose from: the node's element, and then each ancestor up to the body.

    A text that stands loose among other lines comes first itself, so that it can be dropped alone.
    """
    snapshot = page.snapshot
    elements = [one for one in (node, *snapshot.ancestors(node)) if snapshot.tags[one] not in (TEXT, "html")]
    is_loose = kind == "drop" and snapshot.tags[node] == TEXT and _has_several_lines(page, snapshot.parents[node])
    if is_loose and any(node in find_matches(page, one.selector).shown for one in _candidates(page, node)):
        return [node, *elements]
    return elements


def rung_meant(pointing: Pointing) -> int:
    """Return the node of the ladder that a user means by pointing at a word."""
    page, kind = pointing.page, pointing.kind
    rungs, container = ladder(page, pointing.node, kind), page.flow.containers[pointing.node]
    if kind == "posts":
        return _message_meant(pointing, rungs)
    if kind not in BODY_KINDS:
        return rung_of_value(pointing.field, page, rungs) if pointing.field else rungs[0]
    # A word stands for its paragraph, but a line to be dropped does not take its neighbours with it.
    while container in rungs[1:] and not (kind == "drop" and _has_several_lines(page, rungs[1])):
        rungs = rungs[1:]
    while kind == "only" and len(rungs) > 1 and _is_only_part_of_body(pointing, rungs[0]):
        rungs = rungs[1:]
    sizes = [page.flow.lengths[one : page.snapshot.ends[one]].sum() for one in rungs]
    # Of several elements around the very same text, one with a name makes the steadier selector.
    named = (one for one, size in zip(rungs, sizes, strict=True) if size == sizes[0] and page.names[one].strip())
    return next(named, rungs[0])


def _message_meant(pointing: Pointing, rungs: list[int]) -> int:
    """A word stands for the whole message of its post: the nearest box around it that is no mere paragraph."""
    page, container = pointing.page, pointing.page.flow.containers[pointing.node]
    boxes = rungs[rungs.index(container) :] if container in rungs else rungs
    return next(
        (one for one in boxes if page.snapshot.tags[one] not in _PARAGRAPH_TAGS or page.names[one].strip()), boxes[0]
    )


def propose_for_field(pointing: Pointing, others: Sequence[Page] = (), ending: str = "") -> dict[str, Matches]:
    """A declared value comes first, since it outlives a redesign. `ending`, such as `::attr(href)`, ends the rest."""
    selectors = [selector + ending for selector in propose(pointing, others)]
    if pointing.field and selectors:
        selectors[:0] = declared_alike(pointing.field, selectors[0], [pointing.page, *others])[:_MOST_DECLARED]
    return {selector: find_matches(pointing.page, selector) for selector in selectors}


def propose(pointing: Pointing, others: Sequence[Page] = ()) -> dict[str, Matches]:
    """Return selectors with their matches: the best, and then the rest from the fewest matches to the most.

    `others` are some of the site's other pages. A snapshot with no HTML raises PageError.
    """
    risks, matches = dict[str, float](), dict[str, Matches]()
    for risk, selector in _candidates(pointing.page, pointing.node):
        # An article's own words are on no other page.
        if pointing.kind in ("keep", "drop") or not is_by_words(selector):
            found = find_matches(pointing.page, selector)
            if pointing.node in found.shown:
                risks[selector], matches[selector] = risk, found
    alike: dict[tuple[int, ...], list[str]] = {}
    for selector, found in matches.items():
        alike.setdefault(tuple(found.shown), []).append(selector)
    costs: dict[str, float] = {}
    for shown, misfit in _misfits(pointing, list(alike)).items():
        missed = {one: _ON_NO_OTHER_PAGE * _share_missed(one, others) for one in alike[shown][:_MOST_CHECKED]}
        steadiest = min(missed, key=lambda one: risks[one] + missed[one])
        # A drop that finds nothing on other pages does no harm there, so that is no reason to take a wider one.
        costs[steadiest] = risks[steadiest] + misfit + (0 if pointing.kind == "drop" else missed[steadiest])

    def count(selector: str) -> int:
        return len(matches[selector].shown)

    best, *rest = sorted(costs, key=costs.__getitem__)
    rest = [*sorted(rest, key=count)[:1], *rest[: _MOST_PROPOSALS - 2]]
    return {selector: matches[selector] for selector in (best, *sorted(rest, key=count))}


def short_name(page: Page, node: int) -> str:
    """Names an element, or the one that holds a text, as `div.post` or `p`."""
    snapshot = page.snapshot
    element = snapshot.parents[node] if snapshot.tags[node] == TEXT else node
    classes = [one.selector for one in class_selectors(snapshot.attribute(element, "class")) if one.selector[0] == "."]
    identifier = snapshot.attribute(element, "id")
    return snapshot.tags[element] + (classes[0] if classes else f"#{identifier}" if identifier else "")[:40]


def _candidates(page: Page, node: int) -> list[Candidate]:
    found = page.dom.counterpart(node)
    if isinstance(found, Text):
        return candidates_for_text(found)
    return candidates_for(page.dom.element_of(node), narrow=True)


def _has_several_lines(page: Page, element: int) -> bool:
    texts = (node for node in range(element, page.snapshot.ends[element]) if page.flow.lengths[node])
    return len({page.flow.paragraphs[node] for node in texts}) > 1


def _is_only_part_of_body(pointing: Pointing, element: int) -> bool:
    """What is under half as long as the present body, even with its like, is taken for one section of it."""
    snapshot, lengths = pointing.page.snapshot, pointing.page.flow.lengths
    if snapshot.tags[element] in _PARAGRAPH_TAGS:
        return True
    if snapshot.tags[element] in ("article", "main") or snapshot.tags[snapshot.parents[element]] == "body":
        return False
    best = next(iter(propose(replace(pointing, node=element)).values()))
    return bool(2 * lengths[best.nodes].sum() < lengths[pointing.body].sum())


def _share_missed(selector: str, pages: Sequence[Page]) -> float:
    return sum(not find_matches(page, selector) for page in pages) / len(pages) if pages else 0


def _misfits(pointing: Pointing, choices: list[tuple[int, ...]]) -> dict[tuple[int, ...], float]:
    """Say for each set of matched elements how far it is from what was meant."""
    page, means = pointing.page, cache(pointing.means)
    weights = page.flow.lengths.copy()
    # Only the text whose fate the rule changes counts.
    if pointing.kind in ("keep", "drop"):
        weights[np.isin(np.arange(len(weights)), pointing.body) == (pointing.kind == "keep")] = 0
    meant = _inside(page, [node for node in {node for shown in choices for node in shown} if means(node)])
    whole, misfits = max(weights[meant].sum(), 1), {}
    field = pointing.field
    for shown in choices:
        is_first_enough = field and not field.type.takes_every_match and shown[0] == pointing.node
        taken = _inside(page, shown[:1] if is_first_enough else shown)
        extra = weights[np.setdiff1d(taken, meant)].sum()
        misfit = _TAKES_TOO_LITTLE * weights[np.setdiff1d(meant, taken)].sum() / whole
        if extra:
            misfit += _TAKES_TOO_MUCH * (1 + extra / (extra + whole))
        elif not all(map(means, shown)):
            misfit += _IDLE_MATCH
        misfits[shown] = float(misfit)
    return misfits


def _inside(page: Page, elements: Sequence[int]) -> Nodes:
    is_inside = np.zeros(len(page.snapshot), dtype=bool)
    for element in elements:
        is_inside[element : page.snapshot.ends[element]] = True
    return np.flatnonzero(is_inside)
