"""Measuring labelled pages, and training a model on them."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from blocklens.cli.pool import mapped
from blocklens.core.errors import OutputError, PageError
from blocklens.core.learning.corpus import Truth, read_corpus
from blocklens.core.learning.examples import Example, make_example
from blocklens.core.learning.training import train


@dataclass(frozen=True)
class _Measure:
    timeout: float

    def __call__(self, truth: Truth) -> Example | str:
        from blocklens.browser import capture

        try:
            return make_example(truth, capture(truth.path, timeout=self.timeout))
        except PageError as error:
            return str(error)


def run(folders: Sequence[Path], output: Path, jobs: int, timeout: float) -> int:
    """Returns the exit status."""
    if output.is_dir() or not output.absolute().parent.is_dir():
        raise OutputError(f"{output} cannot be written: it is a folder, or its folder does not exist.")
    truths = [truth for folder in sorted(set(folders)) for truth in read_corpus(folder)]
    examples = []
    for outcome in mapped(_Measure(timeout), truths, jobs):
        if isinstance(outcome, str):
            print(outcome, file=sys.stderr)
        else:
            examples.append(outcome)
    bodies = [one for one in examples if one.description]
    print(
        f"Training on the bodies of {len(bodies):,} pages from {len({one.site for one in bodies}):,} sites; "
        f"{len(examples) - len(bodies):,} more have no true body, or show too little of it.",
        file=sys.stderr,
    )
    train(examples, jobs).save(output)
    return int(len(examples) < len(truths))
