"""Turning whatever goes wrong on one page into a sentence, so that work on many pages goes on."""

from collections.abc import Callable
from typing import TypeVar

from blocklens.core.base.deadline import OutOfTime, past_timeout
from blocklens.core.base.errors import PageError, SettingsError, SetupError

R = TypeVar("R")


def guarded(work: Callable[[], R], failed: Callable[[str], R], source: str, timeout: float) -> R:
    """`failed` makes a result from the sentence. An error that every page would have is raised."""
    try:
        return work()
    except OutOfTime:
        return failed(past_timeout(source, timeout))
    except (SettingsError, SetupError):
        raise
    except PageError as error:
        return failed(str(error))
    except Exception as error:
        # A fault of ours on one odd page must not cost the other pages their results.
        return failed(f"Blocklens failed on {source} ({error!r}).")
