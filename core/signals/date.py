"""When the page was published."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page
from blocklens.core.signals.byline import Fact, texts_near
from blocklens.core.signals.written_date import read_date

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
    "date",
)
_LABELS = re.compile(
    r"(?P<updated>updated|modified|aktualisiert|mis à jour|actualizado|atualizado|aggiornato|bijgewerkt|oppdatert"
    r"|uppdaterad|opdateret|päivitetty|aktualizacja|aktualizováno|güncellen|обновлено|अपडेट|更新|修改|수정)"
    r"|(?P<joined>joined|join date|registered|member since|注册)"
    r"|(?P<published>published|posted|veröffentlicht|publié|publicado|pubblicato|gepubliceerd|publisert|publicerad"
    r"|udgivet|julkaistu|opublikowano|publikováno|yayınlan|опубликовано|प्रकाशित|发布|发表|입력)",
    re.IGNORECASE,
)


class _Event(Enum):
    """Each value is the name of a group in `_LABELS`."""

    PUBLISHED = "published"
    UPDATED = "updated"
    JOINED = "joined"


class _ShownText(NamedTuple):
    event: _Event
    origin: str
    text: str


def find_date(page: Page, title: Nodes) -> Fact | None:
    """The day is as the page gives it, in its own time zone."""
    for origin, text in _candidates(page, title):
        if day := read_date(text[:200], page.snapshot.head.language):
            return Fact(day.isoformat(), origin)
    return None


def _candidates(page: Page, title: Nodes) -> Iterator[tuple[str, str]]:
    snapshot = page.snapshot
    for key in ("datePublished", "dateCreated"):
        yield from ((f"JSON-LD {key}", value) for value in page.linked_data.values(key))
    for name in _META:
        yield from ((f"meta {name}", value) for value in snapshot.head.declared(name))
    shown = list(_shown(page, title))
    yield from ((origin, text) for event, origin, text in shown if event is _Event.PUBLISHED)
    yield "address", snapshot.url or snapshot.head.canonical
    yield from ((f"{origin} of an update", text) for event, origin, text in shown if event is _Event.UPDATED)
    # A video in a page may be older than the page.
    yield from (("JSON-LD uploadDate", value) for value in page.linked_data.values("uploadDate"))


def _shown(page: Page, title: Nodes) -> Iterator[_ShownText]:
    """Give the texts around the title, each with the last label before it in its line."""
    flow, snapshot = page.flow, page.snapshot
    event, line = _Event.PUBLISHED, 0
    for node in texts_near(page, title):
        if flow.paragraphs[node] != line:
            event, line = _Event.PUBLISHED, flow.paragraphs[node]
        piece, start, parts = flow.pieces[node], 0, []
        for label in _LABELS.finditer(piece):
            parts.append(_ShownText(event, "byline", piece[start : label.start()]))
            event, start = _Event(label.lastgroup), label.end()
        if stamp := snapshot.attribute(snapshot.parents[node], "datetime"):
            yield _ShownText(event, "time element", stamp)
        yield from parts
        yield _ShownText(event, "byline", piece[start:])
