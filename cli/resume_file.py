"""The `.NAME.resume` file beside a batch's output, which says what its records were made from.

It holds a JSON object with the settings, and then a line for each record with the checksum of its page.
"""

import json
import os
import re
import zlib
from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from blocklens.core.base.errors import OutputError
from blocklens.core.base.files import replacing
from blocklens.core.base.limits import MOST_BYTES
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.passwords import without_logins

FORMAT_VERSION = 2
NO_CHECKSUM = 0
_CHECKSUM_LINE = re.compile(r"^[0-9a-f]{8}$", re.MULTILINE)


class Origins(NamedTuple):
    conditions: dict[str, object]
    checksums: "array[int]"


def path_for(output: Path) -> Path:
    """Where the output is a link, such as /dev/stdout, this is beside the file that it leads to."""
    target = output.resolve()
    return target.with_name(f".{target.name}.resume")


def checksum_of(page: Input) -> int:
    """A URL has none, and nor has a file that is gone."""
    if page.record:
        return zlib.crc32(page.record.content.data)
    data = page.line.content.strip() if page.line else page.data
    file = page.line.page_file() if page.line else Path(page.source) if data is None else None
    if file is None:
        return zlib.crc32(data or b"")
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open("rb") as stream:
                return zlib.crc32(stream.read(MOST_BYTES), zlib.crc32(data or b""))
    return NO_CHECKSUM


def checksum_line(checksum: int) -> bytes:
    return b"%08x\n" % checksum


def start(output: Path, conditions: Mapping[str, object], checksums: Iterable[int]) -> BinaryIO:
    """Return the file, open for more checksums. A folder that takes no second file does not stop the batch."""
    try:
        with replacing(path_for(output)) as file:
            file.write(json.dumps({"version": FORMAT_VERSION, "conditions": conditions}).encode() + b"\n")
            file.writelines(map(checksum_line, checksums))
        return path_for(output).open("ab", buffering=0)
    except OutputError:
        return Path(os.devnull).open("wb")


def read(output: Path) -> Origins | None:
    """An output that was piped or moved has no such file. Format 1 has no checksums."""
    try:
        text = path_for(output).read_text("utf-8")
        header, end = json.JSONDecoder().raw_decode(text)
        if header["version"] > FORMAT_VERSION:
            raise OutputError(f"{output} cannot be resumed: it was begun by a newer Blocklens.")
        checksums = array("L", (int(line[0], 16) for line in _CHECKSUM_LINE.finditer(text, end)))
        return Origins(dict(without_logins(header["conditions"])), checksums)
    except (OSError, ValueError, LookupError, TypeError):
        return None
