"""What each text could be in a post: its time, its writer, a word of the template, or what someone wrote."""

import re
from bisect import bisect_left
from collections import Counter
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import totals_before
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.links import link_addresses
from blocklens.core.signals.written_date import CLOCK

# These ask only whether a text looks like a time. "Yesterday" marks a post as well as a day that can be read does.
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_TIME_IN_FIGURES = re.compile(
    r"\d(?::\d\d|[./-] ?\d\d?[./-] ?\d\d| ?[年月]| ?[^\W\d]{1,2}前|\d? ?(?:[hdwy]|mo|yr)\.?$"
    rf"|(?:\.|st|nd|rd|th)? (?:{_MONTH}|(?:de )?[^\W\d]{{3,10}}\.?,? (?:de )?(?:19|20)\d\d)"
    r"|(?:st|nd|rd|th)?, (?:19|20)\d\d)"
)
_MONTH_AND_DAY = re.compile(rf"\b{_MONTH}[a-z]*\.? ['’]?\d")
_TIME_WORDS = frozenset({"ago", "yesterday", "today", "gestern", "heute", "назад", "temu", "geleden", "昨天", "今天"})
_TIME_OPENINGS = ("vor ", "il y a ", "hace ", "há ")
_OTHER_EVENT = re.compile(
    r"\D*?(?:join|regist|since|seit\b|inscri|iscri|founded|edit(?:ed|é)|bearbeitet|geändert|modifi"
    r"|last (?:seen|activ|visit|edit)|注册|加入|登录|编辑|регистрац|" + CLOCK + ")"
)
_PROFILE = re.compile(
    r"[/?&;.](?:members?(?:list)?|users?|profiles?|profil|people|authors?|u|uid|userid|showuser|space)(?![a-z])"
)
_NOT_A_NAME = re.compile(
    r"share|reply|quote|report|follow|profile?|perfil|by|von|says|sagt|on|am|at|www|e-?mail|pm|offline|online"
    r"|(?:visit .*)?(?:web ?(?:site|seite)|home ?page)|(?:site|sitio|sito|página) web|сайт|主页|网站|发布于|发表于"
    r"|send .*|.* senden"
)
_DIGITS = re.compile(r"\d+")
# These are in bytes. A longer paragraph is someone's writing, whatever dates or names it has.
_LONGEST_CREDIT_LINE = 120
_SHORTEST_HEADLINE = 20
LONGEST_NAME = 40


class Cues:
    """Only the texts from the node `start` on are looked at."""

    def __init__(self, page: Page, start: int) -> None:
        self._page = page
        snapshot, flow = page.snapshot, page.flow
        lines = [one for one in page.paragraphs if one.prose < _LONGEST_CREDIT_LINE and one.nodes[0] >= start]
        self._short = [node for line in lines for node in line.nodes]
        self.times: list[int] = []
        """When a writer joined, or a post was edited, is not among these."""
        self._other_times: list[int] = []
        pieces, parents = flow.pieces, snapshot.parents
        texts = [pieces[node].lower() for node in self._short]
        in_figures_or_words = set(filter(looks_like_time, _may_be_times(texts)))
        marked = set(snapshot.with_tag("time"))
        for previous, node, text in zip([0, *self._short], self._short, texts, strict=False):
            if text in in_figures_or_words or parents[node] in marked:
                (self._other_times if self._is_other_event(text, previous) else self.times).append(node)

    @cached_property
    def writers(self) -> list[int]:
        flow, times = self._page.flow, {*self.times, *self._other_times}
        pieces, links, is_named = flow.pieces, flow.links, _named_as_writers(self._page)
        others = [node for node in self._short if len(pieces[node]) <= LONGEST_NAME and node not in times]
        addresses = link_addresses(self._page)
        profiles = {link for link in {links[node] for node in others} - {-1} if _leads_to_profile(addresses[link])}
        return [
            node for node in others if (is_named[node] or links[node] in profiles) and could_name_writer(pieces[node])
        ]

    def writing(self, start: int, stop: int) -> int:
        """Count the bytes between two nodes that are not in links, signatures or the template."""
        return self._writing_before[stop] - self._writing_before[start]

    def template(self, start: int, stop: int) -> int:
        return self._template_before[stop] - self._template_before[start]

    def size(self, start: int, stop: int) -> int:
        return self._size_before[stop] - self._size_before[start]

    def slot(self, node: int) -> tuple[str, str, str]:
        """A template puts the same kind of text in the same slot of each item."""
        snapshot = self._page.snapshot
        parent = snapshot.parents[node]
        # A name is a link only where its writer gave an address.
        if snapshot.tags[parent] == "a":
            parent = snapshot.parents[parent]
        first_class = class_names.first_class(snapshot.attribute(parent, "class"))
        return snapshot.tags[snapshot.parents[parent]], snapshot.tags[parent], first_class

    def is_profile_link(self, node: int) -> bool:
        return _leads_to_profile(self.address(node))

    def address(self, node: int) -> str:
        """Return where a text's link leads, or nothing."""
        link = self._page.flow.links[node]
        return self._page.snapshot.attribute(link, "href") if link >= 0 else ""

    @cached_property
    def headlines(self) -> list[int]:
        """These are long links to other pages, which teasers have and posts lack."""
        links = self._page.flow.links
        return [
            node for node in self._short if links[node] >= 0 and not self._is_template[node] and self._is_headline(node)
        ]

    @cached_property
    def signatures(self) -> set[int]:
        page = self._page
        return {
            node for node in page.named(class_names.SIGNATURE) if not class_names.NOT_SIGNATURE.search(page.names[node])
        }

    @cached_property
    def _is_template(self) -> NDArray[np.bool_]:
        """The template has the times and the names, and short texts that recur, as "Reply" and "Posts: 41" do."""
        snapshot, pieces = self._page.snapshot, self._page.flow.pieces
        wordings = [(snapshot.tags[snapshot.parents[node]], _DIGITS.sub("0", pieces[node])) for node in self._short]
        uses = Counter(wordings)
        labels = [node for node, wording in zip(self._short, wordings, strict=True) if uses[wording] > 1]
        return snapshot.mask([*self.times, *self._other_times, *self.writers, *labels])

    @cached_property
    def _writing_before(self) -> list[int]:
        page = self._page
        writing = page.prose * ~self._is_template
        for node in self.signatures:
            writing[node : page.snapshot.ends[node]] = 0
        return totals_before(writing)

    @cached_property
    def _template_before(self) -> list[int]:
        return totals_before(self._page.sizes * self._is_template)

    @cached_property
    def _size_before(self) -> list[int]:
        return totals_before(self._page.sizes)

    def _is_other_event(self, text: str, previous: int) -> bool:
        flow = self._page.flow
        label = flow.pieces[previous].lower()
        is_label = len(label) < 25 and flow.links[previous] < 0 and not _DIGITS.search(label)
        return bool(_OTHER_EVENT.match(text) or (is_label and _OTHER_EVENT.match(label)))

    def _is_headline(self, node: int) -> bool:
        page = self._page
        snapshot, flow = page.snapshot, page.flow
        if "#" in snapshot.attribute(flow.links[node], "href") or flow.pieces[node].startswith(("http", "www.")):
            return False
        is_heading = snapshot.tags[flow.containers[node]] in HEADINGS or snapshot.tags[node - 1] in HEADINGS
        is_alone = not page.paragraphs[flow.paragraphs[node] - 1].prose
        return bool((is_heading or is_alone) and page.sizes[node] >= _SHORTEST_HEADLINE)


def between(nodes: list[int], start: int, stop: int) -> list[int]:
    """Return those of some sorted nodes that lie in a range."""
    return nodes[bisect_left(nodes, start) : bisect_left(nodes, stop)]


def could_name_writer(text: str) -> bool:
    return not _NOT_A_NAME.fullmatch(text.lower().strip(" :")) and any(map(str.isalpha, text))


def looks_like_time(text: str) -> bool:
    if _DIGITS.search(text) and (_TIME_IN_FIGURES.search(text) or _MONTH_AND_DAY.search(text)):
        return True
    words = text.split()
    return len(words) < 6 and (not _TIME_WORDS.isdisjoint(words) or text.startswith(_TIME_OPENINGS))


def _may_be_times(texts: list[str]) -> set[str]:
    """This is a quick first pass for `looks_like_time`."""
    whole = " ".join(texts)
    words = [word for word in (*_TIME_WORDS, *_TIME_OPENINGS) if word in whole]
    return {*filter(_DIGITS.search, texts), *(text for word in words for text in texts if word in text)}


def _leads_to_profile(address: str) -> bool:
    return "/@" in address or _PROFILE.search(address) is not None


def _named_as_writers(page: Page) -> list[bool]:
    """Tell for each node whether it is a writer's name, by the nearest of three ancestors that says either way."""
    snapshot = page.snapshot
    named = page.named(class_names.WRITER)
    verdicts = np.zeros(len(snapshot), dtype=np.int8)
    verdicts[named] = [1 if _is_writers_name(page.names[node]) else -1 for node in named]
    verdicts[snapshot.with_tag("cite")] = 1
    parents, nearest = np.maximum(snapshot.parent_array, 0), np.zeros_like(verdicts)
    for _ in range(3):
        nearest = np.where(verdicts, verdicts, nearest)[parents]
    return list((nearest > 0).tolist())


@lru_cache(maxsize=4096)
def _is_writers_name(names: str) -> bool:
    words = [word for word in names.split() if class_names.WRITER.search(word)]
    return any(not class_names.NOT_WRITER.search(word) for word in words) and not any("title" in word for word in words)
