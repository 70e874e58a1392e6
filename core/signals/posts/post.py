"""Reading one item of a discussion: its message, its writer and its day."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.byline import Fact
from blocklens.core.signals.headline import fold
from blocklens.core.signals.posts.cues import LONGEST_NAME, Cues, between, could_name_writer
from blocklens.core.signals.posts.frames import Item
from blocklens.core.signals.written_date import read_date

_BESIDE_MESSAGE = re.compile(
    r"(?<![a-z])(?:reply|actions?|controls|buttons?|btn|toolbar|share|likes?|reactions?|votes?|footer|meta|metadata"
    r"|lastedit\w*|last-edit|edited|edit|vcard|avatar|tags|respond)(?![a-z])"
)
_BEFORE_NAME = re.compile(r"^\W*(?:(?:posted |written |comment |submitted )?by|von|par|por)\b\W*|^[\s:,·|–—-]+", re.I)
_AFTER_NAME = re.compile(
    r"(?:\s(?:says|said|wrote|sagt|sagte|schrieb|schreibt|meint|dit|dice|on|am)|说道?)?[\s:：,·|–—-]{0,5}$", re.I
)
_CLOCK = re.compile(r"\d:\d\d")
_LONGEST_LABEL = 80
_EMPHASIS = frozenset({"b", "strong", *HEADINGS})


@dataclass(frozen=True, eq=False)
class Post:
    """This is a post of a thread, or a comment."""

    name: str
    nodes: Nodes
    """These are the texts of its message."""
    frame: range
    """These nodes are the message with what stands around it, such as the writer's name."""
    author: Fact | None
    date: Fact | None

    def record(self, page: Page) -> dict[str, str | None]:
        author, date = (fact.value if fact else None for fact in (self.author, self.date))
        return {"text": page.flow.text(self.nodes), "author": author, "date": date}


class PostReader:
    def __init__(self, page: Page, cues: Cues, items: Sequence[Item]) -> None:
        self._page, self._cues, self._count = page, cues, len(items)
        pieces = page.flow.pieces
        self._items_with = Counter(text for item in items for text in {pieces[one] for one in self._texts(item.frame)})
        self._addresses = defaultdict[str, set[str]](set)
        """This has, for the words of each link, where the first such link in each item leads."""
        for item in items:
            for words, address in {pieces[node]: cues.address(node) for node in reversed(item.writers)}.items():
                self._addresses[words] |= {address} - {""}

    def message(self, item: Item) -> list[int]:
        """Return the texts of the message, without what the template has put among them."""
        page, cues = self._page, self._cues
        snapshot, whole = page.snapshot, cues.writing(item.message.start, item.message.stop)
        texts, node = [], item.message.start + 1
        while node < item.message.stop:
            end, names = snapshot.ends[node], page.names[node]
            is_named = names and _BESIDE_MESSAGE.search(names) and snapshot.style_of[node].white_space != "keep"
            if snapshot.tags[node] == "button" or (is_named and 2 * cues.writing(node, end) <= whole):
                node = end
                continue
            if page.flow.pieces[node]:
                texts.append(node)
            node += 1
        return self._without_credit_lines(item, texts)

    def subject_line(self, item: Item) -> list[int]:
        """Return the heading that a writer gave a comment. It stands between the name or the day and the message."""
        snapshot, flow = self._page.snapshot, self._page.flow
        credits = [node for node in (*item.times, *item.writers) if node < item.message.start]
        return [
            node
            for node in self._texts(range(max(credits, default=item.message.start) + 1, item.message.start))
            if snapshot.tags[flow.containers[node]] in HEADINGS
            and self._items_with[flow.pieces[node]] == 1
            and flow.pieces[node].count(" ") > 1
        ]

    def signatures(self, item: Item) -> Nodes:
        return self._subtrees(sorted(self._cues.signatures.intersection(item.message[1:])))

    def quotations(self, item: Item) -> Nodes:
        snapshot, names, size = self._page.snapshot, self._page.names, self._cues.size
        named = [node for node in item.message[1:] if snapshot.tags[node] == "blockquote" or "quote" in names[node]]
        # Some forums put each whole message in a `blockquote`, and some name it for the button that quotes it.
        whole = size(item.message.start, item.message.stop)
        return self._subtrees(node for node in named if size(node, snapshot.ends[node]) < whole)

    def author(self, item: Item) -> Fact | None:
        pieces = self._page.flow.pieces

        def unlikeliness(node: int) -> tuple[bool, bool]:
            """A profile's address has the name. "Send a message" is in every item, and a writer's rank is no link."""
            is_profile = self._cues.is_profile_link(node)
            address = self._cues.address(node) if is_profile else ""
            is_everywhere = self._items_with[pieces[node]] == self._count
            return is_everywhere and fold(pieces[node]) not in fold(address), not is_profile

        # A name always leads to the same address, and a label such as "Website" to each writer's own.
        writers = item.outside_first(item.writers)
        names = [node for node in writers if len(self._addresses[pieces[node]]) < 2]
        for node in sorted(names or self._emphasised(item) or writers, key=unlikeliness):
            name = _AFTER_NAME.sub("", _BEFORE_NAME.sub("", pieces[node]))
            # A single letter stands in for a picture of the writer.
            if len(name) > 1:
                return Fact(name, "post", "it is the name beside the message.", np.array([node]))
        return None

    def date(self, item: Item) -> Fact | None:
        times = item.outside_first(item.times)
        # A day that only stands beside a name may be when the writer joined.
        for node in [node for node in times if self._is_marked_as_time(node)] or times:
            for text in self._wordings(node):
                if day := read_date(text, self._page.snapshot.head.language):
                    return Fact(day.isoformat(), "post", "it is the date beside the message.", np.array([node]))
        return None

    def _subtrees(self, elements: Iterable[int]) -> Nodes:
        return np.concatenate([no_nodes(), *map(self._page.snapshot.subtree, elements)])

    def _texts(self, nodes: range) -> list[int]:
        return between(self._page.flow.texts, nodes.start, nodes.stop)

    def _without_credit_lines(self, item: Item, texts: list[int]) -> list[int]:
        """Where the message has no element of its own, the lines at its two ends may be the template's."""
        page = self._page
        credits = {nodes[0] for nodes in map(item.outside_first, (item.times, item.writers)) if nodes}

        def is_template(text: int) -> bool:
            line = page.paragraphs[page.flow.paragraphs[text] - 1]
            if not credits.isdisjoint(line.nodes):
                return True
            # Most writers may well open with "Hello", so words outside links must be in nearly every item.
            least = max(0.9 * self._count, 5) if line.prose else max(self._count / 2, 1)
            return line.size < _LONGEST_LABEL and all(
                self._items_with[page.flow.pieces[one]] > least for one in line.nodes
            )

        start, stop = 0, len(texts)
        while start < stop and is_template(texts[start]):
            start += 1
        while start < stop and is_template(texts[stop - 1]):
            stop -= 1
        return texts[start:stop]

    def _emphasised(self, item: Item) -> list[int]:
        """Where no markup names the writer, the name is a link, a heading or bold text before the message."""
        snapshot, flow = self._page.snapshot, self._page.flow
        return [
            node
            for node in self._texts(range(item.frame.start, item.message.start))
            if (flow.links[node] >= 0 or snapshot.tags[snapshot.parents[node]] in _EMPHASIS)
            and node not in item.times
            and flow.pieces[node][0].isalpha()
            and len(flow.pieces[node]) <= LONGEST_NAME
            and could_name_writer(flow.pieces[node])
            and node not in item.writers
        ]

    def _is_marked_as_time(self, node: int) -> bool:
        page = self._page
        parent = page.snapshot.parents[node]
        is_named = page.snapshot.tags[parent] == "time" or class_names.POST_TIME.search(page.names[parent])
        return bool(is_named or _CLOCK.search(page.flow.pieces[node]))

    def _wordings(self, node: int) -> Iterator[str]:
        snapshot, flow = self._page.snapshot, self._page.flow
        parent = snapshot.parents[node]
        yield snapshot.attribute(parent, "datetime") or snapshot.attribute(snapshot.parents[parent], "datetime")
        yield flow.pieces[node]
        # A day and its year may be in separate elements.
        yield flow.line(one for one in self._page.paragraphs[flow.paragraphs[node] - 1].nodes if one >= node)
