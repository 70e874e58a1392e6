"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from blocklens.core.base.errors import OutputError


def write_output(path: Path, data: bytes) -> None:
    target = path.resolve()
    draft = target.parent.joinpath(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe is written to, never replaced.
            path.write_bytes(data)
            return
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
        # The new name is safe from a power cut only once its folder is written. Windows has no such call.
        with suppress(OSError):
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
