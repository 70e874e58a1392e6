"""The columns that come from tags and attributes."""

import re

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.outline import Column, Columns, Outline, for_whole_page, numbered, running_sum
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.furniture import Furniture, find_furniture

_OWN_TAGS = {"p": ("p",), "div": ("div",), "item": ("li", "dd", "dt"), "cell": ("td", "th")}
_NUMBER_OF_TAG = {tag: number for number, tags in enumerate(_OWN_TAGS.values()) for tag in tags}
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
_FURNITURE_COLUMNS = [f"furniture_is_{kind.name.lower()}" for kind in Furniture]


class Kinds:
    """This tells which nodes are alike. Each array has a value for every node."""

    def __init__(self, page: Page) -> None:
        snapshot = page.snapshot
        self._snapshot = snapshot
        kinds = list(snapshot.tags)
        self.classes = {node: one["class"] for node, one in enumerate(snapshot.attributes) if one and "class" in one}
        first_classes = {one: class_names.first_class(one) for one in set(self.classes.values())}
        for node, classes in self.classes.items():
            if first := first_classes[classes]:
                kinds[node] += f" {first}"
        self.own = numbered(kinds)
        """Nodes share a number here where they have one tag and first class."""
        count = len(snapshot)
        paths = [-1] * count
        numbers: dict[int, int] = {}
        for node, parent, own in zip(range(count), snapshot.parents, self.own.tolist(), strict=True):
            paths[node] = numbers.setdefault(paths[parent] * count + own, node)
        self.paths = np.array(paths, dtype=np.intp)
        """Here all their ancestors must match too."""
        self.twins = np.bincount(self.paths)[self.paths]

    def having(self, *tags: str) -> Column:
        return self._snapshot.mask(self._snapshot.with_tag(*tags))


def columns(evidence: Evidence, outline: Outline, containers: Nodes, kinds: Kinds) -> Columns:
    page, snapshot, firsts = evidence.page, evidence.page.snapshot, outline.firsts
    tags = [snapshot.tags[node] for node in containers.tolist()]
    own_tags = np.array([_NUMBER_OF_TAG.get(tag, -1) for tag in tags])
    found: Columns = {f"tag_{name}": own_tags == number for number, name in enumerate(_OWN_TAGS)}
    found["tag_heading"] = np.array([int(tag[1]) if tag in HEADINGS else 0 for tag in tags])
    found["tag_classed"] = np.array([bool(kinds.classes.get(node)) for node in containers.tolist()])
    # A caption comes straight after its picture.
    pictures = running_sum(kinds.having("img", "video"))[firsts]
    between = pictures[1:] - pictures[:-1]
    found["picture_before"], found["picture_after"] = np.append(pictures[0], between), np.append(between, 0)
    bits = np.zeros(len(snapshot), dtype=np.intp)
    for bit, alike in enumerate(_AROUND.values()):
        bits[snapshot.with_tag(*alike)] = 1 << bit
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

    found["inside_fold"] = outline.from_ancestors(snapshot.mask(list(snapshot.unfolded)), np.logical_or)[firsts]
    found |= _kinds_of_furniture(page, outline, int(title))

    declared = f"{page.linked_data.types} {' '.join(snapshot.head.declared('og:type'))}".lower()
    page_wide: dict[str, float] = {
        f"page_{name}": bool(re.search(pattern, declared)) for name, pattern in _PAGE_TYPES.items()
    }
    page_wide["page_dated"] = bool(snapshot.head.declared("article:published_time"))
    page_wide["page_has_main"] = bool(found["inside_main"].any())
    page_wide["page_has_article"] = bool(found["inside_article"].any())
    page_wide["page_comments"] = outline.sizes[in_comments].sum() / outline.sizes.sum()
    page_wide |= _hints(page, set(kinds.classes.values()))
    return found | for_whole_page(page_wide, len(firsts))


def _kinds_of_furniture(page: Page, outline: Outline, title: int) -> Columns:
    """What holds the title is the page's frame, whatever it is called."""
    bits = np.zeros(len(page.snapshot), dtype=np.intp)
    for node, kind in page.once(find_furniture).items():
        if not page.snapshot.holds(node, title):
            bits[node] = _FURNITURE_BITS[kind]
    around = outline.from_ancestors(bits, np.bitwise_or)[outline.firsts]
    bits_around = around & np.array([*_FURNITURE_BITS.values()])[:, None]
    return dict(zip(_FURNITURE_COLUMNS, bits_around > 0, strict=True))


def _hints(page: Page, classes: set[str]) -> dict[str, float]:
    """Its address, software and class names suggest what sort of page it is. Replies are body only on a forum."""
    snapshot, head = page.snapshot, page.snapshot.head
    address = snapshot.url or head.canonical or "".join(head.declared("og:url")[:1])
    outside = " ".join([address, *head.declared("generator", "og:site_name"), head.title[-24:]]).lower()
    names = " ".join(classes).lower()
    found = {"page_address_depth": address.rstrip("/").count("/") if address else np.nan}
    for name, pattern in _HINTS.items():
        found[f"page_{name}_address"] = len(pattern.findall(outside))
        found[f"page_{name}_names"] = len(pattern.findall(names)) / max(len(classes), 20)
    return found
