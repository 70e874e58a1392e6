"""`sampling`: the body is every block that enough random draws from a grid land in.

1. The browser has repaired the HTML, and the snapshot has no scripts or comments.
2. Segment until every block's DoC reaches the threshold: the semantic blocks.
3. Cut the page into equal cells.
4. Draw cells at random, with replacement.
5. Find the block under each drawn cell's centre.
6. A block's probability is its hits over the draws.
7. Every block whose probability reaches the threshold is body.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("sampling", "Body by sampling")
DOC = SECTION.count(
    "doc",
    4,
    1,
    10,
    "The degree of coherence at which a block is a semantic block.",
    title="Coherence of a block",
    is_main=True,
)
COLUMNS = SECTION.count("columns", 40, 1, 200, "Cells across the page.", title="Grid columns")
ROWS = SECTION.count("rows", 120, 1, 1000, "Cells down the page.", title="Grid rows")
DRAWS = SECTION.count("draws", 2000, 1, 20000, "Cells drawn at random, with replacement.", title="Cells drawn")
SEED = SECTION.count(
    "seed",
    0,
    0,
    999,
    "Seed of the random generator: the same seed gives the same draws.",
    is_tunable=False,
    title="Random seed",
)
MIN_PROBABILITY = SECTION.share(
    "min_probability",
    0.01,
    "The share of the draws that must land in a block for it to be body.",
    step=0.001,
    described=0.02,
    title="Share of draws needed",
    is_main=True,
)


@dataclass(frozen=True)
class Estimate:
    block: Block
    hits: int
    draws: int
    exact: float
    """This is the block's share of all cells, which the probability estimates."""

    @property
    def probability(self) -> float:
        return self.hits / self.draws

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.probability * (1 - self.probability) / self.draws)


@dataclass(frozen=True, eq=False)
class Grid:
    columns: int
    rows: int
    cell_width: float
    cell_height: float
    blocks: list[Block]
    owners: NDArray[np.intp]
    """This has the index of each cell's block, row by row. A cell in no block has one past the last."""
    draws: NDArray[np.intp]

    def estimates(self, draws: int | None = None) -> list[Estimate]:
        """Returns each block's estimate after so many draws, or after all."""
        drawn = self.draws[:draws]
        hits = np.bincount(self.owners[drawn], minlength=len(self.blocks)).tolist()
        exact = (np.bincount(self.owners, minlength=len(self.blocks)) / len(self.owners)).tolist()
        return [Estimate(block, hits[i], max(len(drawn), 1), exact[i]) for i, block in enumerate(self.blocks)]


@dataclass(frozen=True, eq=False, kw_only=True)
class SampledBody(Finding):
    grid: Grid
    taken: list[Block]


def find_body(snapshot: Snapshot, tree: Tree, settings: Values) -> SampledBody:
    grid = _draw(snapshot, tree.leaves(settings[DOC]), settings)
    sentence = (
        f"{len(grid.blocks)} blocks reach DoC {settings[DOC]}, under a grid of {grid.columns} by {grid.rows} cells."
    )
    steps = [Step("grid", Verdict.NOTED, None, sentence, progress=0), *_steps_of_draws(grid)]

    needed, taken = settings[MIN_PROBABILITY], []
    estimates = sorted(grid.estimates(), key=lambda estimate: -estimate.hits)
    for one in estimates:
        passes = one.probability >= needed
        if passes:
            taken.append(one.block)
        sentence = (
            f"{one.hits:,} of {one.draws:,} draws hit it: {one.probability:.1%} ± {one.standard_error:.1%} "
            f"(exactly {one.exact:.1%}), and {needed:.1%} is needed."
        )
        test = Test(MIN_PROBABILITY, one.probability, needed)
        steps.append(Step("probability", Verdict.TAKEN if passes else Verdict.REFUSED, one.block, sentence, test))
    if taken:
        return SampledBody(np.sort(np.concatenate([block.nodes for block in taken])), steps, grid=grid, taken=taken)
    if estimates:
        miss = estimates[0]
        sentence = f"no block reaches {needed:.1%}; the nearest is {miss.block.name}, at {miss.probability:.1%}."
        test = Test(MIN_PROBABILITY, miss.probability, needed)
        steps.append(Step("result", Verdict.REFUSED, miss.block, sentence, test))
    else:
        steps.append(Step("result", Verdict.REFUSED, None, "the page shows nothing."))
    return SampledBody(steps=steps, grid=grid, taken=[])


def _steps_of_draws(grid: Grid) -> list[Step]:
    total, steps = len(grid.draws), []
    milestones = [count for count in (1, 3, 10, 30, 100, 300, 1000, 3000, 10000) if count < total]
    for count in (*milestones, total):
        hits = np.bincount(grid.owners[grid.draws[:count]], minlength=len(grid.blocks) + 1)[:-1]
        sentence = f"{count:,} of {total:,} cells are drawn"
        if hits.any():
            sentence += f", and {grid.blocks[int(hits.argmax())].name} leads with {percent(hits.max() / count)}"
        steps.append(Step("draws", Verdict.NOTED, None, f"{sentence}.", progress=count))
    return steps


def _draw(snapshot: Snapshot, blocks: list[Block], settings: Values) -> Grid:
    columns, rows = settings[COLUMNS], settings[ROWS]
    width, height = snapshot.viewport[0] / columns, snapshot.size[1] / rows
    owners = np.full((rows, columns), len(blocks), dtype=np.intp)
    # Where blocks overlap, the smaller one is in front.
    for i in sorted(range(len(blocks)), key=lambda i: -blocks[i].area):
        left, top, right, bottom = (
            max(0, math.ceil(edge / size - 0.5))
            for edge, size in zip(blocks[i].box, (width, height, width, height), strict=True)
        )
        owners[top:bottom, left:right] = i
    # NumPy promises that this generator's stream never changes, which it does not for its newer ones.
    draws = np.random.RandomState(settings[SEED]).randint(0, rows * columns, settings[DRAWS], dtype=np.int64)
    return Grid(columns, rows, width, height, blocks, owners.ravel(), draws.astype(np.intp))
