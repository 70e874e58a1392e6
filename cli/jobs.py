"""What a batch does with each page. A job is sent to other processes, and to other machines."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from blocklens.browser.deferred import measure
from blocklens.core.base.errors import PageError, SettingsError, SetupError
from blocklens.core.export import FORMATS, json_line
from blocklens.core.export.segments import failed_segment_record, segment_record
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline.analysis import failure_record
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.weights import PDOC


class Outcome(NamedTuple):
    text: str
    error: str = ""


@dataclass(frozen=True)
class Job(ABC):
    settings: Settings
    loading: Loading
    format: str = "jsonl"
    render: bool = True

    def __call__(self, page: Input) -> Outcome:
        if page.error:
            return self.failure(page, page.error)
        try:
            return Outcome(self._written(Engine(measure(page, self.loading) if self.render else parse_input(page))))
        except PageError as error:
            return self.failure(page, str(error))
        except (SettingsError, SetupError):
            raise
        except Exception as error:
            # A fault of ours on one odd page must not cost a batch its other pages.
            return self.failure(page, f"Blocklens failed on {page.source} ({error!r}).")

    @property
    def lifetime(self) -> int | None:
        """Pages for each process. PySide 6.12 never frees what a script returns, which is a snapshot for each page."""
        return 200 if self.render else None

    def died(self, page: Input) -> Outcome:
        return self.failure(page, f"The process that read {page.source} died, perhaps for lack of memory.")

    @abstractmethod
    def could_write(self, record: Mapping[str, object]) -> bool: ...

    @abstractmethod
    def failure(self, page: Input, error: str) -> Outcome: ...

    @abstractmethod
    def _written(self, engine: Engine) -> str: ...


class Extract(Job):
    def could_write(self, record: Mapping[str, object]) -> bool:
        methods = [self.settings.method, *(one["method"] for one in self.settings.sites.values() if "method" in one)]
        return record.get("method") in methods

    def failure(self, page: Input, error: str) -> Outcome:
        record = json_line(failure_record(page.source, self.settings.method, error))
        return Outcome(record if self.format == "jsonl" else "", error)

    def _written(self, engine: Engine) -> str:
        return FORMATS[self.format].page(engine.run(self.settings))


class Segment(Job):
    def could_write(self, record: Mapping[str, object]) -> bool:
        return "segments" in record

    def failure(self, page: Input, error: str) -> Outcome:
        return Outcome(json_line(failed_segment_record(page.source, error)), error)

    def _written(self, engine: Engine) -> str:
        settings = self.settings.for_site(engine.page.site)
        return json_line(segment_record(engine.tree(settings), settings[PDOC]))
