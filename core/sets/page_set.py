"""The pages of a crawl and of a workspace as one set, with their outcomes under the settings that matter now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from blocklens.core.base.setting import Value
from blocklens.core.evaluation.scorer import Done, Outcome, Task
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import RENDER
from blocklens.core.inputs.source import is_url, site_of
from blocklens.core.pipeline.settings import Settings
from blocklens.core.sets.row import PageRow
from blocklens.core.workspace.entry import Entry, Truth

LARGE_CRAWL = 100
"""A browser takes about a minute for so many pages."""
_NO_TRUTH = Truth()


class Wanted(NamedTuple):
    """Each page's outcome is wanted under these settings."""

    present: Settings
    baseline: Settings
    rival: Settings | None = None


class PageSet:
    """One thread changes a set. Any other may ask for its rows and its tasks meanwhile."""

    def __init__(self) -> None:
        self.crawl: dict[str, Input] = {}
        self.entries: dict[str, Entry] = {}
        """Both are by their sources. The entries are the workspace's pages."""
        self._copies: dict[str, str] = {}
        """This gives the source of the workspace's copy of a crawled page."""
        self._done: dict[str, list[Done]] = {}
        self._alike: dict[tuple[str, str], set[str]] = defaultdict(set)
        """These sources have the same HTML and the same address."""
        self._rendered: set[str] = set()

    def add_crawled(self, pages: Iterable[Input]) -> None:
        self.crawl |= {page.source: page for page in pages}

    def close_crawl(self) -> None:
        self.crawl, self._copies = {}, {}
        self._forget_others()

    def set_entries(self, entries: Iterable[Entry]) -> None:
        old, self.entries = self.entries, {str(entry.path): entry for entry in entries}
        if old.keys() - self.entries.keys():
            self._forget_others()

    def note_copy(self, source: str, entry: Entry) -> None:
        """The entry stands for the page from now on. Its outcomes would show that too, but only later."""
        self._copies[source] = str(entry.path)

    def entry_of(self, source: str) -> Entry | None:
        return self.entries.get(source) or self.entries.get(self._copies.get(source, ""))

    def is_better_without_browser(self, settings: Settings) -> bool:
        """A browser adds nothing to `auto` on saved pages, and is many times slower."""
        is_plain_auto = settings.methods == ["auto"] and not (settings["page.scripts"] or settings["page.remote"])
        return is_plain_auto and len(self.crawl) >= LARGE_CRAWL and not any(map(is_url, self.crawl))

    def rows(self, wanted: Wanted) -> list[PageRow]:
        lookup, rows = _Lookup(), []
        for page, entry in self._members():
            known = self._done.get(_read_from(page, entry).source, [])
            present, baseline, rival = (lookup.outcome(known, _truth_of(entry), one) if one else None for one in wanted)
            site, is_crawled = self._site_of(page, entry), page.source in self.crawl
            rows.append(PageRow(page, site, is_crawled, entry, present, baseline, rival))
        return rows

    def tasks(self, wanted: Wanted, first_site: str = "") -> list[Task]:
        """List what is still to be worked out: labelled pages, then one site's, and last those never read."""
        lookup, tasks = _Lookup(), dict[tuple[str, int], Task]()

        def urgency(member: tuple[Input, Entry | None]) -> tuple[bool, ...]:
            page, entry = member
            return not _truth_of(entry), self._site_of(page, entry) != first_site, page.source not in self._done

        for page, entry in sorted(self._members(), key=urgency):
            page, truth = _read_from(page, entry), _truth_of(entry)
            known, asked = self._done.get(page.source, []), list[Settings]()
            # The present settings come last, so that the worker keeps their engine.
            for settings in filter(None, reversed(wanted)):
                if lookup.outcome(known, truth, settings) is None and settings not in asked:
                    asked.append(settings)
                    # A browser takes some 400 MB, so only one worker renders a crawl.
                    needs_browser = settings[RENDER] and not entry and page.source not in self._rendered
                    tasks[page.source, id(settings)] = Task(page, settings, truth, 0 if needs_browser else None)
        return list(tasks.values())

    def take(self, done: Iterable[Done], wanted: Wanted) -> None:
        """Outcomes under settings that have come and gone are forgotten."""
        lookup = _Lookup()
        for task, outcome in done:
            source = task.page.source
            if source not in self.crawl and source not in self.entries:
                continue
            known = self._done.get(source, [])
            useful = [lookup.outcome(known, task.truth, settings) for settings in wanted if settings]
            self._done[source] = [(task, outcome), *(one for one in known if any(one[1] is it for it in useful))]
            if task.settings[RENDER]:
                self._rendered.add(source)
            if outcome.score.fingerprint:
                self._note_alike(source, (outcome.score.fingerprint, outcome.summary.address))

    def _note_alike(self, source: str, identity: tuple[str, str]) -> None:
        alike = self._alike[identity]
        alike.add(source)
        if stored := min(alike & self.entries.keys(), default=""):
            self._copies |= {one: stored for one in alike if one in self.crawl and not self.entry_of(one)}

    def _members(self) -> Iterator[tuple[Input, Entry | None]]:
        """A page that is in both the crawl and the workspace comes once."""
        entries, listed = self.entries, set()
        for page in list(self.crawl.values()):
            listed.add(entry := self.entry_of(page.source))
            yield page, entry
        yield from ((entry.input, entry) for entry in entries.values() if entry not in listed)

    def _site_of(self, page: Input, entry: Entry | None) -> str:
        known = self._done.get(page.source, ())
        own = next((outcome.summary.site for _, outcome in known if outcome.summary.site), "")
        return (entry.declared_site if entry else "") or own or site_of(page.address)

    def _forget_others(self) -> None:
        sources = self.crawl.keys() | self.entries.keys()
        self._done = {source: known for source, known in self._done.items() if source in sources}
        self._alike = defaultdict(set, {key: own for key, alike in self._alike.items() if (own := alike & sources)})
        self._copies = {source: copy for source, copy in self._copies.items() if copy in sources}
        self._rendered &= sources


class _Lookup:
    """An outcome serves other settings too, where they differ only on other sites or within its leeway."""

    def __init__(self) -> None:
        self._moves: dict[tuple[int, int, str], tuple[Settings, Mapping[str, Value] | None]] = {}
        """Settings are slow to hash, so they go by their ids. The old ones are held here, lest an id be used again."""

    def outcome(self, known: list[Done], truth: Truth, settings: Settings) -> Outcome | None:
        for task, outcome in known:
            if task.truth == truth and self._holds(outcome, task.settings, settings):
                return outcome
        return None

    def _holds(self, outcome: Outcome, old: Settings, new: Settings) -> bool:
        site = outcome.summary.site if old.sites or new.sites or old.rules or new.rules else ""
        key = id(old), id(new), site
        if key not in self._moves:
            self._moves[key] = old, _moved_values(old.for_site(site), new.for_site(site))
        moved, leeway = self._moves[key][1], outcome.leeway
        return moved is not None and all(
            name in leeway and leeway[name][0] < value < leeway[name][1] for name, value in moved.items()
        )


def _moved_values(old: Settings, new: Settings) -> Mapping[str, Value] | None:
    """Return None where more than values differ."""
    if (old.method, old.model, old.rules, old.revision) != (new.method, new.model, new.rules, new.revision):
        return None
    before = old.by_name
    return {name: value for name, value in new.by_name.items() if value != before[name]}


def _read_from(page: Input, entry: Entry | None) -> Input:
    return entry.input if entry else page


def _truth_of(entry: Entry | None) -> Truth:
    return entry.truth if entry else _NO_TRUTH
