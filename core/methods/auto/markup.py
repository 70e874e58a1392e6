"""The columns that come from tags and attributes."""

import re

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.outline import Column, Columns, Outline, numbered, running_sum
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.signals.furniture import Furniture, find_furniture

_OWN_TAGS = {"p": ("p",), "div": ("div",), "item": ("li", "dd", "dt"), "cell": ("td", "th")}
_AROUND = {
    "article": ("article",),
    "main": ("main",),
    "nav": ("nav",),
    "aside": ("aside",),
    "header": ("header",),
    "footer": ("footer",),
    "form": ("form",),
    "button": ("button", "label"),
    "figure": ("figure", "figcaption"),
    "list": ("ul", "ol", "dl"),
    "table": ("table",),
    "quote": ("blockquote",),
    "code": ("pre", "code"),
}
_PAGE_TYPES = {"news": "news", "article": "article|posting", "product": "product", "forum": "forum|question"}
_HINTS = {
    "talk": re.compile("forum|thread|topic|bbs|discus|communit|question|answer|issue|repl[yi]|/comments|论坛|社区"),
    "shop": re.compile("product|price|cart|shop|store|collection|catalog"),
    "story": re.compile(r"article|blog|news|story|/20\d\d"),
}
_FURNITURE_BITS = {kind: 1 << bit for bit, kind in enumerate(Furniture)}


class Kinds:
    """This tells which nodes are alike. Each array has a value for every node."""

    def __init__(self, page: Page) -> None:
        snapshot = page.snapshot
        self._snapshot = snapshot
        self.own = numbered(
            (tag, class_names.first_class(one["class"])) if one and "class" in one else (tag, "")
            for tag, one in zip(snapshot.tags, snapshot.attributes, strict=True)
        )
        """Nodes share a number here where they have one tag and first class."""
        paths = [0] * len(snapshot)
        numbers: dict[tuple[int, int], int] = {}
        for node, (parent, own) in enumerate(zip(snapshot.parents, self.own.tolist(), strict=True)):
            paths[node] = numbers.setdefault((paths[max(parent, 0)], own), len(numbers) + 1)
        self.paths = np.array(paths, dtype=np.intp)
        """Here all their ancestors must match too."""
        self.twins = np.bincount(self.paths)[self.paths]

    def having(self, *tags: str) -> Column:
        found = np.zeros(len(self._snapshot), dtype=bool)
        found[self._snapshot.with_tag(*tags)] = True
        return found


def columns(evidence: Evidence, outline: Outline, containers: Nodes, kinds: Kinds) -> Columns:
    page, snapshot, firsts = evidence.page, evidence.page.snapshot, outline.firsts
    found: Columns = {f"tag_{name}": kinds.having(*tags)[containers] for name, tags in _OWN_TAGS.items()}
    found["tag_heading"] = np.sum([level * kinds.having(f"h{level}")[containers] for level in range(1, 7)], axis=0)
    found["tag_classed"] = np.array([bool(snapshot.attribute(node, "class")) for node in containers.tolist()])
    # A caption comes straight after its picture.
    pictures = running_sum(kinds.having("img", "video"))[firsts]
    found["picture_before"], found["picture_after"] = (
        np.diff(pictures, prepend=0),
        np.diff(pictures, append=pictures[-1]),
    )
    bits = np.zeros(len(snapshot), dtype=np.intp)
    for bit, tags in enumerate(_AROUND.values()):
        bits[snapshot.with_tag(*tags)] = 1 << bit
    around = outline.from_ancestors(bits, np.bitwise_or)[firsts]
    found |= {f"inside_{name}": around >> bit & 1 for bit, name in enumerate(_AROUND)}
    furniture = np.zeros(len(snapshot), dtype=np.intp)
    furniture[list(evidence.running_text.furniture)] = 1
    furniture[0] = 0
    found["furniture"] = outline.from_ancestors(furniture, np.add)[firsts]
    comments = np.zeros(len(snapshot), dtype=bool)
    comments[[node for node, kind in evidence.running_text.furniture.items() if kind == Furniture.COMMENTS]] = True
    found["furniture_comments"] = in_comments = outline.from_ancestors(comments, np.logical_or)[firsts]
    everything = np.arange(len(snapshot))
    title = evidence.title.nodes[0] if len(evidence.title.nodes) else 0
    others = kinds.having("article") & ~((everything <= title) & (title < outline.ends))
    found["inside_another"] = outline.from_ancestors(others, np.logical_or)[firsts]

    found["inside_fold"] = outline.from_ancestors(np.isin(everything, snapshot.unfolded), np.logical_or)[firsts]
    found |= _kinds_of_furniture(page, outline, int(title))

    declared = f"{page.linked_data.types} {' '.join(snapshot.head.declared('og:type'))}".lower()
    page_wide: dict[str, float] = {
        f"page_{name}": bool(re.search(pattern, declared)) for name, pattern in _PAGE_TYPES.items()
    }
    page_wide["page_dated"] = bool(snapshot.head.declared("article:published_time"))
    page_wide["page_has_main"] = bool(found["inside_main"].any())
    page_wide["page_has_article"] = bool(found["inside_article"].any())
    page_wide["page_comments"] = outline.sizes[in_comments].sum() / outline.sizes.sum()
    page_wide |= _hints(page)
    return found | {name: np.full(len(firsts), value) for name, value in page_wide.items()}


def _kinds_of_furniture(page: Page, outline: Outline, title: int) -> Columns:
    """What holds the title is the page's frame, whatever it is called."""
    bits = np.zeros(len(page.snapshot), dtype=np.intp)
    for node, kind in page.once(find_furniture).items():
        if not page.snapshot.holds(node, title):
            bits[node] = _FURNITURE_BITS[kind]
    around = outline.from_ancestors(bits, np.bitwise_or)[outline.firsts]
    return {f"furniture_is_{kind.name.lower()}": around & bit > 0 for kind, bit in _FURNITURE_BITS.items()}


def _hints(page: Page) -> dict[str, float]:
    """Its address, software and class names suggest what sort of page it is. Replies are body only on a forum."""
    snapshot, head = page.snapshot, page.snapshot.head
    address = snapshot.url or head.canonical or "".join(head.declared("og:url")[:1])
    outside = " ".join([address, *head.declared("generator", "og:site_name"), head.title[-24:]]).lower()
    classes = {one["class"] for one in snapshot.attributes if one and "class" in one}
    names = " ".join(classes).lower()
    found = {"page_address_depth": address.rstrip("/").count("/") if address else np.nan}
    for name, pattern in _HINTS.items():
        found[f"page_{name}_address"] = len(pattern.findall(outside))
        found[f"page_{name}_names"] = len(pattern.findall(names)) / max(len(classes), 20)
    return found
