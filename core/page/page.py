"""What follows from a snapshot alone. Each part is worked out when first needed, and no setting changes it."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes
from blocklens.core.inputs.source import site_of
from blocklens.core.page.class_names import Sought
from blocklens.core.page.dom import Dom
from blocklens.core.page.flow import Flow
from blocklens.core.page.linked_data import LinkedData
from blocklens.core.page.snapshot import Box, Snapshot, box_around

R = TypeVar("R")
_WORD_START = re.compile(r"[A-Z](?<=[a-z].)")
_MOST_HEADINGS = 3


class Paragraph(NamedTuple):
    nodes: list[int]
    container: int
    """This is the element that lays it out."""
    size: int
    """It is measured in UTF-8 bytes, which puts a Chinese character on a par with the letters that say as much."""
    prose: int
    """This is the part of its size that is outside links."""


class Page:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.flow = Flow(snapshot)
        self._derived: dict[Callable[[Page], Any], Any] = {}

    def once(self, derive: Callable[["Page"], R]) -> R:
        """Work out what a function makes of the page, one time for all the methods that ask."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast(R, self._derived[derive])

    def forget(self) -> None:
        """Drop what `once` has kept. Some of it refers back to the page, and would wait for the garbage collector."""
        self._derived.clear()

    @cached_property
    def address(self) -> str:
        """This is where it came from, or else where it declares itself to be."""
        head = self.snapshot.head
        addresses = (self.snapshot.url, head.canonical, *head.declared("og:url"), head.base)
        return next(filter(site_of, addresses), "")

    @cached_property
    def site(self) -> str:
        return site_of(self.address)

    @cached_property
    def dom(self) -> Dom:
        """This maps the page's HTML to the nodes and back. It raises PageError unless `snapshot.has_html`."""
        return Dom(self.snapshot)

    @cached_property
    def linked_data(self) -> LinkedData:
        snapshot, head = self.snapshot, self.snapshot.head
        headings = [self.flow.text(snapshot.subtree(node)) for node in snapshot.with_tag("h1")[:_MOST_HEADINGS]]
        titles = [head.title, *head.declared("og:title", "twitter:title"), *headings]
        return LinkedData(head.linked_data, self.address, titles)

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """Each node's own text is measured as `Paragraph.size` is."""
        sizes, pieces = self.flow.lengths.copy(), self.flow.pieces
        wide = [node for node in self.flow.texts if not pieces[node].isascii()]
        sizes[wide] = [len(pieces[node].encode(errors="replace")) for node in wide]
        return sizes

    @cached_property
    def prose(self) -> NDArray[np.int64]:
        return np.where(self.flow.link_lengths > 0, 0, self.sizes)

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        flow = self.flow
        runs = [list(run) for _, run in groupby(flow.texts, flow.paragraphs.__getitem__)]
        starts = np.array([run[0] for run in runs], dtype=np.intp)
        containers = [flow.containers[run[0]] for run in runs]
        sizes, prose = (np.add.reduceat(values, starts).tolist() for values in (self.sizes, self.prose))
        return list(map(Paragraph, runs, containers, sizes, prose))

    @cached_property
    def text_nodes(self) -> Nodes:
        return np.array(self.flow.texts, dtype=np.intp)

    @cached_property
    def paragraph_starts(self) -> Nodes:
        """This is each paragraph's first text."""
        return np.array([one.nodes[0] for one in self.paragraphs], dtype=np.intp)

    def paragraph_of(self, texts: Nodes) -> Nodes:
        """Return the place of each text's paragraph in `paragraphs`."""
        return self.paragraph_starts.searchsorted(texts, "right") - 1

    @cached_property
    def names(self) -> list[str]:
        """An element's names are its class, id and role, in lower case, with words kept apart."""
        found = [""] * len(self.snapshot)
        for names, nodes in self.nodes_by_names.items():
            for node in nodes:
                found[node] = names
        return found

    @cached_property
    def nodes_by_names(self) -> dict[str, list[int]]:
        """A page repeats its `names`, so whatever follows from them is best worked out once for each of these."""
        as_written = defaultdict[str, list[int]](list)
        for node, one in enumerate(self.snapshot.attributes):
            if one:
                as_written[f"{one.get('class', '')} {one.get('id', '')} {one.get('role', '')}"].append(node)
        found: dict[str, list[int]] = {}
        for written, nodes in as_written.items():
            names = _in_words(written)
            found[names] = sorted(found[names] + nodes) if names in found else nodes
        return found

    def named(self, sought: Sought) -> list[int]:
        """Return the elements whose `names` match, in order."""
        by_names = self.nodes_by_names
        likely = {names for stem in sought.stems if stem in self._all_names for names in by_names if stem in names}
        return sorted([node for names in filter(sought.search, likely) for node in by_names[names]])

    @cached_property
    def _all_names(self) -> str:
        return " ".join(self.nodes_by_names)

    def box_around(self, nodes: Nodes | list[int]) -> Box:
        return box_around(self.snapshot.boxes[nodes])


def _in_words(names: str) -> str:
    return names if names.islower() else _WORD_START.sub(lambda capital: "-" + capital[0], names).lower()
