"""Running a job over many pages, and writing the results in input order."""

import os
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from blocklens.cli.options import check_output
from blocklens.cli.pool import mapped
from blocklens.core import Settings, Snapshot, parse
from blocklens.core.engine import Engine
from blocklens.core.errors import OutputError, PageError
from blocklens.core.export import FORMATS, json_line
from blocklens.core.export.segments import failed_segment_record, segment_record
from blocklens.core.extraction import failure_record
from blocklens.core.source import pages_in
from blocklens.core.vips.weights import PDOC


@dataclass(frozen=True)
class Job:
    settings: Settings
    timeout: float
    format: str = "jsonl"
    render: bool = True

    def __call__(self, source: str) -> tuple[str, str | None]:
        """What to write for a page, and its error."""
        try:
            return self.written(Engine(self._snapshot(source))), None
        except PageError as error:
            sentence = str(error)
        except Exception as error:
            # A fault of ours on one odd page must not cost a batch its other pages.
            sentence = f"Blocklens failed on {source} ({error!r})."
        return self.failed(source, sentence), sentence

    def written(self, engine: Engine) -> str:
        raise NotImplementedError

    def failed(self, source: str, error: str) -> str:
        raise NotImplementedError

    def _snapshot(self, source: str) -> Snapshot:
        if os.path.isdir(source):  # noqa: PTH112, since Path raises on an address that is too long for a name.
            raise PageError(f"{source} is a folder with no pages in it.")
        if not self.render:
            return parse(source)
        from blocklens.browser import capture

        return capture(source, timeout=self.timeout)


class Extract(Job):
    def written(self, engine: Engine) -> str:
        return FORMATS[self.format].page(engine.run(self.settings))

    def failed(self, source: str, error: str) -> str:
        return json_line(failure_record(source, self.settings.method, error)) if self.format == "jsonl" else ""


class Segment(Job):
    def written(self, engine: Engine) -> str:
        return json_line(segment_record(engine.tree(self.settings), self.settings[PDOC]))

    def failed(self, source: str, error: str) -> str:
        return json_line(failed_segment_record(source, error))


def run(job: Job, inputs: list[str], output: Path | None, jobs: int) -> int:
    """Returns the exit status."""
    sources = [source for one in inputs for source in _sources(one)]
    form, failed, written = FORMATS[job.format], False, False
    if output:
        check_output(output, sources)
    try:
        with ExitStack() as stack:
            file = stack.enter_context(output.open("wb")) if output else sys.stdout.buffer
            file.write(form.head.encode())
            for text, error in mapped(job, sources, jobs, quiet=output is None and sys.stdout.isatty()):
                if error:
                    failed = True
                    print(error, file=sys.stderr)
                if text:
                    file.write((form.between * written + text).encode(errors="backslashreplace"))
                    file.flush()
                    written = True
            file.write(form.tail.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{output or 'Standard output'} cannot be written: {error.strerror}.") from None
    return int(failed)


def _sources(name: str) -> list[str]:
    """A folder's pages. One that has none, or cannot be read, stays an input and fails in its turn."""
    try:
        return [str(path) for path in pages_in(Path(name))] or [name] if name else [name]
    except OSError:
        return [name]
