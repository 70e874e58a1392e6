"""The most that a page may be. Each is well above real pages, and past it a page is refused."""

MOST_BYTES = 64 * 2**20
"""The limit for a file, for what it unpacks to, and for each style sheet or picture."""
MOST_NODES = 200_000
"""The limit for the tags in the markup, and for the visible elements and texts."""
MOST_DEPTH = 1_000
"""The deepest nesting of elements. Chromium flattens markup at 512, so a small page that is deeper still opens."""
DEFAULT_TIMEOUT = 30.0
"""The seconds allowed for one page."""
LONGEST_TIMEOUT = 2_000_000
"""Qt's timers count milliseconds in 32 bits."""

_EXCESS = {
    "bytes": f"is larger than the limit of {MOST_BYTES // 2**20} MB",
    "nodes": f"has more than the limit of {MOST_NODES:,} nodes",
    "depth": f"is nested deeper than the limit of {MOST_DEPTH:,} elements",
}


def past_limit(name: str, limit: str) -> str:
    return f"{name} {_EXCESS[limit]}."
