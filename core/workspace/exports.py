"""A workspace's accepted labels in other forms: a corpus, Zyte's benchmark, and HTML."""

import gzip
import json
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from blocklens.core.base.errors import PageError, WorkspaceError
from blocklens.core.base.files import filling_folder
from blocklens.core.base.progress import Progress
from blocklens.core.base.workers import WorkerPool
from blocklens.core.export import json_line
from blocklens.core.export.segments import rect_of
from blocklens.core.fields import FIELDS, Fields
from blocklens.core.inputs.loading import Loading
from blocklens.core.inputs.parts_folders import parts_folder
from blocklens.core.inputs.reading import read_document
from blocklens.core.inputs.source import without_endings
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import box_around
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.entry import Entry, annotators_of
from blocklens.core.workspace.field_types import with_labelled_fields
from blocklens.core.workspace.labelled_html import labelled_html
from blocklens.core.workspace.places import Places
from blocklens.core.workspace.snapshots import SnapshotCache

EXPORTS = {"corpus": "Corpus (pages and truth.jsonl)", "zyte": "Zyte’s ground-truth.json", "html": "HTML with labels"}
_Outcome = tuple[dict[str, Any] | None, str]
"""An outcome is the page's record, unless it failed, and a message that may be empty."""


def export(
    workers: WorkerPool,
    cache: SnapshotCache,
    entries: Sequence[Entry],
    loading: Loading,
    settings: Settings,
    form: str,
    folder: Path,
    progress: Progress,
    *,
    every_annotator: bool = False,
) -> tuple[int, list[str]]:
    """The folder must be new or empty. Return how many pages were written, and a sentence for each problem.

    With `every_annotator`, each one's own labels go in the same form into a folder under `annotators/`.
    """

    def labelled(some: Iterable[Entry]) -> list[Entry]:
        return [entry for entry in some if entry.truth and (form != "zyte" or entry.truth.body is not None)]

    names = annotators_of(entries) if every_annotator else []
    by_annotator = {name: own for name in names if (own := labelled(one.of_annotator(name) for one in entries))}
    everything = [*labelled(entries), *(entry for own in by_annotator.values() for entry in own)]
    if not everything:
        raise WorkspaceError("No page has accepted labels, so there is nothing to export.")
    with filling_folder(folder) as draft:
        job = _Export(cache, loading, with_labelled_fields(settings, everything), form, draft)
        count, problems = _write(workers, job, labelled(entries), progress)
        for name, own in by_annotator.items():
            own_job = replace(job, folder=draft / "annotators" / folder_of(name), is_signed=True)
            problems += _write(workers, own_job, own, progress)[1]
    return count, list(dict.fromkeys(problems))


def _write(workers: WorkerPool, job: "_Export", entries: Sequence[Entry], progress: Progress) -> tuple[int, list[str]]:
    form, folder = job.form, job.folder
    (folder / {"corpus": "pages", "zyte": "html", "html": ""}[form]).mkdir(parents=True, exist_ok=True)
    outcomes: list[_Outcome] = []
    for outcome in workers.map(job, entries, lambda one: (None, f"{one.path} crashed the process that read it.")):
        outcomes.append(outcome)
        progress(len(outcomes), len(entries))
    records = [record for record, _ in outcomes if record]
    if form == "corpus":
        (folder / "truth.jsonl").write_bytes("".join(map(json_line, records)).encode(errors="backslashreplace"))
    elif form == "zyte":
        truth = {one["id"]: {"articleBody": one["body"], "url": one.get("url", "")} for one in records}
        (folder / "ground-truth.json").write_bytes(json.dumps(truth, indent=1).encode())
    return len(records), [message for _, message in outcomes if message]


@dataclass(frozen=True)
class _Export:
    cache: SnapshotCache
    loading: Loading
    settings: Settings
    form: str
    folder: Path
    is_signed: bool = False

    def __call__(self, entry: Entry) -> _Outcome:
        try:
            page, message = Page(self.cache.snapshot(entry.input, self.loading)), ""
            if self.form == "corpus":
                _copy(entry.path, self.folder / "pages")
            elif self.form == "zyte":
                html = read_document(str(entry.path)).html.encode(errors="replace")
                (self.folder / "html" / f"{entry.id}.html.gz").write_bytes(gzip.compress(html, mtime=0))
            else:
                text, lost = labelled_html(read_document(str(entry.path)).html, page, entry.agreed)
                (self.folder / f"{entry.id}.html").write_bytes(text.encode(errors="replace"))
                if lost:
                    message = f"{entry.id}: {lost:,} of the labelled texts could not be marked in the HTML."
            record = _record(entry, page, self.settings.fields)
            if self.form == "corpus" and entry.truth.segments:
                if self.loading.render:
                    record |= {"segment_rects": _block_rects(entry, page), "viewport": self.loading.viewport}
                else:
                    message = f"{entry.id}: the blocks' boxes are left out, since page.render is off."
            if self.is_signed:
                record |= {"annotator": entry.agreed.annotator, "from_engine": entry.agreed.from_engine}
            return record, message
        except PageError as error:
            return None, str(error)


def _copy(page: Path, folder: Path) -> None:
    shutil.copyfile(page, folder / page.name)
    if parts := parts_folder(page.parent, without_endings(page.name)):
        shutil.copytree(parts, folder / parts.name, symlinks=True, copy_function=shutil.copyfile)


def _block_rects(entry: Entry, page: Page) -> list[list[float] | None]:
    """A block that is nowhere on the page has no box."""
    blocks = Places(page).place(entry.agreed).blocks
    return [rect_of(box_around(page.snapshot.boxes[one.nodes])) if one.marks else None for one in blocks]


def _record(entry: Entry, page: Page, fields: Fields) -> dict[str, Any]:
    truth, labels = entry.truth, entry.agreed
    # A label that is still as the corpus wrote it keeps its spelling.
    written = {**entry.record, **(entry.record.get("fields") or {})}
    values = {
        name: text if text == written.get(name) else truth.value(fields[name], page.snapshot.head.language)
        for name, text in truth.texts.items()
    }
    found = {
        **entry.record,
        "id": entry.id,
        "annotator": None,
        "from_engine": None,
        "url": page.snapshot.url or page.snapshot.head.canonical or None,
        "site": entry.declared_site or page.site or None,
        **{name: values.get(name) for name in FIELDS},
        "body": truth.body,
        "fields": {name: value for name, value in values.items() if name not in FIELDS and value is not None} or None,
        "segments": truth.segments,
        "segment_rects": None,
        "viewport": None,
        "note": labels.note or entry.record.get("note"),
    }
    return {name: value for name, value in found.items() if value is not None}
