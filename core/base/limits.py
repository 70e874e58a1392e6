"""The most that a page may be. Each is well above real pages, and past it a page is refused."""

MOST_BYTES = 64 * 2**20
"""Of a file, of what it unpacks to, and of each style sheet or picture."""
MOST_NODES = 200_000
"""Of tags in the markup, and of visible elements and texts."""
MOST_DEPTH = 1_000
"""Of elements inside one another. Chromium flattens markup at 512, so a small page that is deeper still opens."""
DEFAULT_TIMEOUT = 30.0
"""Seconds that a page may take to load and be measured."""

_EXCESS = {
    "bytes": f"is larger than the limit of {MOST_BYTES // 2**20} MB",
    "nodes": f"has more than the limit of {MOST_NODES:,} nodes",
    "depth": f"is nested deeper than the limit of {MOST_DEPTH:,} elements",
}


def past_limit(name: str, limit: str) -> str:
    return f"{name} {_EXCESS[limit]}."
