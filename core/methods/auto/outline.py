"""The element tree and its paragraphs as arrays, so that a question about every paragraph is a few numpy calls."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes

Column = NDArray[Any]
"""A value for each paragraph, or for each node."""
Columns = dict[str, Column]
LEVELS = 4


@dataclass(frozen=True, eq=False)
class Outline:
    parents: Nodes
    """The root is its own parent."""
    ends: Nodes
    firsts: Nodes
    """This is each paragraph's first text."""
    sizes: Column

    @cached_property
    def spans(self) -> tuple[Nodes, Nodes]:
        """For each node, these give the range of the paragraphs that start in it."""
        return np.searchsorted(self.firsts, np.arange(len(self.ends))), np.searchsorted(self.firsts, self.ends)

    @cached_property
    def levels(self) -> list[Nodes]:
        """These are each paragraph's ancestors that hold more paragraphs than the one before, so no wrappers."""
        start, stop = self.spans
        counts = stop - start
        # The outermost wrapper of each node, by pointer jumping.
        outermost = np.where(counts[self.parents] == counts, self.parents, np.arange(len(counts)))
        for _ in self._jumps:
            outermost = outermost[outermost]
        levels = [self.firsts]
        for _ in range(LEVELS):
            levels.append(self.parents[outermost[levels[-1]]])
        return levels[1:]

    def from_ancestors(self, values: Column, combine: np.ufunc) -> Column:
        """Combines each node's value with all its ancestors'. For a sum, the root's must be 0."""
        for up in self._jumps:
            values = combine(values, values.take(up))
        return values

    def sum_of_nodes(self, values: Column, nodes: Nodes) -> Column:
        """Returns the sum of the nodes' values in each of some subtrees."""
        sums = running_sum(values)
        return np.subtract(sums[self.ends[nodes]], sums[nodes])

    def sum_of_paragraphs(self, values: Column, nodes: Nodes) -> Column:
        """Returns the sum of the paragraphs' values in each of some subtrees."""
        sums, (start, stop) = running_sum(values), self.spans
        return np.subtract(sums[stop[nodes]], sums[start[nodes]])

    def mean_of_paragraphs(self, values: Column, nodes: Nodes) -> Column:
        """Returns the mean of the paragraphs' values in each of some subtrees. A long paragraph counts for more."""
        return ratio(self.sum_of_paragraphs(values * self.sizes, nodes), self.sum_of_paragraphs(self.sizes, nodes))

    @cached_property
    def _jumps(self) -> list[Nodes]:
        jumps = [self.parents]
        while jumps[-1].any():
            jumps.append(jumps[-1][jumps[-1]])
        return jumps


def running_sum(values: Column) -> Column:
    """Returns the sum of all before each position, and then the whole."""
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:])
    return sums


def shifted(values: Column, by: int) -> Column:
    """Each paragraph gets the value of the one `by` places after it, or -1 past either end."""
    moved = np.full(len(values), -1.0)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def window(values: Column, start: int, stop: int) -> Column:
    """Returns the sum over the paragraphs from `start` to before `stop` places on."""
    sums, at = running_sum(values), np.arange(len(values))
    return np.subtract(sums.take(at + stop, mode="clip"), sums.take(at + start, mode="clip"))


def by_group(groups: Nodes, values: Column) -> Column:
    """Each paragraph gets the sum over its group."""
    return np.bincount(groups, values)[groups]


def ratio(part: Column | float, whole: Column | float) -> Column:
    return np.asarray(part / np.maximum(whole, 1e-6))


def numbered(keys: Iterable[object]) -> Nodes:
    """Equal keys get one number, which is the position of the first of them."""
    positions: dict[object, int] = {}
    return np.fromiter(map(positions.setdefault, keys, count()), np.intp)


def last_marked(marks: Column) -> Nodes:
    """Returns for each paragraph the nearest marked one at or before it, or -1."""
    return np.maximum.accumulate(np.where(marks, np.arange(len(marks)), -1))


def for_whole_page(values: Mapping[str, float], paragraphs: int) -> Columns:
    """Make a column of each value, which is the same for every paragraph."""
    rows = np.array([*values.values()], dtype=np.float64)[:, None].repeat(paragraphs, axis=1)
    return dict(zip(values, rows, strict=True))


def matrix(columns: Columns, names: Sequence[str], rows: Column | slice = slice(None)) -> NDArray[np.float32]:
    return np.array([columns[name] for name in names], dtype=np.float32).T[rows]
