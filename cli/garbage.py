"""Keeping Python's garbage collector out of the way of a batch."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_put_off() -> Iterator[None]:
    """Nearly all that is made for a page lives until the page is done, so a search for garbage before then is wasted.

    The collector starts by itself straight afterwards, and finds the whole page among its youngest objects.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
