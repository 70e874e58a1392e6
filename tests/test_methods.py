import pytest
from conftest import ARTICLE, CHINESE, FORUM
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.engine import Engine
from blocklens.core.markup import parse_html
from blocklens.core.methods import METHODS
from blocklens.core.settings import DECLARED
from blocklens.core.trace import Verdict

SENTENCE = "This sentence is long enough to count as the running text of an article, and then some more. "
UNTRIMMED = {name: False for name in DECLARED if name.startswith("trim.") and name != "trim.max_link_density"}
AS_PUBLISHED = {"expansion.running_text_only": False, "expansion.text_structure": False}


def stages(result, role):
    return [step.stage for step in result.trace if step.role == role]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("page", "title", "keywords", "inside", "outside"),
    [
        (
            ARTICLE,
            "How a tide mill stores the sea for later",
            4,
            ["Twice a day", "Neap\t0.6 m"],
            ["mudlark", "Most read"],
        ),
        (
            CHINESE,
            "老粮仓改成图书馆，开馆首周借出图书两万册",
            3,
            ["以图书馆的身份", "滨江步道"],
            ["热点排行", "相关阅读"],
        ),
        (FORUM, "Starter has slowed right down since winter began", 3, ["My starter", "Reporting back"], ["Similar"]),
    ],
)
def test_the_samples(captured, method, page, title, keywords, inside, outside):
    result = extract(captured(page), method)
    assert (result.title, len(result.keywords)) == (title, keywords)
    assert all(text in result.body for text in inside)
    assert not any(text in result.body for text in [title, *outside])


def test_regions_divides_only_what_holds_the_title(article):
    result = extract(article, "regions")
    opened = [step.subject for step in result.trace if step.stage == "divide"]
    assert opened == [*result.chosen["title"][0].ancestors()][-2::-1]
    assert result.chosen["title"][0].text == result.title
    assert [block.text for block in result.chosen["keywords"]] == result.keywords


def test_the_title_needs_a_place_and_a_likeness(measure):
    head, strict = "<title>Bridge opens again</title>", {"title.any_h1": False, "title.declared": False}
    page = measure("<h1 style='width:500px'>Bridge open again!</h1><p>text</p>", head)
    assert extract(page, "regions", strict | {"position.max_across": 0.5}).title
    assert not extract(page, "regions", strict | {"position.max_across": 0.5, "title.max_distance": 0.01}).title
    assert not extract(page, "regions", strict | {"position.max_across": 0.1}).title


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


def test_regions_as_published_finds_the_article(article):
    published = {
        "regions.min_running_text": 0,
        "regions.min_area": 0.2,
        "regions.same_flow": False,
        "regions.bridge": False,
    }
    result = extract(article, "regions", published | UNTRIMMED)
    assert "A working day" in result.body and "Most read" not in result.body
    assert stages(result, "body").index("candidate") < stages(result, "body").index("seed")


def test_a_list_that_fails_the_link_check_is_passed_over(measure):
    def links(folder):
        return " ".join(f"<a href=/{folder}/{i}>{folder}{i}</a>" for i in range(3))

    body = f"<h1>Title</h1><div>{links('desk')}</div>{f'<p>{SENTENCE * 4}</p>' * 3}<div>{links('tag')}</div>"
    page = measure(body, "<title>Title</title>")
    assert extract(page, "regions").keywords == ["tag0", "tag1", "tag2"]
    assert extract(page, "regions", {"keywords.link_check": False}).keywords == ["desk0", "desk1", "desk2"]
    assert extract(page, "regions", {"keywords.min_items": 4, "keywords.short_lists": False}).keywords == []


def test_sampling_estimates_each_blocks_share_of_the_page(article):
    result = extract(article, "sampling", {"sampling.draws": 20000, "sampling.columns": 200, "sampling.rows": 400})
    largest = max(result.findings["body"].figure.estimates(), key=lambda one: one.hits)
    assert largest.exact == pytest.approx(largest.block.area / (1366 * article.size[1]), abs=0.005)
    assert abs(largest.probability - largest.exact) < 4 * largest.error


def test_sampling_repeats_with_its_seed(article):
    one, again, other = (
        extract(article, "sampling", {"sampling.seed": seed}).findings["body"].figure.draws.tolist()
        for seed in (1, 1, 2)
    )
    assert one == again != other


def test_sampling_names_the_nearest_miss(article):
    result = extract(article, "sampling", {"sampling.min_probability": 0.9})
    assert result.body == ""
    assert "the nearest is VB2" in result.findings["body"].steps[-1].sentence


def test_expansion_widens_until_the_title_and_counts_groups():
    html = """<title>Head</title><p>above</p><h1>Head</h1><section><div><p>one</p></div></section>
        bare<div>x</div><div><p>two</p></div><div>y</div><div>z</div><div><p>three</p></div>"""
    page = parse_html(html)
    result = extract(page, "expansion", AS_PUBLISHED | {"expansion.limit": 2})
    figure = result.findings["body"].figure
    assert [span.name for span in figure.widening] == ["G1 <div>", "G1 <section>"]
    assert [group.counter for group in figure.groups] == [0, 1, 0, 1, 2, 0]
    assert result.body == "one\nbare\nx\ntwo"
    assert extract(page, "expansion", AS_PUBLISHED | {"expansion.limit": 3}).body.endswith("z\nthree")
    everything = AS_PUBLISHED | UNTRIMMED | {"expansion.after_title": False}
    assert extract(page, "expansion", everything).body.startswith("above")


def test_expansion_with_no_target_is_empty():
    result = extract(parse_html("<div>only text</div>"), "expansion", AS_PUBLISHED)
    assert result.body == "" and result.findings["body"].steps[-1].verdict == Verdict.REFUSED


@pytest.mark.parametrize("page", [ARTICLE, CHINESE])
def test_expansion_gives_the_same_without_a_browser(captured, page):
    rendered, parsed = extract(captured(page), "expansion"), extract(parse(page), "expansion")
    assert (parsed.title, parsed.body) == (rendered.title, rendered.body)


def test_the_other_methods_refuse_a_page_that_was_not_rendered():
    with pytest.raises(SettingsError, match="needs a rendered page"):
        extract(parse(ARTICLE), "regions")


def values_of(setting):
    if isinstance(setting.default, bool):
        return st.booleans()
    return (st.integers if isinstance(setting.default, int) else st.floats)(setting.low, setting.high)


CHANGES = st.sampled_from(list(DECLARED.values())).flatmap(lambda one: st.tuples(st.just(one.name), values_of(one)))


@given(st.lists(st.tuples(st.sampled_from(list(METHODS)), CHANGES), min_size=1, max_size=8))
def test_what_the_engine_remembers_never_changes_a_result(article, changes):
    engine, settings = Engine(article), Settings()
    for method, (name, value) in changes:
        settings = settings.updated({name: value}, method=method)
        result = engine.run(settings)
    assert result.record() == extract(article, settings=settings).record()


def test_a_changed_threshold_reruns_only_its_own_stage(article):
    engine = Engine(article)
    one, other = (engine.run(Settings({"regions.min_density": value}, method="regions")) for value in (0.3, 1.5))
    assert one.tree is other.tree and one.findings["title"] is other.findings["title"]
    assert one.body != other.body
