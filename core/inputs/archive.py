"""Finding the records of a WARC file, in time that is linear in its size however it was compressed."""

import logging
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import QUIET, Progress
from blocklens.core.inputs.opening import BLOCK, CutShort, archive_blocks, open_as_stored, opened, report_position
from blocklens.core.inputs.records import GZIP_START, Record
from blocklens.core.inputs.source import FILES_REMEMBERED, file_version
from blocklens.core.inputs.spool import Spool

if TYPE_CHECKING:
    from warcio.archiveiterator import WARCIterator

# Without a handler, warcio's remarks on each odd address would go to standard error.
logging.getLogger("warcio").addHandler(logging.NullHandler())
_LONGEST_PREAMBLE = 32
_Blocks = Generator[bytes, None, None]


class Offset(NamedTuple):
    """This is where a record is. `start` counts unpacked bytes, unless the file is gzipped by record."""

    start: int
    within: int = 0
    """This counts unpacked bytes from `start`, for a record that shares a later gzip member with others."""

    def __str__(self) -> str:
        return f"{self.start}+{self.within}" if self.within else str(self.start)


class _Member(NamedTuple):
    """A gzip member begins here, in the unpacked bytes and in the file."""

    unpacked: int
    packed: int


class _Stream:
    """This is what warcio reads. Damage ends it, and is kept for after the record that it cuts short."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks, self._pending, self._position = blocks, b"", 0
        self.damage: PageError | None = None

    def read(self, size: int) -> bytes:
        try:
            # warcio misreads a first block of a single byte.
            while len(self._pending) < 2 and (block := next(self._blocks, None)) is not None:
                self._pending += block
        except PageError as error:
            self.damage = error
        data, self._pending = self._pending[:size], self._pending[size:]
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position


class Archive:
    def __init__(self, path: str) -> None:
        self.path = path
        self.index: dict[str, Offset] | None = None
        """This has the records by their keys, once a page's part or a revisit's original has been asked for."""
        with opened(path) as (file, stream):
            self._is_plain = stream is file and not path.lower().endswith((".wacz", ".zst"))
        with open_as_stored(path) as file:
            start = file.read(_LONGEST_PREAMBLE)
        self._is_gzipped = start.startswith(GZIP_START)
        # An editor may have put a byte order mark or blank lines before the first record.
        self._first = max(start.find(b"WARC/"), 0) if self._is_plain else 0

    def records(self, progress: Progress) -> Iterator[tuple[Offset, Record]]:
        """Raises PageError on reaching damage. A page that the file's end cuts short is left to tell that itself."""
        members = deque([_Member(0, self._first)])
        stream = _Stream(self.blocks(self._first, progress, members))
        with self._reader(stream) as reader:
            for found in reader:
                while len(members) > 1 and members[1].unpacked <= reader.offset:
                    members.popleft()
                by_member = Offset(members[0].packed, reader.offset - members[0].unpacked)
                record = Record(found, reader)
                yield by_member if self._is_gzipped_by_record else Offset(self._first + reader.offset), record
                is_page = record.is_page
                if record.is_cut_short and isinstance(stream.damage, CutShort | None):
                    if is_page:
                        return
                    raise CutShort(f"{self.path} is cut short: it ends inside a record.")
        if stream.damage:
            raise stream.damage

    @contextmanager
    def record_at(self, offset: Offset, progress: Progress = QUIET) -> Iterator[Record | None]:
        if self._is_plain or (self._is_gzipped_by_record and not offset.within):
            blocks = self.blocks(max(offset.start, self._first), QUIET, deque())
        else:
            start, position = offset if self._is_gzipped_by_record else (0, offset.start)
            blocks = _spool(self, start).pieces_from(position, progress)
        with closing(blocks), self._reader(_Stream(blocks)) as reader:
            found = next(reader, None)
            yield None if found is None else Record(found, reader)

    def blocks(self, start: int, progress: Progress, members: deque[_Member]) -> _Blocks:
        """Yield the unpacked bytes from a byte of the file on, and add to `members` those that it passes."""
        if self._is_gzipped:
            return _gzip_members(self.path, start, progress, members)
        return archive_blocks(self.path, progress, start)

    @contextmanager
    def _reader(self, stream: _Stream) -> Iterator["WARCIterator"]:
        """warcio is slow to import, and other inputs need not wait for that."""
        from warcio.archiveiterator import WARCIterator
        from warcio.exceptions import ArchiveLoadFailed

        reader = WARCIterator(stream, no_record_parse=True)
        # This is a warning about a slightly wrong length, which warcio would write to standard error and get over.
        reader.INC_RECORD = ""
        try:
            yield reader
        except ArchiveLoadFailed:
            raise stream.damage or PageError(
                f"{self.path} cannot be read: it is damaged, or is not a WARC file."
            ) from None

    @cached_property
    def _is_gzipped_by_record(self) -> bool:
        """Crawlers gzip each record by itself, so that the second one starts a member. `gzip x.warc` does not."""
        members = deque[_Member]()
        with suppress(PageError), self._reader(_Stream(self.blocks(self._first, QUIET, members))) as reader:
            if self._is_gzipped and len(list(islice(reader, 2))) == 2:
                return any(member.unpacked == reader.offset for member in members)
        return self._is_gzipped


def archive_at(path: str) -> Archive:
    """What has been learned of a file is kept for as long as the file stays the same."""
    return _archive(path, file_version(path))


@lru_cache(maxsize=FILES_REMEMBERED)
def _archive(path: str, _version: object) -> Archive:
    return Archive(path)


@lru_cache(maxsize=FILES_REMEMBERED)
def _spool(archive: Archive, start: int) -> Spool:
    return Spool(partial(archive.blocks, start, members=deque(maxlen=0)))


def _gzip_members(path: str, start: int, progress: Progress, members: deque[_Member]) -> _Blocks:
    """Unpack from the member at `start`. No library tells where members begin, which is how records are known."""
    with open_as_stored(path) as file:
        file.seek(start)
        state, pending, position = None, b"", 0
        while pending := pending or file.read(BLOCK):
            if state is None or state.eof:
                # Tapes and some tools pad a file with zeros.
                if not (pending := pending.lstrip(b"\0")):
                    continue
                state = zlib.decompressobj(16 + zlib.MAX_WBITS)
                members.append(_Member(position, file.tell() - len(pending)))
            block = state.decompress(pending, BLOCK)
            pending = state.unused_data if state.eof else state.unconsumed_tail
            position += len(block)
            report_position(file, path, progress)
            yield block
        if state and not state.eof:
            yield state.flush()
            raise EOFError
