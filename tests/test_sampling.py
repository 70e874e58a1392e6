"""Each step of `sampling`."""

import pytest
from conftest import DESCRIBED, analyse, finding_of

from blocklens.core import extract


def grid_of(page, values):
    return finding_of(analyse(page, "sampling", values), "body").grid


def test_sampling_estimates_each_blocks_share_of_the_page(article):
    grid = grid_of(article, {"sampling.draws": 20000, "sampling.columns": 200, "sampling.rows": 400})
    largest = max(grid.estimates(), key=lambda one: one.hits)
    assert largest.exact == pytest.approx(largest.block.area / (1366 * article.size[1]), abs=0.005)
    assert abs(largest.probability - largest.exact) < 4 * largest.standard_error


def test_sampling_repeats_with_its_seed(article):
    one, again, other = (grid_of(article, {"sampling.seed": seed}).draws.tolist() for seed in (1, 1, 2))
    assert one == again != other


def test_sampling_names_the_nearest_miss(article):
    result = analyse(article, "sampling", {"sampling.min_probability": 0.9})
    assert result.body == ""
    assert "the nearest is VB2" in finding_of(result, "body").steps[-1].sentence


@pytest.mark.parametrize("doc", [2, 8])
def test_the_semantic_blocks_are_the_first_to_reach_the_threshold(article, doc):
    blocks = grid_of(article, {"sampling.doc": doc}).blocks
    assert all(block.parent.doc < doc <= block.doc for block in blocks)


def test_a_cell_belongs_to_the_block_under_its_centre_or_to_none(measure):
    page = measure("<div style='margin-left:30%;width:50%;height:768px;background:#eee'>text</div>")
    grid = grid_of(page, {"sampling.columns": 4, "sampling.rows": 1})
    assert [owner < len(grid.blocks) for owner in grid.owners] == [False, True, True, False]


def test_the_draws_decide_and_not_the_exact_share(measure):
    page = measure("".join(f"<div style='height:384px;background:{one}'>{one}</div>" for one in ("red", "blue")))
    values = DESCRIBED | {"sampling.doc": 10, "sampling.min_probability": 0.4}
    assert extract(page, "sampling", values).body == "red\nblue"
    assert extract(page, "sampling", values | {"sampling.draws": 1}).body in ("red", "blue")
