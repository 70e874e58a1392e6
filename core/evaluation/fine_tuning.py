"""Training `auto` further on a workspace, with a before and after from models that never saw each page's site."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from blocklens.core.base.errors import PageError, WorkspaceError
from blocklens.core.base.progress import Progress
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.held_out import LEAST_GAIN, Gain, measure_gain
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import Score, ScoresByPage, site_of_entry
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.learning.correction import corrected
from blocklens.core.learning.examples import Example, make_example
from blocklens.core.learning.training import assign_folds
from blocklens.core.methods.auto.model import Model, load_model
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.snapshots import SnapshotCache

_FOLDS = 4


@dataclass(frozen=True)
class Trained:
    model: Model
    pages: int
    held_out: Gain
    warning: str
    errors: list[str]

    def sentences(self) -> list[str]:
        gain = self.held_out
        verdict = (
            ["On those pages it is no better than the present model."] if gain.pages and gain.gain < LEAST_GAIN else []
        )
        return [
            f"Trained further on {counted(self.pages, 'page')}.",
            str(gain),
            *verdict,
            *filter(None, [self.warning]),
        ]


def examples_of(
    scorer: Scorer, entries: Sequence[Entry], loading: Loading, progress: Progress, further: Settings | None = None
) -> list[Example | str]:
    """A page that failed has a sentence in place of its example. `further` names a model to train further."""
    job, found = partial(_example, scorer.cache, loading, further), list[Example | str]()
    for one in scorer.workers.map(job, entries, lambda entry: f"{entry.path} crashed the process that read it."):
        found.append(one)
        progress(len(found), len(entries))
    return found


def train_further(scorer: Scorer, entries: Sequence[Entry], settings: Settings, progress: Progress) -> Trained:
    settings, base = settings.updated_everywhere(method="auto"), load_model(settings.model)
    # Two workspaces may each have a page of one name.
    entries = [replace(entry, id=str(entry.path)) for entry in entries if entry.truth.body is not None]
    before = scorer.scores(entries, settings, progress)
    entries = [entry for entry in entries if not before[entry.id].error]
    found = examples_of(scorer, entries, scorer.loading.under(settings), progress, settings)
    made = zip(entries, found, strict=True)
    examples = {entry.id: one for entry, one in made if isinstance(one, Example) and one.description}
    if not examples:
        raise WorkspaceError("No page has an accepted body that is on the page, so there is nothing to train on.")
    folds = assign_folds([site_of_entry(entry, before) for entry in entries], _FOLDS)
    after: dict[str, Score] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for fold in sorted(set(folds)):
            progress(fold, _FOLDS + 1)
            own = [entry for entry, i in zip(entries, folds, strict=True) if i == fold]
            if others := [one for name, one in examples.items() if name not in {entry.id for entry in own}]:
                corrected(base, others).save(path := Path(scratch, f"{fold}.model"))
                after |= scorer.scores(own, settings.with_model(path), progress.silent)
    gain = measure_gain("body", [entry for entry in entries if entry.id in after], before, after)
    errors = [one.error for one in before.values() if one.error]
    model = corrected(base, list(examples.values()))
    return Trained(model, len(examples), gain, seen_warning(entries, before, settings), errors)


def seen_pages(entries: Sequence[Entry], scores: ScoresByPage, settings: Settings) -> int:
    """Count the labelled pages that the model was trained on, or whose site it was trained on."""
    labelled = [entry for entry in entries if entry.truth and entry.id in scores]
    sites = {scores[entry.id].site for entry in labelled}
    under_model = {site for site in sites if settings.for_site(site).chosen_method.reads_model}
    by_model = [entry for entry in labelled if scores[entry.id].site in under_model]
    if not by_model:
        return 0
    model = load_model(settings.model)
    names = [(site_of_entry(entry, scores), scores[entry.id].site, scores[entry.id].fingerprint) for entry in by_model]
    return sum(any(map(model.has_seen, filter(None, own))) for own in names)


def seen_warning(entries: Sequence[Entry], scores: ScoresByPage, settings: Settings) -> str:
    """A model's score on sites that it learned from says little about other sites."""
    if seen := seen_pages(entries, scores, settings):
        return f"The score is too high: {seen:,} of these pages are from sites that the model was trained on."
    return ""


def _example(cache: SnapshotCache, loading: Loading, further: Settings | None, entry: Entry) -> Example | str:
    try:
        # A saved page mostly comes without its address, so the model must not come to count on a corpus's.
        snapshot = cache.snapshot(Input(str(entry.path)), loading)
        return make_example(entry, snapshot, load_model(further.model) if further else None)
    except PageError as error:
        return str(error)
