"""Finding the records of a WARC file, in time that is linear in its size however it was gzipped."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import Progress
from blocklens.core.inputs.records import Record
from blocklens.core.inputs.source import FILES_REMEMBERED, file_version
from blocklens.core.inputs.unpacking import GZIP_START, Checkpoints, Unpacker

if TYPE_CHECKING:
    from warcio.archiveiterator import WARCIterator

# Without a handler, warcio's remarks on each odd address would go to standard error.
logging.getLogger("warcio").addHandler(logging.NullHandler())
_STEPS = 1000
_LONGEST_PREAMBLE = 32


class Offset(NamedTuple):
    """This is where a record is. In a file that was gzipped as a whole, `start` counts unpacked bytes."""

    start: int
    within: int = 0
    """This counts unpacked bytes from `start`, for a record that shares a later gzip member with others."""

    def __str__(self) -> str:
        return f"{self.start}+{self.within}" if self.within else str(self.start)


class Archive:
    def __init__(self, path: str, size: int) -> None:
        self._path, self._size = path, size
        self._checkpoints = defaultdict[int, Checkpoints](Checkpoints)
        self.offsets_by_address: dict[str, Offset] | None = None
        """This is the index of the pages' parts, once one has been made."""

    def records(self, progress: Progress) -> Iterator[tuple[Offset, Record]]:
        """Raises PageError on reaching damage. A page that the file's end cuts short is left to tell that itself."""
        with self._opened() as file:
            stream = _stream(file, 0, 0, self._checkpoints[0] if self._is_packed_whole else None)
            reader, reported = _reader(stream), -1
            for found in reader:
                position, record = reader.offset, Record(found)
                yield self._offset_of(stream, position), record
                is_page = record.is_page
                reader.read_to_end()
                if record.is_cut_short and is_page:
                    return
                if record.is_cut_short:
                    raise EOFError
                if (done := _STEPS * file.tell() // self._size) > reported:
                    progress(done, _STEPS)
                    reported = done
            if isinstance(stream, Unpacker) and stream.is_cut_short:
                raise EOFError

    @contextmanager
    def record_at(self, offset: Offset) -> Iterator[Record | None]:
        start, within = (0, offset.start) if self._is_packed_whole else offset
        with self._opened() as file:
            # A record at the start of a member needs no checkpoints, and there may be millions of those.
            stream = _stream(file, start, within, self._checkpoints[start] if within else None)
            reader = _reader(stream)
            found = next(reader, None)
            record = None if found is None else Record(found)
            yield record
            if record:
                # What follows is another record's damage, unless it is the rest of this one.
                with suppress(zlib.error):
                    reader.read_to_end()
                record.has_wrong_length = reader.err_count > 0

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        from warcio.exceptions import ArchiveLoadFailed

        try:
            with Path(self._path).open("rb") as file:
                yield file
        except EOFError:
            raise PageError(f"{self._path} is cut short: it ends inside a record.") from None
        except (ArchiveLoadFailed, zlib.error):
            raise PageError(f"{self._path} cannot be read: it is damaged or is no WARC.") from None
        except OSError as error:
            raise PageError(f"{self._path} cannot be read: {error.strerror}.") from None

    def _offset_of(self, stream: BinaryIO | Unpacker, position: int) -> Offset:
        if not isinstance(stream, Unpacker):
            return Offset(position)
        member = stream.member_at(position)
        return Offset(position) if self._is_packed_whole else Offset(member.packed, position - member.unpacked)

    @cached_property
    def _is_packed_whole(self) -> bool:
        """Crawlers gzip each record by itself, so that the second one starts a member. `gzip x.warc` does not."""
        with suppress(PageError), self._opened() as file:
            stream = _stream(file, 0, 0, None)
            reader = _reader(stream)
            if isinstance(stream, Unpacker) and len(list(islice(reader, 2))) == 2:
                return bool(stream.member_at(reader.offset).unpacked != reader.offset)
        return False


def archive_at(path: str) -> Archive:
    """What has been learned of a file is kept for as long as the file stays the same."""
    return _archive(path, *file_version(path))


@lru_cache(maxsize=FILES_REMEMBERED)
def _archive(path: str, size: int, _identity: tuple[int, ...]) -> Archive:
    return Archive(path, size)


def _stream(file: BinaryIO, start: int, within: int, checkpoints: Checkpoints | None) -> BinaryIO | Unpacker:
    is_packed = file.read(len(GZIP_START)) == GZIP_START
    file.seek(start)
    if not is_packed:
        if start == 0:
            # An editor may have put a byte order mark or blank lines before the first record.
            file.seek(max(file.read(_LONGEST_PREAMBLE).find(b"WARC/"), 0))
        return file
    stream = Unpacker(file, checkpoints)
    stream.skip_to(within)
    return stream


def _reader(stream: BinaryIO | Unpacker) -> "WARCIterator":
    """warcio is slow to import, and other inputs need not wait for that."""
    from warcio.archiveiterator import WARCIterator

    reader = WARCIterator(stream, no_record_parse=True)
    # This is a warning about a slightly wrong length, which warcio would write to standard error and then get over.
    reader.INC_RECORD = ""
    return reader
