"""A forest that LightGBM has trained, read from LightGBM's text and evaluated with NumPy.

LightGBM itself brings SciPy, which would be a third of a server's install, and is slow to import.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from blocklens.core.methods.auto.network import Matrix
from blocklens.core.methods.auto.outline import Column

_Indices = NDArray[np.intp]
# A split's `decision_type` says where a missing value goes: 8 right, 10 left, and 0 or 2 wherever zero goes.
# So each column is laid out three times, with its missing values filled in to go each of those ways.
_FILLINGS = (np.inf, -np.inf, 0)
_FILLING_OF_TYPE = {8: 0, 10: 1, 0: 2, 2: 2}
_MOST_LEAVES = 256
"""A leaf's number within its tree is one byte."""
_ROWS_AT_ONCE = 128


class _Level(NamedTuple):
    """The splits of all trees that are equally high above their deepest leaf."""

    nodes: slice
    tests: _Indices
    left: _Indices
    right: _Indices


@dataclass(frozen=True, eq=False)
class Forest:
    """Nodes are numbered across the trees. The first numbers stand for leaves, and the splits follow by level."""

    text: str
    columns: _Indices
    thresholds: Matrix
    """With `columns`, these are the tests. Many splits share one."""
    levels: list[_Level]
    roots: _Indices
    values: Column
    first_values: _Indices
    """Each tree's leaves start at this place in `values`."""

    def log_odds(self, rows: Matrix) -> Column:
        odds = np.zeros(len(rows))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            odds[part] = self.values.take(self.first_values[:, None] + self._leaves(rows[part])).sum(axis=0)
        return odds

    def _leaves(self, rows: Matrix) -> NDArray[np.uint8]:
        """Return the leaf that each row reaches in each tree.

        Walking down is slow in NumPy. So, from the bottom up, each split takes the leaf of the child that it chooses.
        """
        is_missing = np.isnan(rows.T)
        laid_out = np.concatenate([np.where(is_missing, filling, rows.T) for filling in _FILLINGS])
        goes_right = (laid_out.take(self.columns, axis=0) > self.thresholds).view(np.uint8)
        leaves = np.empty((self.levels[-1].nodes.stop if self.levels else _MOST_LEAVES, len(rows)), np.uint8)
        leaves[:_MOST_LEAVES] = np.arange(_MOST_LEAVES)[:, None]
        for level in self.levels:
            left, change = leaves.take(level.left, axis=0), leaves.take(level.right, axis=0)
            # This is `np.where(goes_right, right, left)`, which is many times slower on bytes.
            change -= left
            change *= goes_right.take(level.tests, axis=0)
            np.add(left, change, out=leaves[level.nodes])
        return leaves.take(self.roots, axis=0)


def read_forest(text: str, column_count: int) -> Forest:
    """Raises ValueError or LookupError for a text that is damaged, or has a kind of tree that is never trained."""
    leaf_counts, features = _listed(text, "num_leaves", np.intp), _listed(text, "split_feature", np.intp)
    values, thresholds = _listed(text, "leaf_value", np.float64), _listed(text, "threshold", np.float64)
    fillings = np.array([_FILLING_OF_TYPE[one] for one in _listed(text, "decision_type", np.intp).tolist()], np.intp)
    # Within its tree, a split has a number from 0 up, and a leaf has one from -1 down.
    children = np.stack([_listed(text, "left_child", np.intp), _listed(text, "right_child", np.intp)])
    split_counts = leaf_counts - 1
    first_splits = _MOST_LEAVES + np.cumsum(split_counts) - split_counts
    is_sound = (
        {len(features), len(thresholds), len(fillings), children.shape[1]} == {split_counts.sum()}
        and len(values) == leaf_counts.sum()
        and leaf_counts.max() <= _MOST_LEAVES
        and np.all((features >= 0) & (features < column_count))
        and np.all(np.maximum(children + 1, ~children) < np.repeat(leaf_counts, split_counts))
    )
    if not is_sound:
        raise ValueError

    children = np.where(children < 0, ~children, children + np.repeat(first_splits, split_counts))
    # A complex number holds a column and a threshold, so that equal pairs are found quickly.
    pairs = fillings * column_count + features + 1j * _rounded_down(thresholds)
    tests, test_of_split = np.unique(pairs, return_inverse=True)
    levels, numbers = _in_levels(children, test_of_split)
    roots = numbers[np.where(split_counts > 0, first_splits, 0)]
    columns, thresholds = tests.real.astype(np.intp), tests.imag.astype(np.float32)[:, None]
    return Forest(text, columns, thresholds, levels, roots, values, np.cumsum(leaf_counts) - leaf_counts)


def _in_levels(children: _Indices, tests: _Indices) -> tuple[list[_Level], _Indices]:
    """Return the levels from the bottom up, and each node's new number."""
    numbers = np.concatenate([np.arange(_MOST_LEAVES), np.full(len(tests), -1)])
    levels, waiting, start = [], np.arange(len(tests)), _MOST_LEAVES
    while len(waiting):
        left, right = numbers[children[:, waiting]]
        is_ready = (left >= 0) & (right >= 0)
        if not is_ready.any():
            raise ValueError
        ready, waiting = waiting[is_ready], waiting[~is_ready]
        numbers[_MOST_LEAVES + ready] = start + np.arange(len(ready))
        levels.append(_Level(slice(start, start + len(ready)), tests[ready], left[is_ready], right[is_ready]))
        start += len(ready)
    return levels, numbers


def _rounded_down(thresholds: Column) -> Matrix:
    """Rows have single precision. An infinite threshold parts off the missing values, so it must stay below them."""
    largest = np.finfo(np.float32).max
    nearest = np.clip(thresholds, -largest, largest).astype(np.float32)
    return np.where(nearest > thresholds, np.nextafter(nearest, -largest), nearest)


def _listed(text: str, key: str, kind: type[np.intp | np.float64]) -> Column:
    """Each tree has a line such as `threshold=2.5 0.8`. Return the numbers of all those lines."""
    return np.fromstring(" ".join(re.findall(f"\n{key}=(.+)", text)), dtype=kind, sep=" ")
