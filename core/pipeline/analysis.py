"""The engine's results."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from blocklens.core.base.trace import ROLES, Role, Step
from blocklens.core.methods.method import Finding
from blocklens.core.page.page import Page
from blocklens.core.pipeline.settings import Settings
from blocklens.core.signals.author import find_author
from blocklens.core.signals.byline import Fact
from blocklens.core.signals.date import find_date
from blocklens.core.signals.running_text import RunningText
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A page's title, body and keywords, and how they were found."""

    page: Page
    settings: Settings
    tree: Tree | None
    running_text: RunningText
    findings: Mapping[Role, Finding]

    def __repr__(self) -> str:
        return f"<Analysis of {self.source} by {self.method}: {self.title!r}>"

    @property
    def source(self) -> str:
        return self.page.snapshot.source

    @property
    def url(self) -> str | None:
        """Where the page was loaded from in the end, or where its archive says that it was saved from."""
        return self.page.snapshot.url or None

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def title(self) -> str:
        return "".join(self.findings["title"].texts)

    @cached_property
    def body(self) -> str:
        """Plain text without the title: a paragraph a line, with tabs between a row's cells."""
        return self.page.flow.text(self.findings["body"].nodes)

    @property
    def keywords(self) -> list[str]:
        return list(self.findings["keywords"].texts)

    @property
    def author(self) -> str | None:
        """Several are joined by semicolons."""
        return self._author.value if self._author else None

    @property
    def date(self) -> str | None:
        """The day of publication, as YYYY-MM-DD."""
        return self._date.value if self._date else None

    @property
    def confidence(self) -> float | None:
        """From 0 to 1: the F1 that `auto` expects of the body. None for the other methods."""
        return self.findings["body"].confidence

    @property
    def origins(self) -> dict[str, list[str]]:
        """Where on the page, or in its head, the title, keywords, author and date were found."""
        found = {"title": list(self.findings["title"].origins), "keywords": list(self.findings["keywords"].origins)}
        facts = {"author": self._author, "date": self._date}
        return found | {name: [fact.origin] if fact else [] for name, fact in facts.items()}

    @cached_property
    def _author(self) -> Fact | None:
        return find_author(self.page, self.findings["title"].nodes)

    @cached_property
    def _date(self) -> Fact | None:
        return find_date(self.page, self.findings["title"].nodes)

    @cached_property
    def chosen(self) -> dict[Role, list[Block]]:
        return {role: self.tree.cover(self.findings[role].nodes) if self.tree else [] for role in ROLES}

    @property
    def blocks(self) -> dict[str, list[str]]:
        """The VB names behind `title`, `body` and `keywords`."""
        return {role: [block.name for block in blocks] for role, blocks in self.chosen.items()}

    @cached_property
    def trace(self) -> list[Step]:
        return [step for role in ROLES for step in self.findings[role].steps]

    @property
    def notes(self) -> list[str]:
        """What a user should know about the page before trusting the result."""
        snapshot = self.page.snapshot
        is_shell = snapshot.has_scripts and self.page.flow.lengths.sum() < 200 and len(self.body) < 20
        # The second is the escape of ISO-2022-JP, which passes for UTF-8.
        is_garbled = any(sign in self.title + self.body for sign in ("\ufffd", "\x1b$"))
        notes = {
            "The article was waiting for a script to show it, and has been revealed.": snapshot.revealed,
            "The page's style sheets are missing, so this layout is not the site's own.": snapshot.lacks_styles,
            "The page is nearly empty with its scripts off; open its URL to load it with scripts on.": is_shell,
            "Some text could not be decoded: it has damaged bytes, or an encoding that was not recognised.": is_garbled,
        }
        return [note for note, applies in notes.items() if applies]

    def record(self) -> dict[str, Any]:
        """The object that `blocklens extract` writes for the page."""
        return {
            "source": self.source,
            "url": self.url,
            "method": self.method,
            "title": self.title,
            "body": self.body,
            "keywords": self.keywords,
            "author": self.author,
            "date": self.date,
            "confidence": self.confidence,
            "origins": self.origins,
            "blocks": self.blocks,
            "notes": self.notes,
            "error": None,
        }


def failure_record(source: str, method: str, error: str) -> dict[str, Any]:
    """A record with the same fields, for a page that failed."""
    blocks: dict[Role, list[str]] = {role: [] for role in ROLES}
    empty: dict[str, Any] = {"title": "", "body": "", "keywords": [], "author": None, "date": None, "confidence": None}
    origins: dict[str, list[str]] = {name: [] for name in ("title", "keywords", "author", "date")}
    return {
        "source": source,
        "url": None,
        "method": method,
        **empty,
        "origins": origins,
        "blocks": blocks,
        "notes": [],
        "error": error,
    }
