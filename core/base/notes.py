"""A note tells the user something about a page that bears on its result."""

from typing import NamedTuple


class Note(NamedTuple):
    code: str
    """Programs go by this word, so it never changes. docs/formats.md lists them all."""
    sentence: str
