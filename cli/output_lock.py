"""One batch at a time on an output file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from blocklens.core.base.errors import OutputError
from blocklens.core.base.files import is_ordinary_file


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """The system frees the lock of a batch that is killed."""
    target = output.resolve()
    lock_file = target.with_name(f".{target.name}.lock")
    with ExitStack() as stack:
        try:
            # Any number of batches may write to a device, such as /dev/null.
            if is_ordinary_file(output):
                stack.enter_context(FileLock(lock_file, timeout=0))
                stack.callback(_remove, lock_file)
        except Timeout:
            raise OutputError(f"{output} is being written by another batch.") from None
        except OSError:
            # A folder that takes no second file does not stop the batch.
            pass
        yield


def _remove(lock_file: Path) -> None:
    with suppress(OSError):
        lock_file.unlink()
