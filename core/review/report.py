"""What needs a look on each site of a crawl: its suspects, its duplicates, its rules and what has changed.

The pages wait in a temporary database, so that a crawl of any size fits in memory.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from blocklens.core.base.errors import OutputError
from blocklens.core.base.wording import counted
from blocklens.core.fields import FIELDS
from blocklens.core.review.summary import Summary, difference
from blocklens.core.review.suspects import SiteNorm, Suspicion, suspicions_of, weight_of
from blocklens.core.rules.counts import RuleCounts

_TABLES = """
    CREATE TABLE pages (site, body_hash, page);
    CREATE INDEX pages_by_site ON pages (site);
    CREATE TABLE earlier (address, source, summary);
    CREATE INDEX earlier_by_address ON earlier (address, source);
    CREATE TABLE compared (earlier INTEGER PRIMARY KEY);
    CREATE TABLE findings (site, kind, weight, finding);
    CREATE INDEX findings_by_site ON findings (site, kind, weight DESC);
    CREATE TABLE sites (site, pages, weight, rules);
"""
Finding = dict[str, Any]
"""A finding is a suspect, a group of duplicates or a changed page, as docs/formats.md describes it."""


class ReportedPage(NamedTuple):
    source: str
    summary: Summary
    verdict: Sequence[Suspicion] | None = None
    """A page with labels has been held against them, and needs no guessing."""


@dataclass(frozen=True)
class Findings:
    """These are one site's findings of one kind, with the weightiest first. They are read as they are needed."""

    database: sqlite3.Connection
    key: tuple[str, str]

    def __len__(self) -> int:
        query = "SELECT count(*) FROM findings WHERE (site, kind) = (?, ?)"
        return int(self.database.execute(query, self.key).fetchone()[0])

    def __iter__(self) -> Iterator[Finding]:
        query = "SELECT finding FROM findings WHERE (site, kind) = (?, ?) ORDER BY weight DESC"
        return (json.loads(finding) for (finding,) in self.database.execute(query, self.key))


class SiteReport(NamedTuple):
    site: str
    """This is empty for the pages that name no site."""
    pages: int
    suspects: Findings
    duplicates: Findings
    changes: Findings
    rules: list[dict[str, Any]]


class Report:
    def __init__(self, subject: str, database: sqlite3.Connection) -> None:
        self.subject, self._database = subject, database
        self.rules = RuleCounts()
        self.pages = self.suspects = self.site_count = 0
        self.since: dict[str, int] | None = None
        """With earlier results, this counts the pages that are changed, unchanged, new and gone."""

    @property
    def has_broken_rule(self) -> bool:
        return any(count.rule.gives_field for count in self.rules.stopped())

    @property
    def warnings(self) -> list[str]:
        return self.rules.warnings()

    @property
    def sentences(self) -> list[str]:
        found = [f"{self.suspects:,} of {counted(self.pages, 'page')} suspect, on {counted(self.site_count, 'site')}."]
        if self.since is not None:
            counts = ", ".join(f"{count:,} {name}" for name, count in self.since.items())
            found.append(f"Against the earlier results: {counts}.")
        return found

    def sites(self) -> Iterator[SiteReport]:
        """The sites that most need a look come first."""
        query = """SELECT site, pages, rules FROM sites
            ORDER BY weight DESC, site IN (SELECT site FROM findings) DESC, pages DESC, site"""
        for site, pages, rules in self._database.execute(query):
            kinds = ("suspect", "duplicate", "change")
            suspects, duplicates, changes = (Findings(self._database, (site, kind)) for kind in kinds)
            yield SiteReport(site, pages, suspects, duplicates, changes, json.loads(rules))

    def fill(self, pages: Iterable[ReportedPage], earlier: Iterable[tuple[str, Summary]] | None) -> None:
        run = self._database.execute
        for source, summary in earlier or ():
            run("INSERT INTO earlier VALUES (?, ?, ?)", (*_key(source, summary), _packed(summary.to_json())))
        self.since = None if earlier is None else dict.fromkeys(["changed", "unchanged", "new", "gone"], 0)
        for page in pages:
            self.pages += 1
            self.rules.add(page.summary.rules)
            verdict = None if page.verdict is None else [(one.reason, one.weight) for one in page.verdict]
            stored = _packed([page.source, page.summary.to_json(), verdict])
            run("INSERT INTO pages VALUES (?, ?, ?)", (page.summary.site, hash(page.summary.body), stored))
            if self.since is not None:
                self.since[self._compare(page)] += 1
        if self.since is not None:
            (self.since["gone"],) = run("SELECT count(*) FROM earlier WHERE rowid NOT IN compared").fetchone()
        for site, count in run("SELECT site, count(*) FROM pages GROUP BY site"):
            self._judge(site, count)

    def _compare(self, page: ReportedPage) -> str:
        """A page is known by its address, since its line in a crawl moves. One with none is known by its source."""
        run, (address, source) = self._database.execute, _key(page.source, page.summary)
        query = "SELECT rowid, summary FROM earlier WHERE address = ?"
        found = (
            run(f"{query} AND source = ?", (address, source)).fetchone()
            or (address and run(query, (address,)).fetchone())
            or run(f"{query} AND source = ?", (b"", source)).fetchone()
        )
        if not found:
            return "new"
        run("INSERT OR IGNORE INTO compared VALUES (?)", (found[0],))
        before = Summary.from_json(_unpacked(found[1]))
        if not (fields := _changed_fields(before, page.summary)):
            return "unchanged"
        change = difference(before, page.summary)
        details = {"fields": fields, "gained": change.gained, "lost": change.lost}
        self._note(page.summary.site, "change", change.size, _named(page) | details)
        return "changed"

    def _judge(self, site: str, count: int) -> None:
        norm = SiteNorm(page.summary for page in self._pages_of(site) if site)
        rules, weights = RuleCounts(), []
        for page in self._pages_of(site):
            rules.add(page.summary.rules)
            if found := suspicions_of(page.summary, norm, self.rules) if page.verdict is None else page.verdict:
                weights.append(weight_of(found))
                self._note(site, "suspect", weights[-1], _named(page) | {"reasons": [one.reason for one in found]})
        self._find_duplicates(site)
        self.suspects += len(weights)
        self.site_count += 1
        counts = [
            {"kind": rule.kind, "selector": rule.selector, "scope": rule.scope, "covered": covered, "matched": matched}
            | {"stopped": self.rules[rule].has_stopped}
            for rule, covered, matched, _ in rules.all()
        ]
        # No rule can mend the pages with no site, so they weigh only as much as the worst of them.
        weight = sum(weights) if site else max(weights, default=0)
        self._database.execute("INSERT INTO sites VALUES (?, ?, ?, ?)", (site, count, weight, json.dumps(counts)))

    def _find_duplicates(self, site: str) -> None:
        query = """SELECT body_hash, page FROM pages WHERE site = :site AND body_hash != :empty AND body_hash IN
            (SELECT body_hash FROM pages WHERE site = :site GROUP BY body_hash HAVING count(*) > 1)
            ORDER BY body_hash, rowid"""
        rows = self._database.execute(query, {"site": site, "empty": hash("")})
        for _, group in groupby(rows, lambda row: row[0]):
            first = _page(next(group)[1])
            copies = [_page(stored).source for _, stored in group]  # noqa: B031, since only its first was taken.
            self._note(site, "duplicate", len(copies), _named(first) | {"copies": copies})

    def _pages_of(self, site: str) -> Iterator[ReportedPage]:
        return (_page(stored) for (stored,) in self._database.execute("SELECT page FROM pages WHERE site = ?", (site,)))

    def _note(self, site: str, kind: str, weight: float, finding: Finding) -> None:
        self._database.execute("INSERT INTO findings VALUES (?, ?, ?, ?)", (site, kind, weight, json.dumps(finding)))


@contextmanager
def report_on(
    subject: str, pages: Iterable[ReportedPage], earlier: Iterable[tuple[str, Summary]] | None = None
) -> Iterator[Report]:
    """The report can be read until the block ends.

    `subject` names the crawl for the reader, and `earlier` has the sources and summaries to compare with.
    """
    try:
        # With no name, SQLite uses a temporary file, which goes even if the process is killed.
        with closing(sqlite3.connect("")) as database:
            database.executescript(_TABLES)
            report = Report(subject, database)
            report.fill(pages, earlier)
            yield report
    except sqlite3.OperationalError as error:
        raise OutputError(f"The report's temporary file failed: {error}. TMPDIR can name a folder for it.") from None


def _named(page: ReportedPage) -> Finding:
    return {"source": page.source, "url": page.summary.address or None, "title": page.summary.title}


def _changed_fields(before: Summary, after: Summary) -> list[str]:
    old, new = ({"body": one.body, **one.fields} for one in (before, after))
    return [name for name in {**FIELDS, **old, **new} if old.get(name, "") != new.get(name, "")]


def _key(source: str, summary: Summary) -> tuple[bytes, bytes]:
    """A file's name may hold bytes that are no text."""
    return summary.address.encode(errors="backslashreplace"), source.encode(errors="backslashreplace")


def _page(stored: bytes) -> ReportedPage:
    source, summary, verdict = _unpacked(stored)
    return ReportedPage(source, Summary.from_json(summary), verdict and [Suspicion(*one) for one in verdict])


def _packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpacked(stored: bytes) -> Any:
    return json.loads(zlib.decompress(stored))
