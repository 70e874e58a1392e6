"""The browser's entry points. The first call imports Qt, so a process that only hands out pages starts quickly."""

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from blocklens.browser.libraries import require_qt
from blocklens.browser.threads import require_main_thread_and_no_fork
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.limits import DEFAULT_TIMEOUT, LONGEST_TIMEOUT
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.reading import read_bytes
from blocklens.core.inputs.source import STANDARD_INPUT
from blocklens.core.page.parsing import from_memory, parse_input
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.settings import Settings

if TYPE_CHECKING:
    from blocklens.core.workspace.adding import Frozen

_WITHOUT_QT = (
    "read saved pages under auto or expansion with no browser. For that, add --no-render, call `parse` in Python, "
    "or for `export` set page.render = false in the workspace's settings.toml"
)


def capture(
    source: str | os.PathLike[str],
    *,
    html: str | bytes | None = None,
    settings: Settings | Mapping[str, object] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    user_agent: str = "",
    encoding: str = "",
) -> Snapshot:
    """Load a saved page or an http(s) URL and measure it. Raises PageError where that fails.

    With `html`, that is loaded as a saved page, and `source` is only its name or address.
    With `encoding`, a saved page's bytes are read in that encoding, whatever the page declares.
    Unless the `page` settings say otherwise, a saved page loads with its scripts off and reaches no network.
    With `page.render` off it is only parsed, as by `parse`. Otherwise, call this from the main thread.
    """
    if not 0 < timeout <= LONGEST_TIMEOUT:
        raise SettingsError(f"timeout must be above 0 and at most {LONGEST_TIMEOUT:,} seconds, not {timeout}.")
    source, chosen = os.fspath(source), settings if isinstance(settings, Settings) else Settings(settings)
    loading = Loading(timeout, user_agent, encoding="" if isinstance(html, str) else encoding).under(chosen)
    if html is not None:
        return from_memory(source, html, lambda page: measure(page, loading))
    return measure(Input(source, read_bytes(source) if source == STANDARD_INPUT else None), loading)


def measure(page: Input, loading: Loading) -> Snapshot:
    """Every command and the window take their snapshots here, with a browser or without."""
    if not loading.render:
        return parse_input(loading.with_url(page), loading)
    require_main_thread_and_no_fork()
    require_qt("Rendering a page", _WITHOUT_QT)
    from blocklens.browser import headless

    return headless.measure(page, loading)


def freeze(page: Input, loading: Loading) -> "Frozen":
    require_qt("Saving a copy of a page")
    from blocklens.browser import freezing

    return freezing.freeze(page, loading)
