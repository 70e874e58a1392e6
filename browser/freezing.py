"""A page as one file that opens offline with the same layout."""

import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtWebEngineCore import QWebEngineDownloadRequest

from blocklens.browser.headless import load_and_wait, new_tab
from blocklens.browser.tab import Tab
from blocklens.browser.waiting import wait_for
from blocklens.core.base.errors import PageError
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.mhtml import read_mhtml, write_mhtml
from blocklens.core.inputs.source import is_page_name, without_endings
from blocklens.core.page.flow import Flow
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.workspace.adding import Frozen

_TOLERANCE_PX = 2
# Chromium writes a script of its own into the head of a page that it saves.
_SCRIPT = re.compile(r"<script[\s>].*?</script>", re.DOTALL)


def freeze(page: Input, loading: Loading) -> Frozen:
    tab = new_tab(page.source, loading)
    try:
        return freeze_tab(tab, load_and_wait(tab, page))
    finally:
        tab.close()


def freeze_tab(tab: Tab, snapshot: Snapshot) -> Frozen:
    """`snapshot` is the tab's last, which the frozen page is checked against."""
    source, saved = snapshot.source, tab.saved
    if saved is None or tab.scripts or tab.loading.remote:
        if saved is not None:
            raise PageError(f"{source} cannot be added while page.scripts or page.remote is on. Switch them off first.")
        return _freeze_live(tab, snapshot)
    path = Path(source)
    is_file = os.path.isfile(source)  # noqa: PTH113, since Path raises on a name that is too long.
    # A workspace keeps no encoding or address beside a page, so a page that was given one is written again.
    is_as_saved = not (tab.loading.encoding or tab.has_given_url or saved.document.had_login)
    if is_file and is_page_name(source) and is_as_saved and (not saved.used or ".mht" in path.name.lower()):
        try:
            return Frozen(source, path.name.removeprefix(without_endings(path.name)).lower(), path.read_bytes())
        except OSError as error:
            raise PageError(f"{source} cannot be read: {error.strerror}.") from None
    name = source if is_file else saved.document.id.replace("/", "-") or snapshot.url or snapshot.head.title or "page"
    return Frozen(name, ".mhtml", write_mhtml(saved.document, saved.used))


def _freeze_live(tab: Tab, live: Snapshot) -> Frozen:
    document, parts = read_mhtml(live.source, _saved_by_browser(tab, live.source))
    # Chromium leaves the page's scripts out, and with them what the page declares about itself.
    scripts = (one.replace("<", "\\u003c") for one in live.head.linked_data)
    declared = "".join(f'<script type="application/ld+json">{one}</script>' for one in scripts)
    head, end, rest = document.html.partition("</head>")
    html = _SCRIPT.sub("", head) + declared + end + rest
    data = write_mhtml(replace(document, html=html, url=live.url), parts)
    again = Tab(replace(tab.loading, scripts=False, remote=False, encoding=""), online=False)
    try:
        difference = _difference(live, load_and_wait(again, Input(live.source, data)))
    finally:
        again.close()
    warning = f"The saved copy of {live.source} {difference}." if difference else ""
    return Frozen(live.url, ".mhtml", data, warning)


def _saved_by_browser(tab: Tab, source: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "page.mhtml")

        def start(done: Callable[[None], None]) -> None:
            def follow(download: QWebEngineDownloadRequest) -> None:
                if download.isSavePageDownload():
                    tab.profile.downloadRequested.disconnect(follow)
                    download.isFinishedChanged.connect(lambda: done(None))

            tab.profile.downloadRequested.connect(follow)
            tab.page.save(str(path), QWebEngineDownloadRequest.SavePageFormat.MimeHtmlSaveFormat)

        try:
            wait_for(start, tab.loading.timeout)
            return path.read_bytes()
        except OSError:
            raise PageError(f"The browser could not save {source}.") from None


def _difference(live: Snapshot, frozen: Snapshot) -> str:
    live_flow, frozen_flow = Flow(live), Flow(frozen)
    if live_flow.text(live_flow.texts) != frozen_flow.text(frozen_flow.texts):
        return "does not have the same text as the live page"
    live_tops, frozen_tops = _paragraph_tops(live, live_flow), _paragraph_tops(frozen, frozen_flow)
    moved = np.abs(live_tops - frozen_tops).max(initial=0) if len(live_tops) == len(frozen_tops) else 0
    return f"has its text up to {moved:.0f} px from where the live page has it" if moved > _TOLERANCE_PX else ""


def _paragraph_tops(snapshot: Snapshot, flow: Flow) -> NDArray[np.float64]:
    """Texts cannot be compared one by one, since those that a script added become one when parsed again."""
    first_texts = [next(texts) for _, texts in groupby(flow.texts, flow.paragraphs.__getitem__)]
    return snapshot.boxes[first_texts, 1]
