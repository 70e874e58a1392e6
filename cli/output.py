"""Results go to standard output, and messages to standard error."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from blocklens.core.base.errors import OutputError


def print_results(*lines: str) -> None:
    """They are written as UTF-8, whatever the locale."""
    with write_errors_as_sentences(None):
        stream = standard_output()
        stream.write("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        stream.flush()


def print_messages(sentences: Iterable[str | None]) -> None:
    """Empty ones are passed over."""
    for sentence in filter(None, sentences):
        print(sentence, file=sys.stderr)


def standard_output() -> BinaryIO:
    if sys.stdout is None:
        raise OutputError("Standard output cannot be written: it is closed.")
    return sys.stdout.buffer


@contextmanager
def write_errors_as_sentences(path: Path | None) -> Iterator[None]:
    """No path means standard output. A reader that has gone, as `head` does, is not worth a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path or 'Standard output'} cannot be written: {error.strerror}.") from None


def drop_unwritable_output() -> None:
    """Python would try to write it once more at exit, print a warning and change the exit status."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
