"""Sets of a snapshot's nodes, which are known by their numbers."""

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.intp]


def no_nodes() -> Nodes:
    return np.zeros(0, dtype=np.intp)
