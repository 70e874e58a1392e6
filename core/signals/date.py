"""When the page was published.

1. The day that the page declares, unless the byline shows another that is not known as that of an update.
2. The day that the byline shows, then the one in the page's address, and then one in its scripts or attributes.
3. A day elsewhere on the page that a label or the markup calls the date, and then the day of an update.
4. The nearest day that stands on a short line.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from functools import cached_property

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.signals.byline import Fact, names_around, texts_elsewhere, texts_near
from blocklens.core.signals.written_date import CLOCK, may_have_date, read_date

_META = (
    "article:published_time",
    "datepublished",
    "og:published_time",
    "parsely-pub-date",
    "citation_publication_date",
    "dcterms.issued",
    "dc.date.issued",
    "dc.date",
    "pubdate",
    "publishdate",
    "publish-date",
    "dcterms.created",
    "dcterms.date",
    "publish_date",
    "published_time",
    "published_at",
    "sailthru.date",
    "cxenseparse:recs:publishtime",
    "date",
)
_META_OF_UPDATE = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified")
_LABELS = re.compile(
    r"(?P<updated>updated|modified|aktualisiert|mis à jour|actualizado|atualizado|aggiornato|bijgewerkt|oppdatert"
    r"|uppdaterad|opdateret|päivitetty|aktualizacja|aktualizováno|güncellen|обновлено|अपडेट|更新|修改|수정)"
    r"|(?P<other>joined|join date|registered|member since|received|accepted|revised|deadline"
    r"|submitted(?! by| on)|eingegangen|eingereicht|angenommen|überarbeitet|reçu|accepté|révisé|recibido"
    r"|of (?:submission|acceptance)"
    r"|soumis|aprovado|aceptado|revisado|recebido|aceito|ricevuto|accettato|поступила|получена|принята|修回|录用|接受|受付|受理"
    rf"|printed|gedruckt|注册|成文|收稿|{CLOCK})"
    r"|(?P<published>(?:available|first) online|(?:online|en línea|en ligne)(?= ?:)|date of (?:web )?publication"
    r"|version of record|mis en ligne|дата публикации|出版|published|posted|veröffentlicht|erschienen|erstellt|created"
    r"|publié|publicado|pubblicato|gepubliceerd|publisert|publicerad"
    r"|udgivet|julkaistu|opublikowano|publikováno|yayınlan|опубликовано|प्रकाशित|发布|发表|입력)",
    re.IGNORECASE,
)
_IN_MARKUP = re.compile(
    rb"""ubli(?:shed|sh_?[dD]ate|shed_?(?:[aA]t|[dD]ate)|cation_?[dD]ate)\\?["']"""
    rb"""(?: ?: ?\\?["']| (?:content|datetime|title)=["'])(\d{4}-\d\d-\d\d)"""
)
_COMMENT = re.compile(rb"""[/"'=][cC]omments?["' >]""")
_OF_ARTICLE = re.compile("article|post|entry|story")
_YEAR = re.compile(r"19\d\d|20\d\d")
_TWO_DIGITS = re.compile(r"\d\d")
_LONGEST_TEXT = 200
# Only a day in this many texts, the nearest to the title, can overrule the one that the page declares.
_BYLINE_TEXTS = 20
_LONGEST_BYLINE, _LONGEST_BARE_LINE, _LONGEST_HISTORY = 120, 60, 400


class _Event(Enum):
    """Each value but the last is the name of a group in `_LABELS`."""

    PUBLISHED = "published"
    UPDATED = "updated"
    OTHER = "other"
    UNLABELLED = "unlabelled"


# A day that is labelled as that of publication goes before a nearer one with no label.
_PUBLICATION = (_Event.PUBLISHED, _Event.UNLABELLED)


@dataclass(frozen=True)
class _ShownDay:
    day: date
    event: _Event
    node: int
    origin: str

    def fact(self, reason: str) -> Fact:
        origin = f"{self.origin} of an update" if self.event is _Event.UPDATED else self.origin
        return Fact(self.day.isoformat(), origin, reason, np.array([self.node]))


def find_date(page: Page, title: Nodes, comments: Sequence[range] = ()) -> Fact | None:
    """The day is as the page gives it, in its own time zone. None is taken from the nodes of the comments."""
    return next(_DateSearch(page, title, comments).candidates(), None)


class _DateSearch:
    def __init__(self, page: Page, title: Nodes, comments: Sequence[range]) -> None:
        self._page, self._title, self._comments = page, title, comments
        self._near_texts = texts_near(page, title, comments)

    def candidates(self) -> Iterator[Fact]:
        yield from map(self._against_byline, self._declared(("datePublished", "dateCreated"), _META))
        yield from self._in_history()
        near = list(self._shown(self._near_texts))
        for event, reason in (
            (_Event.PUBLISHED, "it is labelled as the publication date, near the title."),
            (_Event.UNLABELLED, "it is the date nearest to the title, and the page declares none."),
        ):
            yield from (
                one.fact(reason) for one in near if one.event is event and self._is_within(one, _LONGEST_BYLINE)
            )
        if day := self._read(self._page.address):
            yield Fact(day.isoformat(), "address", "it is in the page's address, and no byline has a date.")
        if day := self._day_in_markup():
            yield Fact(day.isoformat(), "markup", "a script or an attribute gives it as the publication date.")
        for one in near:
            if one.event is _Event.UPDATED:
                yield one.fact("the byline has only the date of an update.")
        for one in self._elsewhere:
            is_named = one.origin == "time element" or class_names.DATE.search(names_around(self._page, one.node))
            if one.event is _Event.PUBLISHED or (one.event is _Event.UNLABELLED and is_named):
                yield one.fact("it is marked as a date, and no other such date is nearer to the title.")
        # A video in a page may be older than the page.
        for fact in self._declared(("dateModified", "uploadDate"), _META_OF_UPDATE):
            yield Fact(
                fact.value, fact.origin, f"the page gives no publication date, but declares this as {fact.origin}."
            )
        for one in self._elsewhere:
            if one.event is not _Event.OTHER and self._is_within(one, _LONGEST_BARE_LINE):
                yield one.fact("it is on a short line of its own, near the title.")

    def _in_history(self) -> Iterator[Fact]:
        """A paper may tell in one long line when it was received, accepted and published."""
        for line in self._page.paragraphs:
            if _LONGEST_BYLINE < line.size < _LONGEST_HISTORY and self._has_years(line.nodes):
                days = list(self._shown(line.nodes))
                if any(one.event is _Event.OTHER for one in days):
                    reason = "the paper's history gives it as the day of publication."
                    yield from (one.fact(reason) for one in days if one.event is _Event.PUBLISHED)

    def _has_years(self, texts: list[int]) -> bool:
        return len(_YEAR.findall(" ".join(map(self._page.flow.pieces.__getitem__, texts)))) > 1

    def _day_in_markup(self) -> date | None:
        markup = self._page.snapshot.markup
        of_other_pages = set(map(self._read, self._page.linked_data.dates_of_other_pages()))
        for match in _IN_MARKUP.finditer(markup):
            day = self._read(match[1].decode())
            is_comments = self._comments and _COMMENT.search(markup[max(match.start() - 400, 0) : match.start()])
            if day not in of_other_pages and not is_comments:
                return day
        return None

    @cached_property
    def _elsewhere(self) -> list[_ShownDay]:
        return [
            replace(one, origin=one.origin.replace("byline", "text"))
            for one in self._shown(texts_elsewhere(self._page, self._title, self._comments))
        ]

    def _declared(self, keys: Iterable[str], meta_names: Iterable[str]) -> Iterator[Fact]:
        linked, head = self._page.linked_data, self._page.snapshot.head
        values = [(f"JSON-LD {key}", value) for key in keys for value in linked.values(key)]
        values += [(f"meta {name}", value) for name in meta_names for value in head.declared(name)]
        for origin, value in values:
            # Publishing systems write 1970-01-01 or 0001-01-01 where they have no date.
            if (day := self._read(value)) and day.year > 1970:
                yield Fact(day.isoformat(), origin, f"the page declares it, as {origin}.", is_declared=True)

    def _against_byline(self, declared: Fact) -> Fact:
        day = date.fromisoformat(declared.value)
        shown = []
        for one in self._shown(self._near_texts, prefer_text=True):
            # 01/02 may have been read the wrong way round.
            if one.day.year == day.year and {one.day.month, one.day.day} == {day.month, day.day}:
                reason = f"{declared.reason} The byline shows it too."
                return replace(declared, reason=reason, nodes=np.array([one.node]))
            if one.node in self._near_texts[:_BYLINE_TEXTS] and self._is_within(one, _LONGEST_BYLINE):
                shown.append(one)
        own = next((one for event in _PUBLICATION for one in shown if one.event is event), None)
        if own and abs((own.day - day).days) == 1:
            return own.fact(f"the byline shows it. The page declares {day}, probably in another time zone.")
        updates = (fact.value for fact in self._declared(("dateModified",), _META_OF_UPDATE))
        if own and own.day.isoformat() not in updates:
            return own.fact(f"the byline shows it, and nothing calls it an update. The page declares {day}.")
        return declared

    def _shown(self, texts: Iterable[int], prefer_text: bool = False) -> Iterator[_ShownDay]:
        """Give the days in some texts, each with the last label before it in its line."""
        flow, snapshot = self._page.flow, self._page.snapshot
        for node in texts:
            piece, parent = flow.pieces[node], snapshot.parents[node]
            stamp = snapshot.attribute(parent, "datetime")
            if not stamp and not may_have_date(piece):
                continue
            event, start, found = self._event_before(node), 0, []
            for label in [*_LABELS.finditer(piece), None]:
                if day := self._read(piece[start : label.start() if label else None]):
                    found.append(_ShownDay(day, event, node, "byline"))
                if label:
                    event, start = _Event(label.lastgroup), label.end()
            if len(found) == 1 and found[0].event is _Event.UNLABELLED:
                found = [replace(found[0], event=self._event_after(node))]
            if not (found and prefer_text) and (day := self._read(stamp)):
                found = [_ShownDay(day, found[0].event if found else event, node, "time element")]
            yield from found

    def _event_before(self, node: int) -> _Event:
        """A label is earlier in the same line, is all of the line above, or heads the column."""
        page = self._page
        number = page.flow.paragraphs[node] - 1
        earlier = page.flow.line(one for one in page.paragraphs[number].nodes if one < node)
        earlier = earlier or self._head_of_column(node)
        if not earlier and number and page.paragraphs[number - 1].size < 30:
            above = page.flow.line(page.paragraphs[number - 1].nodes)
            earlier = "" if _TWO_DIGITS.search(above) else above
        labels = list(_LABELS.finditer(earlier))
        if labels:
            return _Event(labels[-1].lastgroup)
        return _Event.OTHER if self._is_clock(node) else _Event.UNLABELLED

    def _is_clock(self, node: int) -> bool:
        """A site may show today's date at the top of each page, above its menu."""
        page, snapshot = self._page, self._page.snapshot
        if not len(self._title) or node > (title := int(self._title[0])):
            return False
        if class_names.CLOCK.search(names := names_around(page, node)):
            return not _OF_ARTICLE.search(names)
        around = snapshot.common_ancestor(node, title)
        is_in_article = any(snapshot.tags[one] in ("article", "main") for one in (around, *snapshot.ancestors(node)))
        is_at_top = snapshot.tags[around] == "body" or snapshot.nearest("header", node) > around
        return is_at_top and not is_in_article and len(set(page.flow.links[node:title]) - {-1}) > 1

    def _event_after(self, node: int) -> _Event:
        """A label may follow in brackets, as in "3 January 2025 (received)"."""
        piece = self._page.flow.pieces[node]
        label = _LABELS.match(piece.rpartition("(")[2]) if piece.endswith(")") else None
        is_of_day = label and not _TWO_DIGITS.search(label.string)
        return _Event(label.lastgroup) if label and is_of_day else _Event.UNLABELLED

    def _head_of_column(self, node: int) -> str:
        snapshot, cell = self._page.snapshot, self._page.flow.containers[node]
        if snapshot.tags[cell] != "td" or (table := snapshot.nearest("table", cell)) < 0:
            return ""
        first_row = next((one for one in range(table, cell) if snapshot.tags[one] == "tr"), table)
        heads = [one for one in snapshot.children(first_row) if snapshot.tags[one] == "th"]
        column = snapshot.places[cell] - 1
        return self._page.flow.line(snapshot.subtree(heads[column])) if len(heads) > max(column, 1) else ""

    def _is_within(self, shown: _ShownDay, longest: int) -> bool:
        return len(self._page.flow.pieces[shown.node]) <= longest

    def _read(self, text: str) -> date | None:
        return read_date(text[:_LONGEST_TEXT], self._page.snapshot.head.language)
