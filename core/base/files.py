"""Writing files and folders so that a crash or a full disk leaves nothing half done."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from blocklens.core.base.errors import OutputError

_DRAFT_FOLDER = ".blocklens-unfinished-"


def is_ordinary_file(path: Path) -> bool:
    """Whether the path leads to a file in a folder, or will once it is written. A device or a pipe is none."""
    return path.resolve().is_file() or not path.exists()


def write_output(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a new file to write, which takes the place of `path` once the block has ended well."""
    target = path.resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe is written to, never replaced.
            with path.open("wb") as file:
                yield file
            return
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
        _sync_folder(target.parent)
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def filling_folder(folder: Path) -> Iterator[Path]:
    """Give a hidden folder to write in. Once the block has ended well, its files move into `folder`.

    `folder` must be new or empty, but for what an earlier attempt has left.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for leftover in folder.glob(f"{_DRAFT_FOLDER}*"):
            shutil.rmtree(leftover)
        if any(folder.iterdir()):
            raise OutputError(f"{folder} is not empty, and an export never writes over files.")
        with TemporaryDirectory(prefix=_DRAFT_FOLDER, dir=folder.absolute(), ignore_cleanup_errors=True) as draft:
            yield Path(draft)
            for path in sorted(Path(draft).iterdir()):
                path.rename(folder / path.name)
    except OSError as error:
        raise OutputError(f"The export to {folder} failed: {error.strerror or error}.") from None


def _sync_folder(folder: Path) -> None:
    """A new name is safe from a power cut only once its folder is written. Windows has no such call."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
