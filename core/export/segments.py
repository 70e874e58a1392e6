"""The block tree as the object that `blocklens segment` writes."""

from typing import Any

from blocklens.core.page.snapshot import Box
from blocklens.core.vips.tree import Tree


def rect_of(box: Box) -> list[float]:
    """Return the left, the top, the width and the height."""
    left, top, right, bottom = box
    return [round(value, 1) for value in (left, top, right - left, bottom - top)]


def segment_record(tree: Tree, pdoc: int) -> dict[str, Any]:
    records: dict[str, dict[str, Any]] = {}
    for block in tree.shown(pdoc):
        records[block.name] = {"name": block.name, "rect": rect_of(block.box), "doc": block.doc, "children": []}
        if block.parent:
            records[block.parent.name]["children"].append(records[block.name])
    return {
        "source": tree.layout.snapshot.source,
        "blocks": records[tree.root.name],
        "segments": [block.text for block in tree.leaves(pdoc)],
        "error": None,
    }


def failed_segment_record(source: str, error: str) -> dict[str, Any]:
    return {"source": source, "blocks": None, "segments": [], "error": error}
