"""Going on with a batch whose output already has some of its records."""

import codecs
import json
import shutil
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from blocklens.cli import resume_file
from blocklens.cli.jobs import Job, Outcome
from blocklens.cli.output import print_messages
from blocklens.cli.resume_file import NO_CHECKSUM, checksum_of
from blocklens.core.base.errors import OutputError
from blocklens.core.base.files import replacing
from blocklens.core.export import is_half_a_record
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.passwords import without_login
from blocklens.core.review.records import summary_of_record
from blocklens.core.rules.counts import RuleCounts


class FailedRecord(NamedTuple):
    page: Input
    start: int
    stop: int


@dataclass
class KeptRecords:
    checksums: "array[int]" = field(default_factory=lambda: array("L"))
    """Each record has that of its page."""
    size: int = 0
    """The records take so many bytes. What follows them is a record that a kill left half written."""
    failed: list[FailedRecord] = field(default_factory=list)
    rules: RuleCounts = field(default_factory=RuleCounts)

    @property
    def count(self) -> int:
        return len(self.checksums)


def read_kept(job: Job, output: Path, pages: Iterator[Input]) -> KeptRecords:
    """Take the pages that the output already has off `pages`. Raises OutputError where it is another batch's."""
    kept, origins = KeptRecords(), resume_file.read(output) if output.is_file() else None
    earlier_checksums = iter(origins.checksums if origins else ())
    for number, line in enumerate(_lines(output), 1):
        if is_half_a_record(line):
            break
        start = kept.size
        kept.size += len(line)
        if not line.removeprefix(codecs.BOM_UTF8).strip():
            continue
        record = _parse_record(line, f"{output} cannot be resumed: line {number}")
        if not job.could_write(record):
            raise OutputError(f"{output} cannot be resumed: line {number} is from another command or method.")
        page = next(pages, None)
        source = without_login(str(record["source"]))
        if page is None or page.source != source:
            now = page.source if page else "no more"
            raise OutputError(f"{output} is from other inputs: line {number} is {source}, and they have {now}.")
        earlier, present = next(earlier_checksums, NO_CHECKSUM), checksum_of(page)
        if record["error"]:
            # A page that failed may have been mended since.
            kept.failed.append(FailedRecord(page, start, kept.size))
        elif earlier != present and NO_CHECKSUM not in (earlier, present):
            raise OutputError(f"{output} is from other inputs: {source} has changed since line {number} was written.")
        else:
            kept.rules.add(summary_of_record(record, job.settings.rules).rules)
        kept.checksums.append(present or earlier)
    if kept.count and origins:
        _refuse_other_conditions(output, origins.conditions, job.conditions())
    elif kept.count:
        print_messages([f"It is not known which settings and pages wrote {output}. Resuming as if they were the same."])
    return kept


def replace_failed(output: Path, failed: list[FailedRecord], outcomes: Iterator[Outcome]) -> None:
    """Put a new record in the place of each failed one. Those that came before an interruption are kept."""
    interruption: BaseException | None = None
    with replacing(output) as new, output.open("rb") as old:
        for record in failed:
            try:
                outcome = next(outcomes)
            except BaseException as error:
                interruption = error
                break
            while old.tell() < record.start:
                new.write(old.read(min(record.start - old.tell(), 2**20)))
            new.write(outcome.encoded())
            old.seek(record.stop)
        shutil.copyfileobj(old, new)
    if interruption:
        raise interruption


def _lines(output: Path) -> Iterator[bytes]:
    if output.is_file():
        # Only text mode knows every kind of line end, and Latin-1 gives each byte back as it was.
        with output.open(encoding="latin-1", newline="") as file:
            for line in file:
                yield line.encode("latin-1")


def _parse_record(line: bytes, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise OutputError(f"{place} is not UTF-8.") from None
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict) or not {"source", "error"} <= record.keys():
        raise OutputError(f"{place} is not a record that Blocklens wrote.")
    return record


def _refuse_other_conditions(output: Path, earlier: Mapping[str, object], now: Mapping[str, object]) -> None:
    def shown(conditions: Mapping[str, object], name: str) -> str:
        return json.dumps(conditions[name]) if name in conditions else "its default"

    for name in sorted({*earlier, *now}):
        if earlier.get(name) != now.get(name):
            raise OutputError(
                f"{output} cannot be resumed with other settings: "
                f"{name} was {shown(earlier, name)}, and is now {shown(now, name)}."
            )
