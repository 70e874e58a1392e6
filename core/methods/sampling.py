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
from blocklens.core.base.trace import Test, Trace, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.method import Context, Finding, Method
from blocklens.core.vips.block import Block

SECTION = Section("sampling", "Body")
DOC = SECTION.count("doc", 4, 1, 10, "The degree of coherence at which a block is a semantic block.")
COLUMNS = SECTION.count("columns", 40, 1, 200, "Cells across the page.")
ROWS = SECTION.count("rows", 120, 1, 1000, "Cells down the page.")
DRAWS = SECTION.count("draws", 2000, 1, 20000, "Cells drawn at random, with replacement.")
SEED = SECTION.count("seed", 0, 0, 999, "Seed of the random generator: the same seed gives the same draws.")
MIN_PROBABILITY = SECTION.share(
    "min_probability", 0.01, "The share of the draws that must land in a block for it to be body.", step=0.001
)


@dataclass(frozen=True)
class Estimate:
    block: Block
    hits: int
    draws: int
    exact: float
    """The block's share of all cells, which the probability estimates."""

    @property
    def probability(self) -> float:
        return self.hits / self.draws

    @property
    def error(self) -> float:
        """The standard error."""
        return math.sqrt(self.probability * (1 - self.probability) / self.draws)


@dataclass(frozen=True, eq=False)
class Grid:
    columns: int
    rows: int
    cell_width: float
    cell_height: float
    blocks: list[Block]
    owners: NDArray[np.intp]
    """For each cell, row by row, the index of its block. Past the last block's for a cell in none."""
    draws: NDArray[np.intp]

    def estimates(self, draws: int | None = None) -> list[Estimate]:
        """Each block's estimate after so many draws, or after all."""
        drawn = self.draws[:draws]
        hits = np.bincount(self.owners[drawn], minlength=len(self.blocks)).tolist()
        exact = (np.bincount(self.owners, minlength=len(self.blocks)) / len(self.owners)).tolist()
        return [Estimate(block, hits[i], max(len(drawn), 1), exact[i]) for i, block in enumerate(self.blocks)]


def find_body(context: Context, settings: Values) -> Finding:
    trace = Trace("body")
    grid = _draw(context, settings)
    sentence = (
        f"{len(grid.blocks)} blocks reach DoC {settings[DOC]}, under a grid of {grid.columns} by {grid.rows} cells."
    )
    trace.add("grid", Verdict.NOTED, None, sentence, progress=0)
    total = len(grid.draws)
    for count in (*(n for n in (1, 3, 10, 30, 100, 300, 1000, 3000, 10000) if n < total), total):
        hits = np.bincount(grid.owners[grid.draws[:count]], minlength=len(grid.blocks) + 1)[:-1]
        sentence = f"{count:,} of {total:,} cells are drawn"
        if hits.any():
            sentence += f", and {grid.blocks[int(hits.argmax())].name} leads with {percent(hits.max() / count)}"
        trace.add("draws", Verdict.NOTED, None, f"{sentence}.", progress=count)

    needed, body = settings[MIN_PROBABILITY], []
    estimates = sorted((one for one in grid.estimates() if one.block.length), key=lambda one: -one.hits)
    for one in estimates:
        passes = one.probability >= needed
        body += [one.block.nodes] if passes else []
        sentence = (
            f"{one.hits:,} of {total:,} draws hit it: {one.probability:.1%} ± {one.error:.1%} "
            f"(exactly {one.exact:.1%}), and {needed:.1%} is needed."
        )
        test = Test(MIN_PROBABILITY, one.probability, needed)
        trace.add("probability", Verdict.TAKEN if passes else Verdict.REFUSED, one.block, sentence, test)
    if body:
        return Finding(np.sort(np.concatenate(body)), trace.steps, figure=grid)
    if estimates:
        miss = estimates[0]
        sentence = f"no block reaches {needed:.1%}; the nearest is {miss.block.name}, at {miss.probability:.1%}."
        trace.add("result", Verdict.REFUSED, miss.block, sentence, Test(MIN_PROBABILITY, miss.probability, needed))
    else:
        trace.add("result", Verdict.REFUSED, None, "the page shows no text.")
    return Finding(steps=trace.steps, figure=grid)


def _draw(context: Context, settings: Values) -> Grid:
    blocks = context.blocks().leaves(settings[DOC])
    snapshot = context.page.snapshot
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


METHOD = Method("sampling", "Takes the blocks that random draws from a grid hit most often.", SECTION, find_body)
