"""Each step of `regions`."""

import pytest
from conftest import DESCRIBED, analyse, finding_of
from probes import box

from blocklens.core import extract
from blocklens.core.base.trace import Verdict

SENTENCE = "This sentence is long enough to count as the running text of an article, and then some more. "
HEAD = "<title>Bridge opens again</title>"
ONLY_MATCHES = {"title.any_h1": False, "title.declared": False}


def numbers(result, role):
    return [step.source.number for step in finding_of(result, role).steps]


def subjects(result, role, *wanted, verdict=None):
    steps = finding_of(result, role).steps
    return [step.subject for step in steps if step.source.number in wanted and verdict in (None, step.verdict)]


def test_regions_divides_only_what_holds_the_title(article):
    result = analyse(article, "regions")
    assert subjects(result, "title", "403", "407") == [*result.chosen["title"][0].ancestors()][-2::-1]
    assert result.chosen["title"][0].text == result.title


@pytest.mark.parametrize("values", [{}, DESCRIBED])
def test_the_keyword_search_divides_until_one_block_holds_the_list_alone(measure, values):
    tags = ", ".join(f"<a href=/tag/{word}>{word}</a>" for word in ("river", "steel", "traffic"))
    line = box(0, 100, 1366, 20, f"<a href=/by/desk>News desk</a> · 3 May 2024 · {tags}")
    page = measure(
        box(0, 0, 1366, 70, "<h1>Bridge opens again</h1>") + line + box(0, 160, 1366, 600, SENTENCE * 40), HEAD
    )
    result = analyse(page, "regions", values)
    (block,) = result.chosen["keywords"]
    assert block.text == "river, steel, traffic"
    assert result.tree.find(block.name) is block
    assert subjects(result, "keywords", "803", verdict=Verdict.TAKEN) == [block]
    assert subjects(result, "keywords", "802") == [*block.ancestors()][-2::-1]
    assert [piece.text for piece in block.divide()][::2] == result.keywords


def test_as_described_the_keyword_search_ends_with_the_block_below_the_body(measure):
    tags = " ".join(f"<a href=/tag/{i}>word{i}</a>" for i in range(3))
    above = box(0, 0, 1366, 60, "<h1>Bridge opens again</h1>") + box(0, 90, 1366, 500, SENTENCE * 40)
    values = DESCRIBED | {"vips.size": 0}
    assert len(extract(measure(above + box(0, 620, 1366, 20, tags), HEAD), "regions", values).keywords) == 3
    further = measure(above + box(0, 620, 1366, 20, "Photos by the desk") + box(0, 680, 1366, 20, tags), HEAD)
    assert extract(further, "regions", values).keywords == []
    assert len(extract(further, "regions", values | {"keywords.by_distance": True}).keywords) == 3


def test_the_title_needs_a_place_and_a_likeness(measure):
    page = measure("<h1 style='width:500px'>Bridge open again!</h1><p>text</p>", HEAD)
    assert extract(page, "regions", ONLY_MATCHES | {"position.max_across": 0.5}).title
    assert not extract(page, "regions", ONLY_MATCHES | {"position.max_across": 0.5, "title.max_distance": 0.01}).title
    assert not extract(page, "regions", ONLY_MATCHES | {"position.max_across": 0.1}).title


@pytest.mark.parametrize(
    ("style", "switch"),
    [("line-height:9", "density_test"), ("font-size:11px", "font_test"), ("background:#dde", "background_test")],
)
def test_each_test_of_growth_stops_a_neighbour_and_can_be_switched_off(measure, style, switch):
    page = measure(f"<div>{SENTENCE * 30}</div><div style='{style}'>NEIGHBOUR {SENTENCE * 4}</div>")
    values = {"regions.same_flow": False, "regions.min_area": 0.9, "regions.min_running_text": 0}
    assert "NEIGHBOUR" not in extract(page, "regions", values).body
    assert "NEIGHBOUR" in extract(page, "regions", values | {f"regions.{switch}": False}).body


def test_growth_crosses_an_illustration(measure):
    picture = "<div><svg width=1300 height=200></svg></div>"
    page = measure(f"<div>{SENTENCE * 30}</div>{picture}<div>BEYOND {SENTENCE * 8}</div>")
    values = {
        "regions.bridge": False,
        "regions.same_flow": False,
        "regions.min_area": 0.9,
        "vips.siblings": 0,
        "vips.gap": 0,
    }
    assert "BEYOND" in extract(page, "regions", values).body
    assert "BEYOND" not in extract(page, "regions", values | {"regions.illustrations": False}).body


def test_regions_as_described_finds_the_article(article):
    result = analyse(article, "regions", DESCRIBED | {"regions.min_area": 0.2})
    assert "A working day" in result.body
    assert "Most read" not in result.body
    assert numbers(result, "body").index("601") < numbers(result, "body").index("602")


def test_a_list_that_fails_the_link_check_is_passed_over(measure):
    def links(folder):
        return " ".join(f"<a href=/{folder}/{i}>{folder}{i}</a>" for i in range(3))

    body = f"<h1>Title</h1><div>{links('desk')}</div>{f'<p>{SENTENCE * 4}</p>' * 3}<div>{links('tag')}</div>"
    page = measure(body, "<title>Title</title>")
    assert extract(page, "regions").keywords == ["tag0", "tag1", "tag2"]
    assert extract(page, "regions", {"keywords.link_check": False}).keywords == ["desk0", "desk1", "desk2"]
    assert extract(page, "regions", {"keywords.min_items": 4, "keywords.short_lists": False}).keywords == []


@pytest.mark.parametrize("rounds", [1, 2])
def test_the_first_split_has_the_set_number_of_rounds(article, rounds):
    result = analyse(article, "regions", {"title.rounds": rounds})
    assert {len([*block.ancestors()]) for block in subjects(result, "title", "401")} == {rounds}


def test_a_heading_low_on_the_page_is_not_searched(measure):
    page = measure(box(0, 0, 1366, 2000, "text") + box(0, 2100, 1366, 90, "<h1>Bridge opens again</h1>"), HEAD)
    assert not extract(page, "regions", ONLY_MATCHES).title
    assert extract(page, "regions", ONLY_MATCHES | {"position.max_below": 0.5}).title


@pytest.mark.parametrize(("tag", "is_heading"), [("h2", True), ("b", False)])
def test_an_h2_is_a_heading_and_bold_text_is_tried_next(measure, tag, is_heading):
    page = measure(f"<center><{tag}>Bridge opens again</{tag}></center><p>{SENTENCE * 4}</p>", HEAD)
    assert extract(page, "regions", ONLY_MATCHES).title
    assert bool(extract(page, "regions", ONLY_MATCHES | {"title.prominent_text": False}).title) == is_heading


def test_the_candidate_is_the_smallest_block_that_is_large_and_well_placed(measure):
    page = measure(box(0, 0, 200, 700, "side") + box(300, 0, 500, 700, "large") + box(900, 0, 300, 700, "small"))
    values = DESCRIBED | {"regions.min_area": 0.1}
    assert extract(page, "regions", values).body == "small"
    assert extract(page, "regions", values | {"position.max_across": 0.5}).body == "side"
    assert extract(page, "regions", DESCRIBED | {"regions.min_area": 0.25}).body == "large"


def test_the_merged_block_is_the_new_seed(measure):
    """The last block has 25% of the first one's density, and 42% of the first two's."""
    sizes = ((0, 100, 40), (100, 200, 32), (300, 100, 10))
    page = measure("".join(box(0, top, 1366, height, f"at{top:03}word " * words) for top, height, words in sizes))
    result = analyse(page, "regions", DESCRIBED | {"regions.min_area": 0.9})
    assert numbers(result, "body").count("604") == 2
    assert "at300" in result.body


@pytest.mark.parametrize(
    ("style", "count"), [("", 4), ("font-weight:bold", 3), ("background:#fc0", 3), ("margin-left:40px", 3)]
)
def test_keywords_share_a_font_a_background_and_a_gap(measure, style, count):
    links = "".join(f"<a href=/{i} style='{style * (i == 3)}'>word{i}</a> " for i in range(4))
    page = measure(f"<h1>Bridge opens again</h1>{f'<p>{SENTENCE * 4}</p>' * 3}<div>{links}</div>", HEAD)
    assert extract(page, "regions", {"keywords.link_check": False}).keywords == [f"word{i}" for i in range(count)]
