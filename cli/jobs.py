"""What a batch does with each page. A job is sent to other processes, and to other machines."""

import hashlib
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from blocklens.browser.deferred import measure
from blocklens.cli.resume_file import NO_CHECKSUM, checksum_of
from blocklens.core.base.deadline import past_timeout, time_left, time_limit
from blocklens.core.base.garbage import collection_put_off
from blocklens.core.export import FORMATS, json_line
from blocklens.core.export.segments import failed_segment_record, segment_record
from blocklens.core.export.table import csv_row
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import RENDER, Loading
from blocklens.core.inputs.passwords import without_login
from blocklens.core.pipeline.engine import Engine, engine_for_one_run
from blocklens.core.pipeline.extraction import failure_record
from blocklens.core.pipeline.failures import guarded
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.counts import RuleMatches
from blocklens.core.vips.weights import PDOC

_OF_RECORDS = ("jsonl", "csv")


class Outcome(NamedTuple):
    text: str
    error: str = ""
    checksum: int = NO_CHECKSUM
    rules: RuleMatches | None = None

    def encoded(self) -> bytes:
        """A file's name may hold bytes that are no text."""
        return self.text.encode(errors="backslashreplace")


@dataclass(frozen=True)
class Job(ABC):
    settings: Settings
    loading: Loading
    format: str = "jsonl"

    def __call__(self, page: Input) -> Outcome:
        if page.error:
            return self.failure(page, page.error)
        page = self.loading.with_url(page)
        failed = partial(self.failure, page)
        outcome = guarded(lambda: self._outcome_in_time(page), failed, page.source, self.loading.timeout)
        return outcome._replace(checksum=checksum_of(page))

    @collection_put_off()
    def _outcome_in_time(self, page: Input) -> Outcome:
        timeout = self.loading.timeout
        if not self.loading.render:
            with time_limit(time_left(timeout)), engine_for_one_run(measure(page, self.loading), timeout) as engine:
                return self._outcome(page, engine)
        started = time.monotonic()
        # The browser keeps to the timeout by itself.
        snapshot = measure(page, self.loading)
        with time_limit(time_left(timeout, started)), engine_for_one_run(snapshot, timeout) as engine:
            return self._outcome(page, engine)

    @property
    def pages_per_process(self) -> int | None:
        """A process that renders grows a little with each page."""
        return 200 if self.loading.render else None

    def conditions(self) -> dict[str, object]:
        """Name whatever changes a page's record and is not at its default."""
        settings = self.settings
        found: dict[str, object] = {"method": settings.method, **settings.changed()}
        for site, overrides in settings.sites.items():
            found |= {f"{name} for {site}": value for name, value in overrides.items()}
        found |= {f"the type of the field {name}": type_name for name, type_name in settings.field_types.items()}
        if settings.rules:
            rules = "\n".join(map(str, settings.rules)).encode(errors="replace")
            found["the rules' checksum"] = hashlib.sha256(rules).hexdigest()[:12]
        if settings.model:
            found["the model's checksum"] = hashlib.sha256(Path(settings.model).read_bytes()).hexdigest()[:12]
        if self.loading.encoding:
            found["--encoding"] = self.loading.encoding.lower()
        if not self.loading.render:
            # Format 1 of the conditions knows this setting by its flag.
            del found[RENDER.name]
            found["--no-render"] = True
        if self.loading.url:
            found["--url"] = self.loading.url
        return found

    def died(self, page: Input) -> Outcome:
        return self.failure(page, f"The process that read {page.source} died, perhaps for lack of memory.")

    def timed_out(self, page: Input) -> Outcome:
        return self.failure(page, past_timeout(page.source, self.loading.timeout))

    def _line(self, page: Input, record: dict[str, Any]) -> str:
        if page.record and "url" in record:
            # A page that failed has no address of its own.
            record["url"] = record["url"] or without_login(page.record.url) or None
        whole = page.line.added_to(record, self.loading.encoding) if page.line else record
        return csv_row(whole) if self.format == "csv" else json_line(whole)

    def could_write(self, record: Mapping[str, object]) -> bool:
        """Whether a batch may be resumed after this record."""
        return False

    @abstractmethod
    def failure(self, page: Input, error: str) -> Outcome: ...

    @abstractmethod
    def _outcome(self, page: Input, engine: Engine) -> Outcome: ...


class Extract(Job):
    def could_write(self, record: Mapping[str, object]) -> bool:
        return record.get("method") in self.settings.methods

    def failure(self, page: Input, error: str) -> Outcome:
        record = self._line(page, failure_record(page.source, self.settings, error))
        return Outcome(record if self.format in _OF_RECORDS else "", error)

    def _outcome(self, page: Input, engine: Engine) -> Outcome:
        result = engine.run(self.settings).checked()
        text = self._line(page, result.record()) if self.format in _OF_RECORDS else FORMATS[self.format].page(result)
        return Outcome(text, rules=result.rule_matches)


class Segment(Job):
    def could_write(self, record: Mapping[str, object]) -> bool:
        return "segments" in record

    def failure(self, page: Input, error: str) -> Outcome:
        return Outcome(self._line(page, failed_segment_record(page.source, error)), error)

    def _outcome(self, page: Input, engine: Engine) -> Outcome:
        settings = self.settings.for_site(engine.page.site)
        return Outcome(self._line(page, segment_record(engine.tree(settings), settings[PDOC])))
