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
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Finding, Source, Step, Test, Verdict
from blocklens.core.base.wording import counted
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("sampling", "Body by sampling")
DOC = SECTION.count(
    "doc",
    4,
    1,
    10,
    "Blocks are divided until they reach this degree of coherence. Raise it for smaller blocks.",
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

REPAIR = Source("sampling", "", "repair the HTML")
SEGMENT = Source("sampling", "101", "find the semantic blocks")
LAY_GRID = Source("sampling", "102", "cut the page into equal cells")
DRAW = Source("sampling", "103", "draw cells at random")
LOCATE = Source("sampling", "104", "find each drawn cell's block")
ESTIMATE = Source("sampling", "105", "work out the probabilities")
TAKE = Source("sampling", "106", "take the likely blocks")
# So many draws get steps of their own. The rest are shown in batches.
_SINGLE_DRAWS = 3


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


@dataclass(frozen=True, eq=False)
class Cell:
    grid: Grid
    row: int
    column: int
    name: str = "cell"
    nodes: Nodes = field(default_factory=no_nodes)


@dataclass(frozen=True, eq=False, kw_only=True)
class SampledBody(Finding):
    grid: Grid
    taken: list[Block]


def find_body(snapshot: Snapshot, tree: Tree, settings: Values) -> SampledBody:
    grid = _draw(snapshot, tree.leaves(settings[DOC]), settings)
    steps = [*_steps_before_draws(grid, tree.root, settings[DOC]), *_steps_of_draws(grid, tree.root)]

    needed, taken = settings[MIN_PROBABILITY], []
    estimates = sorted(grid.estimates(), key=lambda estimate: -estimate.hits)
    for one in estimates:
        passes = one.probability >= needed
        if passes:
            taken.append(one.block)
        steps.append(_step_of_estimate(one, needed, passes))
    if taken:
        return SampledBody(np.sort(np.concatenate([block.nodes for block in taken])), steps, grid=grid, taken=taken)
    if estimates:
        miss = estimates[0]
        sentence = f"no block reaches {needed:.1%}; the nearest is {miss.block.name}, at {miss.probability:.1%}."
        test = Test(MIN_PROBABILITY, miss.probability, needed)
        steps.append(TAKE.step(Verdict.REFUSED, miss.block, "No body is found", sentence, test))
    else:
        steps.append(TAKE.step(Verdict.REFUSED, None, "No body is found", "the page shows nothing."))
    return SampledBody(steps=steps, grid=grid, taken=[])


def _steps_before_draws(grid: Grid, page: Block, doc: int) -> list[Step]:
    repair = "the browser has closed the open tags. Scripts and comments are left out."
    segment = f"VIPS divides each block until its degree of coherence (DoC) is {doc} or more, on a scale of 1 to 10."
    cells = (
        f"there are {grid.columns} across and {grid.rows} down, each {grid.cell_width:.0f} × {grid.cell_height:.0f} px."
    )
    blocks = counted(len(grid.blocks), "semantic block")
    return [
        REPAIR.step(Verdict.NOTED, None, "The HTML is repaired", repair),
        SEGMENT.step(Verdict.NOTED, page, f"The page has {blocks}", segment, parts=grid.blocks),
        LAY_GRID.step(Verdict.NOTED, page, f"The page is cut into {counted(len(grid.owners), 'cell')}", cells),
    ]


def _steps_of_draws(grid: Grid, page: Block) -> list[Step]:
    total = len(grid.draws)
    steps = [step for count in range(1, min(total, _SINGLE_DRAWS) + 1) for step in _steps_of_one_draw(grid, count)]
    batches = [count for count in (10, 100, 1000, 10000) if count < total]
    for count in (*batches, total) if total > _SINGLE_DRAWS else ():
        hits = np.bincount(grid.owners[grid.draws[:count]], minlength=len(grid.blocks) + 1)[:-1]
        sentence = f"{hits.sum():,} of them hit a block."
        if hits.any():
            sentence += f" {grid.blocks[int(hits.argmax())].title} has the most hits: {hits.max():,}."
        headline = f"{count:,} of {total:,} cells are drawn"
        steps.append(DRAW.step(Verdict.NOTED, page, headline, sentence, progress=count))
    sentence = (
        f"it is the block's hits, divided by the {counted(total, 'draw')}. It estimates the block's share of the page."
        "\nThe figure after ± is the estimate's standard error."
    )
    return [*steps, ESTIMATE.step(Verdict.NOTED, page, "Each block has a probability", sentence, progress=total)]


def _steps_of_one_draw(grid: Grid, count: int) -> list[Step]:
    drawn = int(grid.draws[count - 1])
    cell, owner = Cell(grid, *divmod(drawn, grid.columns)), int(grid.owners[drawn])
    sentence = (
        f"it is in column {cell.column + 1} and row {cell.row + 1}. "
        "Every cell is equally likely, and may be drawn again."
    )
    draw = DRAW.step(Verdict.NOTED, cell, f"Cell {count} is drawn", sentence, progress=count, focus=cell)
    if owner == len(grid.blocks):
        sentence = "no block lies under the cell's centre, so the draw counts for none."
        return [draw, LOCATE.step(Verdict.NOTED, cell, f"Cell {count} hits no block", sentence)]
    block = grid.blocks[owner]
    sentence = f"the cell's centre lies in {block.name}, so that block gets one hit."
    return [
        draw,
        LOCATE.step(Verdict.NOTED, block, f"Cell {count} hits {block.name}", sentence, parts=[cell], focus=cell),
    ]


def _step_of_estimate(one: Estimate, needed: float, passes: bool) -> Step:
    sentence = (
        f"{one.probability:.1%} of the draws hit it ({one.hits:,} of {one.draws:,}); {needed:.1%} is needed."
        f"\nThe standard error is {one.standard_error:.1%}. Its exact share of the cells is {one.exact:.1%}."
    )
    verdict, result = (Verdict.TAKEN, "is body") if passes else (Verdict.REFUSED, "is not body")
    test = Test(MIN_PROBABILITY, one.probability, needed)
    return TAKE.step(verdict, one.block, f"{one.block.title} {result}", sentence, test)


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
