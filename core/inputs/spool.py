"""Reading a compressed file in any order, though it unpacks only from its start."""

import tempfile
import threading
import weakref
from array import array
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator
from itertools import count, islice

import zstandard

from blocklens.core.base.errors import PageError
from blocklens.core.base.progress import QUIET, Progress


class Spool:
    """It takes pieces from `read` as far as they are asked for, and keeps each compressed in a temporary file."""

    def __init__(self, read: Callable[[Progress], Iterator[bytes]]) -> None:
        self._read, self._progress = read, QUIET
        self._coming: Iterator[bytes] | None = None
        self._starts, self._stored_starts = array("q", [0]), array("q", [0])
        self._lock = threading.Lock()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115, as it lasts as long as the spool.
        weakref.finalize(self, self._file.close)

    def piece(self, index: int, progress: Progress = QUIET) -> bytes | None:
        """Return None past the last one."""
        with self._lock:
            while index >= len(self._starts) - 1:
                if not self._take_piece(progress):
                    return None
            start, stop = self._stored_starts[index : index + 2]
            self._file.seek(start)
            return zstandard.decompress(self._file.read(stop - start))

    def pieces_from(self, position: int, progress: Progress = QUIET) -> Generator[bytes, None, None]:
        """`position` counts the bytes of all the pieces."""
        for index in count(bisect_right(self._starts, position) - 1):
            if (piece := self.piece(index, progress)) is None:
                return
            if rest := piece[max(position - self._starts[index], 0) :]:
                yield rest

    def _take_piece(self, progress: Progress) -> bool:
        # An error or an interruption ends the reader, so it is put back only once its piece is stored.
        coming, self._coming, self._progress = self._coming, None, progress
        if coming is None:
            coming = islice(self._read(Progress(lambda *done: self._progress(*done))), len(self._starts) - 1, None)
        if (piece := next(coming, None)) is not None:
            try:
                self._file.seek(self._stored_starts[-1])
                self._file.write(zstandard.compress(piece, 1))
                self._file.flush()
            except OSError as error:
                raise PageError(f"The temporary folder cannot take an unpacked file: {error.strerror}.") from None
            self._stored_starts.append(self._file.tell())
            self._starts.append(self._starts[-1] + len(piece))
        self._coming = coming
        return piece is not None
