"""The workspace's figures along one setting's range."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from blocklens.core.base.progress import Progress
from blocklens.core.base.setting import Setting, Value
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import Figures, figures
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.entry import Entry

_EVEN_POINTS = 13


def sweep(
    scorer: Scorer, entries: Sequence[Entry], settings: Settings, setting: Setting[Any], progress: Progress
) -> Iterator[tuple[Value, Figures]]:
    """The present value comes first, with more points around it than elsewhere."""
    present, entries = settings[setting], [entry for entry in entries if entry.truth]
    near = [present * factor for factor in (1, 0.8, 1.25, 0.5, 2)]
    across = np.linspace(setting.low, setting.high, _EVEN_POINTS).tolist()
    values = list(dict.fromkeys(map(setting.nearest, near + across)))
    for done, value in enumerate(values):
        progress(done, len(values))
        yield value, figures(entries, scorer.scores(entries, settings.updated({setting.name: value}), progress.silent))
