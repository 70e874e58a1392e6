"""Reading a gzip file from any place in it, however many members it has and wherever they end.

The standard library's reader goes back to the file's start for each seek backwards, and does not tell where members
begin, which is how the records of a WARC archive are known.
"""

import zlib
from collections import deque
from typing import BinaryIO, NamedTuple

GZIP_START = b"\x1f\x8b\x08"
_BLOCK = 2**16
_CHECKPOINT_SPACING = 2**20
# Each holds about 40 KB. Past so many, every other one is dropped.
_MOST_CHECKPOINTS = 1024
_GZIP_FORMAT = 16 + zlib.MAX_WBITS


class Member(NamedTuple):
    """A gzip member begins here, in the unpacked bytes and in the file."""

    unpacked: int
    packed: int


class Checkpoint(NamedTuple):
    """Unpacking can go on from here."""

    unpacked: int
    packed: int
    state: "zlib._Decompress"


class Checkpoints:
    """These are spread over what has been unpacked, with one more where the last record was read."""

    def __init__(self) -> None:
        self._spread: list[Checkpoint] = []
        self.latest: Checkpoint | None = None

    def before(self, position: int) -> Checkpoint | None:
        earlier = [one for one in (*self._spread, self.latest) if one and one.unpacked <= position]
        return max(earlier, key=lambda one: one.unpacked, default=None)

    def is_due(self, position: int) -> bool:
        last = self._spread[-1].unpacked if self._spread else 0
        return position - last >= max(_CHECKPOINT_SPACING, 2 * position // _MOST_CHECKPOINTS)

    def add(self, checkpoint: Checkpoint) -> None:
        self._spread.append(checkpoint)
        if len(self._spread) > _MOST_CHECKPOINTS:
            del self._spread[1::2]


class Unpacker:
    """This streams the unpacked bytes, from the member at the file's present position onwards."""

    def __init__(self, file: BinaryIO, checkpoints: Checkpoints | None) -> None:
        """It adds to `checkpoints`, which make a later stream from the same member quick to `skip_to`."""
        self._file, self._checkpoints = file, checkpoints
        self._state = zlib.decompressobj(_GZIP_FORMAT)
        self._pending = b""
        self._position = 0
        self._members = deque([Member(0, file.tell())])
        self.is_cut_short = False

    def tell(self) -> int:
        return self._position

    def read(self, size: int) -> bytes:
        """warcio misreads a first block of a single byte, as a member that ends there would give."""
        data = self._read_some(size)
        if len(data) == 1 and size > 1:
            data += self._read_some(size - 1)
        return data

    def _read_some(self, size: int) -> bytes:
        """This may give fewer bytes than asked for, and gives none only at the end."""
        data = b""
        while not data and self._fill():
            data = self._state.decompress(self._pending, size)
            self._pending = self._state.unused_data if self._state.eof else self._state.unconsumed_tail
        if not data and not self._state.eof:
            data = self._state.decompress(b"", size)
            self.is_cut_short = not (data or self._state.eof)
        self._position += len(data)
        if self._checkpoints and self._checkpoints.is_due(self._position):
            self._checkpoints.add(self._checkpoint())
        return data

    def skip_to(self, position: int) -> None:
        """Only a new stream may skip."""
        if self._checkpoints and (checkpoint := self._checkpoints.before(position)):
            self._position, self._state = checkpoint.unpacked, checkpoint.state.copy()
            self._file.seek(checkpoint.packed)
        while self._position < position and self.read(min(position - self._position, _BLOCK)):
            pass
        if self._checkpoints:
            self._checkpoints.latest = self._checkpoint()

    def member_at(self, position: int) -> Member:
        """Those before it are forgotten, so ask in the file's order."""
        while len(self._members) > 1 and self._members[1].unpacked <= position:
            self._members.popleft()
        return self._members[0]

    def _fill(self) -> bool:
        """Have some packed bytes pending, and a state that will take them. Return False at the file's end."""
        while not self._pending or self._state.eof:
            self._pending = self._pending or self._file.read(_BLOCK)
            if not self._pending:
                return False
            if self._state.eof:
                # Tapes and some tools pad a file with zeros.
                self._pending = self._pending.lstrip(b"\0")
                if self._pending:
                    self._state = zlib.decompressobj(_GZIP_FORMAT)
                    self._members.append(Member(self._position, self._packed_position()))
        return True

    def _packed_position(self) -> int:
        return self._file.tell() - len(self._pending)

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(self._position, self._packed_position(), self._state.copy())
