"""Repeated structure: elements that one template has made, such as the posts of a thread or their signatures."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT, Snapshot

_SERIAL = re.compile(r"\d.*")
# An element with no name is known by its nearest named ancestor, up to so many levels above it.
_LONGEST_PATH = 3


def all_like(page: Page, node: int) -> Nodes:
    """Return the nodes of every element of the same kind as this one, itself included, in document order.

    A text stands for the element that holds it.
    """
    snapshot = page.snapshot
    path = [snapshot.parents[node] if snapshot.tags[node] == TEXT else node]
    while path[-1] and not _names(snapshot, path[-1]):
        path.append(snapshot.parents[path[-1]])
    # Each match is a path too, and grows by one ancestor at a time.
    matches = [[one] for one in range(len(snapshot)) if _is_alike(snapshot, one, path[0])]
    for ancestor in path[1:]:
        longer = ([*match, snapshot.parents[match[-1]]] for match in matches if match[-1])
        matches = [match for match in longer if _is_alike(snapshot, match[-1], ancestor)]
    for level, own in enumerate(path[:-1]):
        if _has_fixed_places(matches, level):
            matches = [match for match in matches if snapshot.places[match[level]] == snapshot.places[own]]
    return np.unique(np.concatenate([snapshot.subtree(match[0]) for match in matches]))


def group_by_kind(snapshot: Snapshot, elements: Iterable[int]) -> dict[str, list[int]]:
    """Group elements under selectors such as `div.message` or `li.reply > div`. One element may be in several groups.

    The elements come in document order.
    """
    groups: dict[str, list[int]] = defaultdict(list)
    first_kinds: dict[int, str] = {}
    tags, parents, attributes = snapshot.tags, snapshot.parents, snapshot.attributes
    for node in elements:
        own = attributes[node]
        kinds = _kinds(tags[node], own.get("class", ""), own.get("id", "")) if own else ()
        if not kinds:
            above = first_kinds.get(parents[node], tags[parents[node]])
            if above.count(">") >= _LONGEST_PATH:
                above = above.partition(" > ")[2]
            kinds = (f"{above} > {tags[node]}",)
        first_kinds[node] = kinds[0]
        for kind in kinds:
            groups[kind].append(node)
    return groups


@lru_cache(maxsize=4096)
def _kinds(tag: str, classes: str, identifier: str) -> tuple[str, ...]:
    """Serial numbers are left out, so that `post-17` and `post-18` are of one kind."""
    names = [f".{name}" for name in classes.split() if not class_names.STATE.search(name)]
    if identifier:
        names.append(f"#{identifier}")
    return tuple(dict.fromkeys(tag + _SERIAL.sub("*", name) for name in names))


def _names(snapshot: Snapshot, node: int) -> set[str]:
    """An identifier counts only where there is no class, since few items of a list share even the start of one."""
    classes = _kinds("", snapshot.attribute(node, "class"), "")
    return set(classes or _kinds("", "", snapshot.attribute(node, "id")))


def _is_alike(snapshot: Snapshot, first: int, second: int) -> bool:
    """Two elements are alike where they have one tag and share most of their names."""
    if snapshot.tags[first] != snapshot.tags[second]:
        return False
    ours, theirs = _names(snapshot, first), _names(snapshot, second)
    return ours == theirs or 2 * len(ours & theirs) > (len(ours) + len(theirs)) / 2


def _has_fixed_places(matches: list[list[int]], level: int) -> bool:
    """Tell whether several parents all have the same number of matches, as a table's rows do. Position then matters."""
    children = Counter(parent for parent, _ in {(match[level + 1], match[level]) for match in matches})
    return len(children) > 1 and len(set(children.values())) == 1
