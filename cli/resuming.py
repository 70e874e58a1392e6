"""Going on with a batch whose output already has some of its records."""

import codecs
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from blocklens.cli.jobs import Job, Outcome
from blocklens.core.base.errors import OutputError
from blocklens.core.base.files import replacing, write_output
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.passwords import without_login, without_logins

_RECORD_START = b'{"source"'
_CONDITIONS_VERSION = 1


class FailedRecord(NamedTuple):
    page: Input
    start: int
    stop: int


@dataclass
class KeptRecords:
    count: int = 0
    size: int = 0
    """They take so many bytes. What follows them is a record that a kill left half written."""
    failed: list[FailedRecord] = field(default_factory=list)


def conditions_file(output: Path) -> Path:
    return output.with_name(f".{output.name}.resume")


def save_conditions(job: Job, output: Path) -> None:
    """Note what the records depend on. A folder that takes no second file does not stop the batch."""
    with suppress(OutputError):
        document = {"version": _CONDITIONS_VERSION, "conditions": job.conditions()}
        write_output(conditions_file(output), json.dumps(document, indent=1).encode())


def read_conditions(output: Path) -> dict[str, object] | None:
    """There are none for an output that was piped, moved or written by an earlier release."""
    try:
        document = json.loads(conditions_file(output).read_bytes())
        if document["version"] > _CONDITIONS_VERSION:
            raise OutputError(f"{output} cannot be resumed: it was begun by a newer Blocklens.")
        return dict(without_logins(document["conditions"]))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def read_kept(job: Job, output: Path, pages: Iterator[Input]) -> KeptRecords:
    """Take the pages that the output already has off `pages`. Raises OutputError where it is another batch's."""
    kept = KeptRecords()
    for number, line in enumerate(_lines(output), 1):
        if _is_half_written(line):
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
        kept.count += 1
        if record["error"]:
            kept.failed.append(FailedRecord(page, start, kept.size))
    if kept.count and (earlier := read_conditions(output)) is not None:
        _refuse_other_conditions(output, earlier, job.conditions())
    return kept


def drop_half_record(output: Path, kept: KeptRecords) -> None:
    if output.is_file():
        os.truncate(output, kept.size)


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


def _is_half_written(line: bytes) -> bool:
    # A power cut can leave zeros where the last record was to be.
    start = line.removeprefix(codecs.BOM_UTF8).rstrip(b"\0").strip()[: len(_RECORD_START)]
    return not line.endswith((b"\n", b"\r")) and _RECORD_START.startswith(start)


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
