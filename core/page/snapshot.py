"""The snapshot: all that the engine knows about a page.

Nodes are numbered in document order, so the subtree of node `i` is `range(i, ends[i])`.
What a reader cannot see has no node. It is in the page's HTML, which the snapshot keeps for `dom.py` to read.
"""

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.errors import PageError
from blocklens.core.base.files import write_output
from blocklens.core.base.nodes import Nodes

FORMAT_VERSION = 2
TEXT = "#text"
PICTURES = frozenset({"img", "svg", "canvas", "video", "embed", "iframe", "frame"})
CONTROLS = frozenset({"audio", "input", "select", "textarea", "meter", "progress"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
TOP, RIGHT, BOTTOM, LEFT = 1, 2, 4, 8
# The highest level takes several times as long, for a file that is a little smaller.
_COMPRESSION = 3

Boxes = NDArray[np.float64]
Box = tuple[float, float, float, float]
"""A box is its left, top, right and bottom, in CSS pixels from the page's corner."""
Display = Literal["inline", "inline-block", "block", "cell"]
Position = Literal["static", "float", "absolute", "fixed", "sticky"]
WhiteSpace = Literal["collapse", "lines", "keep"]


@dataclass(frozen=True, slots=True)
class Style:
    """Computed style. Colours are 0xRRGGBB as seen, with what lies behind them blended in."""

    display: Display = "inline"
    position: Position = "static"
    font_size: float = 16.0
    font_weight: int = 400
    font_family: str = ""
    italic: bool = False
    color: int = 0
    background: int = 0xFFFFFF
    textured: bool = False
    borders: int = 0
    white_space: WhiteSpace = "collapse"
    rtl: bool = False


@dataclass(frozen=True)
class Head:
    """The head has what the page declares about itself."""

    title: str = ""
    language: str = ""
    base: str = ""
    canonical: str = ""
    meta: Sequence[Sequence[str]] = ()
    linked_data: Sequence[str] = ()
    """This is the text of each JSON-LD script."""

    def declared(self, *names: str) -> list[str]:
        """Return the contents of the meta tags with these names, in the order of the names."""
        return [value for name in names for value in self._contents.get(name, ())]

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        found = defaultdict[str, list[str]](list)
        for name, value in self.meta:
            if value.strip():
                found[name].append(value.strip())
        return found


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A measured page. Get one from `blocklens.browser.capture`, or without a browser from `parse`."""

    source: str
    head: Head
    parents: Sequence[int]
    tags: Sequence[str]
    texts: Sequence[str]
    attributes: Sequence[Mapping[str, str] | None]
    places: Sequence[int]
    """A node's place is its position among the siblings with its tag, hidden ones included, from 1."""
    style_ids: Sequence[int]
    styles: Sequence[Style]
    boxes: Boxes = field(default_factory=lambda: np.zeros((0, 4)))
    """There is one `Box` for each node, or none if the page was not rendered."""
    viewport: Sequence[int] = (0, 0)
    size: Sequence[float] = (0, 0)
    url: str = ""
    """This is where the page was found after redirects or was saved from, and is empty if that is not known."""
    revealed: bool = False
    """Whether text that waited for a script was made to show."""
    lacks_styles: bool = False
    has_scripts: bool = False
    """Whether it has scripts that did not run."""
    is_cut_short: bool = False
    """Whether its record in an archive is cut short or has a wrong length."""
    status: str = ""
    """This is the HTTP status that a crawl gives the page, where that is not 200."""
    formulas: Sequence[int] = ()
    """Each of these texts stands for a formula's whole element, and has that element's place and, as `tag`, its tag."""
    unfolded: Sequence[int] = ()
    """These elements were folded away, and have been opened."""
    left_folded: Sequence[int] = ()
    """These elements hold folded text that was not opened."""
    markup: bytes = b""
    """A saved page that ran no script keeps its HTML here, in UTF-8."""
    dom_rows: bytes = b""
    """Where no markup parses to the DOM that was measured, that is here, as resources/js/dom.js writes it."""

    def __post_init__(self) -> None:
        self.boxes.flags.writeable = False

    def __len__(self) -> int:
        return len(self.tags)

    def __repr__(self) -> str:
        return f"<Snapshot of {self.source}, {len(self)} nodes>"

    @cached_property
    def rendered(self) -> bool:
        return len(self.boxes) > 0

    @property
    def has_html(self) -> bool:
        """A snapshot that was stored in format 1 has none."""
        return bool(self.markup or self.dom_rows)

    @cached_property
    def ends(self) -> list[int]:
        ends = list(range(1, len(self) + 1))
        parents = self.parents
        for node in range(len(self) - 1, 0, -1):
            if ends[node] > ends[parents[node]]:
                ends[parents[node]] = ends[node]
        return ends

    @cached_property
    def parent_array(self) -> Nodes:
        return np.fromiter(self.parents, np.intp, len(self))

    @cached_property
    def end_array(self) -> Nodes:
        return np.fromiter(self.ends, np.intp, len(self))

    @cached_property
    def style_of(self) -> list[Style]:
        """A text has its parent's style."""
        return [self.styles[style] for style in self.style_ids]

    def with_tag(self, *tags: str) -> list[int]:
        """Return the nodes that have one of these tags, in order."""
        return sorted([node for tag in tags for node in self._by_tag.get(tag, ())])

    @cached_property
    def _by_tag(self) -> dict[str, list[int]]:
        found = defaultdict[str, list[int]](list)
        for node, tag in enumerate(self.tags):
            found[tag].append(node)
        return found

    def with_attribute(self, name: str) -> list[int]:
        """Return the nodes that have this attribute, in order."""
        if name not in self._attribute_names:
            return []
        return [node for node, one in enumerate(self.attributes) if one and name in one]

    @cached_property
    def _attribute_names(self) -> set[str]:
        return set[str]().union(*filter(None, self.attributes))

    def children(self, node: int) -> list[int]:
        ends, found, child = self.ends, [], node + 1
        while child < ends[node]:
            found.append(child)
            child = ends[child]
        return found

    def ancestors(self, node: int) -> Iterator[int]:
        """They come from the parent up to the root."""
        while (node := self.parents[node]) >= 0:
            yield node

    def nearest(self, tag: str, node: int) -> int:
        """Return the nearest element of that tag around the node, or -1."""
        return next((one for one in self.ancestors(node) if self.tags[one] == tag), -1)

    def holds(self, ancestor: int, node: int) -> bool:
        return ancestor <= node < self.ends[ancestor]

    def common_ancestor(self, first: int, last: int) -> int:
        """Return the smallest element that holds both nodes."""
        while self.tags[first] == TEXT or not self.holds(first, last):
            first = self.parents[first]
        return first

    @cached_property
    def pictures(self) -> list[int]:
        """These pictures take up room, and have no node inside them."""
        with_area = np.flatnonzero((self.boxes[:, 2:] > self.boxes[:, :2]).all(axis=1)).tolist()
        return [node for node in with_area if self.tags[node] in PICTURES and self.ends[node] == node + 1]

    def subtree(self, node: int) -> Nodes:
        return np.arange(node, self.ends[node])

    def mask(self, nodes: Nodes | list[int]) -> NDArray[np.bool_]:
        """Tell for each node whether it is one of these."""
        is_among = np.zeros(len(self), dtype=bool)
        is_among[nodes] = True
        return is_among

    def mask_inside(self, nodes: Iterable[int]) -> NDArray[np.bool_]:
        """Tell for each node whether it is one of these, or is inside one. They come in order."""
        is_inside, end = np.zeros(len(self), dtype=bool), 0
        for node in nodes:
            if node >= end:
                end = self.ends[node]
                is_inside[node:end] = True
        return is_inside

    def attribute(self, node: int, name: str) -> str:
        attributes = self.attributes[node]
        return attributes.get(name, "") if attributes else ""

    def tag_in_html(self, node: int) -> str:
        """A formula is a text here, and an element in the page's HTML."""
        return self.attribute(node, "tag") or TEXT if self.tags[node] == TEXT else self.tags[node]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the snapshot as gzipped JSON."""
        data = {item.name: getattr(self, item.name) for item in fields(self)} | {
            "version": FORMAT_VERSION,
            "head": asdict(self.head),
            "styles": [asdict(style) for style in self.styles],
            "boxes": self.boxes.ravel().tolist(),
            "markup": self.markup.decode(),
            "dom_rows": self.dom_rows.decode(),
        }
        write_output(Path(path), gzip.compress(json.dumps(data).encode(), _COMPRESSION, mtime=0))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Snapshot":
        """Read what `save` wrote."""
        try:
            data = json.loads(gzip.decompress(Path(path).read_bytes()))
            if data.pop("version") > FORMAT_VERSION:
                raise PageError(f"{path} was saved by a newer Blocklens; upgrade to open it.")
            return from_json(data | {name: data.get(name, "").encode() for name in ("markup", "dom_rows")})
        except FileNotFoundError:
            raise PageError(f"There is no file at {path}.") from None
        except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
            raise PageError(f"{path} is not a readable Blocklens snapshot.") from error


def box_around(boxes: Boxes) -> Box:
    if not len(boxes):
        return 0, 0, 0, 0
    left, top = boxes[:, :2].min(axis=0).tolist()
    right, bottom = boxes[:, 2:].max(axis=0).tolist()
    return left, top, right, bottom


def from_json(data: Mapping[str, Any]) -> Snapshot:
    """Build a snapshot from the object that the measuring script returns, with `source` added."""
    typed: dict[str, Any] = {
        "head": Head(**data["head"]),
        "styles": tuple(Style(**style) for style in data["styles"]),
        "boxes": np.array(data["boxes"], dtype=np.float64).reshape(-1, 4),
    }
    plain: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in data.items()}
    return Snapshot(**(plain | typed))
