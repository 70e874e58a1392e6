"""A progress bar, where standard error is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from blocklens.core.base.progress import QUIET, Progress


@contextmanager
def progress_bar(title: str, *, quiet: bool = False) -> Iterator[Progress]:
    """A total of 0 is one that is not known."""
    if quiet or not sys.stderr.isatty():
        yield QUIET
        return
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(title, total=None)
        yield Progress(lambda done, total: bar.update(task, completed=done, total=total or None))
