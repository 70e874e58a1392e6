"""What holds for every method, and for the engine that runs them."""

import pytest
from conftest import ARTICLE, CHINESE, FORUM
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.engine import Engine


@pytest.mark.parametrize(("method", "is_rendered"), [*((name, True) for name in OWN_METHODS), ("auto", False)])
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
def test_the_samples(captured, method, is_rendered, page, title, keywords, inside, outside):
    result = extract(captured(page) if is_rendered else parse(page), method)
    assert (result.title, len(result.keywords)) == (title, keywords)
    assert all(text in result.body for text in inside)
    assert not any(text in result.body for text in [title, *outside])


def test_a_method_that_needs_a_layout_refuses_a_parsed_page_and_names_those_that_do_not():
    with pytest.raises(SettingsError, match=r"regions needs a rendered page.*use auto or expansion"):
        extract(parse(ARTICLE), "regions")


def values_of(setting):
    if isinstance(setting.default, bool):
        return st.booleans()
    return (st.integers if isinstance(setting.default, int) else st.floats)(setting.low, setting.high)


CHANGES = st.sampled_from(list(DECLARED.values())).flatmap(lambda one: st.tuples(st.just(one.name), values_of(one)))


@given(st.lists(st.tuples(st.sampled_from(list(OWN_METHODS)), CHANGES), min_size=1, max_size=8))
def test_what_the_engine_remembers_never_changes_a_result(article, changes):
    engine, settings = Engine(article), Settings()
    for method, (name, value) in changes:
        settings = settings.updated({name: value}, method=method)
        result = engine.run(settings)
    assert result.record() == extract(article, settings=settings).record()


def test_a_changed_threshold_reruns_only_its_own_stage(article):
    engine = Engine(article)
    one, other = (engine.run(Settings({"regions.min_density": value}, method="regions")) for value in (0.3, 1.5))
    assert one.tree is other.tree
    assert one.findings["title"] is other.findings["title"]
    assert one.body != other.body
