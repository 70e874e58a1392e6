"""Keeping Python's garbage collector out of the way of work on many pages."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_put_off() -> Iterator[None]:
    """Nearly all that is made for a page lives until the page is done, so an earlier search for garbage is wasted."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def skip_collection_at_exit() -> None:
    """Searching all that the libraries have made takes as long as a few pages, only to free what is freed anyway."""
    atexit.register(gc.freeze)
