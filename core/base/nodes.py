"""Sets of a snapshot's nodes, which are known by their numbers."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Nodes = NDArray[np.intp]


def no_nodes() -> Nodes:
    return np.zeros(0, dtype=np.intp)


def totals_before(values: ArrayLike) -> list[int]:
    """Return the prefix sums, from 0. The sum of `values[start:stop]` is `totals[stop] - totals[start]`."""
    return [0, *np.cumsum(values).tolist()]


def totals_inside(values: NDArray[np.int64] | NDArray[np.bool_], ends: Nodes) -> NDArray[np.int64]:
    """Add up each node's value and those of all the nodes inside it."""
    totals = values.cumsum()
    return np.asarray(totals[ends - 1] - totals + values)
