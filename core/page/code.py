"""Where a page has blocks of code, and where their lines start."""

import re

from blocklens.core.page import class_names
from blocklens.core.page.snapshot import TEXT, Snapshot

# Highlighters and editors that lay code out without `pre`.
_BLOCK_NAMES = frozenset(
    """syntaxhighlighter crayon-pre urvanov-syntax-highlighter-pre js-file-line-container CodeMirror-code cm-content
    ace_text-layer view-lines dp-highlighter enlighter""".split()  # noqa: SIM905
)
_MONOSPACE = re.compile("mono|courier|consol|menlo|monaco|code|fixed|typewriter|terminal", re.IGNORECASE)
_PROPORTIONAL = re.compile("serif|georgia|times|garamond|palatino|baskerville|arial|helvetica|verdana", re.IGNORECASE)


def is_verse_name(names: str) -> bool:
    return class_names.VERSE.search(names.lower()) is not None


def starts_code(snapshot: Snapshot, node: int) -> bool:
    """Whether an element that is in no block of code is one."""
    tag, style, names = snapshot.tags[node], snapshot.style_of[node], snapshot.attribute(node, "class")
    if tag == "pre":
        is_prose = is_verse_name(names) or (
            _PROPORTIONAL.search(style.font_family) and not _is_monospace(style.font_family)
        )
        return not is_prose or "code" in snapshot.tags[node : snapshot.ends[node]]
    if style.white_space == "keep" and style.display in ("block", "cell") and _is_monospace(style.font_family):
        return True
    if tag == "table" and class_names.CODE_TABLE.search(names.lower()) and _is_numbered_listing(snapshot, node):
        return True
    return _is_lone_listing(snapshot, node) if tag == "code" else not _BLOCK_NAMES.isdisjoint(names.split())


def starts_line(snapshot: Snapshot, node: int) -> bool:
    """Such an element is a line by the site's style sheet, which may be missing."""
    if snapshot.tags[node] == "code" and snapshot.tags[snapshot.parents[node]] == "pre":
        return True
    return class_names.CODE_LINE.search(snapshot.attribute(node, "class")) is not None


def _is_lone_listing(snapshot: Snapshot, code: int) -> bool:
    """A `code` element of several lines, with nothing else in its block, is a listing that has no `pre`."""
    parent, end = snapshot.parents[code], snapshot.ends[code]
    if parent != code - 1 or snapshot.ends[parent] != end or snapshot.style_of[parent].display != "block":
        return False
    tags = snapshot.tags[code:end]
    text = "".join(text for tag, text in zip(tags, snapshot.texts[code:end], strict=True) if tag == TEXT)
    return tags.count("br") > 1 or (snapshot.tags[parent] == "div" and text.strip().count("\n") > 1)


def _is_numbered_listing(snapshot: Snapshot, table: int) -> bool:
    """Such a table has a row for each line, with its number and its code."""
    nodes = slice(table, snapshot.ends[table])
    tags, first = snapshot.tags[nodes], next(filter(str.strip, snapshot.texts[nodes]), "")
    return first.strip().isdecimal() and 1 < tags.count("tr") == tags.count("code") == tags.count("td") / 2


def _is_monospace(family: str) -> bool:
    return _MONOSPACE.search(family) is not None
