"""When the page was published."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page
from blocklens.core.signals.byline import Fact, texts_near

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
_YEAR_FIRST = re.compile(r"(?<!\d)((?:19|20)\d\d)\s*[-/.年년]\s*(\d\d?)\s*[-/.月월]\s*(\d\d?)(?!\d)")
_IN_WORDS = re.compile(
    r"(?:\b\d\d?(?:\.|st|nd|rd|th|er)?\s+(?:de |of )?[^\W\d]{3,}\.?,?\s+(?:de )?"
    r"|\b[^\W\d]{3,}\.?\s+\d\d?(?:st|nd|rd|th)?,?\s+)"
    r"(?:19|20)\d\d\b"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([./-])(\d\d?)\2(?:19|20)\d\d(?!\d)")
_LABELS = re.compile(
    r"(?P<updated>updated|modified|aktualisiert|mis à jour|actualizado|更新|修改)"
    r"|(?P<joined>joined|join date|registered|member since|注册)"
    r"|(?P<published>published|posted|veröffentlicht|publié|publicado|发布|发表)",
    re.IGNORECASE,
)


def find_date(page: Page, title: Nodes) -> Fact | None:
    """The day as the page gives it, in its own time zone."""
    for origin, text in _candidates(page, title):
        if day := read_date(text[:200], page.snapshot.head.language.lower()):
            return Fact(day.isoformat(), origin)
    return None


def _candidates(page: Page, title: Nodes) -> Iterator[tuple[str, str]]:
    snapshot = page.snapshot
    for key in ("datePublished", "dateCreated"):
        yield from ((f"JSON-LD {key}", value) for value in page.linked_data.values(key))
    for name in _META:
        yield from ((f"meta {name}", value) for value in snapshot.head.declared(name))
    shown = list(_shown(page, title))
    yield from ((origin, text) for label, origin, text in shown if label == "published")
    yield "address", snapshot.url or snapshot.head.canonical
    yield from ((f"{origin} of an update", text) for label, origin, text in shown if label == "updated")


def _shown(page: Page, title: Nodes) -> Iterator[tuple[str, str, str]]:
    """The texts around the title, each with the last label in its line."""
    flow, snapshot, label, line = page.flow, page.snapshot, "published", 0
    for node in texts_near(page, title):
        label, line = label if flow.paragraphs[node] == line else "published", flow.paragraphs[node]
        piece, start, parts = flow.pieces[node], 0, []
        for match in _LABELS.finditer(piece):
            parts.append((label, "byline", piece[start : match.start()]))
            label, start = match.lastgroup or label, match.end()
        if stamp := snapshot.attribute(snapshot.parents[node], "datetime"):
            yield label, "time element", stamp
        yield from (*parts, (label, "byline", piece[start:]))


def read_date(text: str, language: str) -> date | None:
    if match := _YEAR_FIRST.search(text):
        with suppress(ValueError):
            return date(int(match[1]), int(match[2]), int(match[3]))
    order = "DMY"
    if match := _YEAR_LAST.search(text):
        first, second = int(match[1]), int(match[3])
        # 01/02/2024 is two different days. Dots, or a language other than plain English, say which.
        if first != second and max(first, second) <= 12 and match[2] != "." and language in ("", "en"):
            return None
        order = "MDY" if second > 12 or (language == "en-us" and first <= 12 and match[2] != ".") else order
    elif not (match := _IN_WORDS.search(text)):
        return None
    # It is slow to import, and most pages give their date in figures.
    import dateparser
    from dateparser.data.languages_info import language_order

    languages = [code for code in dict.fromkeys([language[:2], "en"]) if code in language_order]
    options = {"STRICT_PARSING": True, "DATE_ORDER": order, "PARSERS": ["absolute-time"]}
    found = dateparser.parse(match[0], languages=languages, settings=options)
    return found.date() if found else None
