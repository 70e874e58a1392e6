"""A stage reads only what it declares, every declared setting acts, and the engine knows no method by name."""

import pickle

import pytest
from conftest import ARTICLE, CHINESE, DESCRIBED, FORUM, PAGES
from probes import PROBES

from blocklens.core import Settings, extract
from blocklens.core.article import settings as output
from blocklens.core.base.setting import Section
from blocklens.core.base.trace import Finding
from blocklens.core.explain.account import give_account
from blocklens.core.explain.why import explain
from blocklens.core.export.segments import segment_record
from blocklens.core.inputs import loading
from blocklens.core.methods import METHODS, OWN_METHODS
from blocklens.core.methods.method import Method
from blocklens.core.methods.regions.stages import around_body
from blocklens.core.pipeline.active_settings import inactive_settings
from blocklens.core.pipeline.declared import AS_DESCRIBED, DECLARED, settings_of
from blocklens.core.pipeline.engine import Engine
from blocklens.core.stage import Stage
from blocklens.core.vips import weights

# The model gives a footer so low a score that barring it shows only once little is asked.
LENIENT = {"auto.min_score": 0.01}
# Likewise the rows of a table score so alike that they part only once much is asked.
STRICT = {"auto.min_score": 0.88, "auto.best_effort": False}

TESTED_APART = (loading.SECTION, output.SECTION)


@pytest.fixture(scope="module")
def engines(captured, measure):
    pages = [captured(page) for page in (ARTICLE, CHINESE, FORUM, *sorted(PAGES.glob("*/page.html")))]
    return [Engine(page) for page in (*pages, *(measure(*probe) for probe in PROBES.values()))]


def outcome(engine, settings, setting):
    if setting.section is weights.SECTION:
        return segment_record(engine.tree(settings), settings[weights.PDOC])
    result = engine.run(settings)
    return (
        result.title,
        result.keywords,
        result.findings["body"].nodes.tolist(),
        result.body,
        result.discussion.nodes.tolist(),
    )


def other_values(setting, settings):
    return {setting.low, setting.high, setting.nearest(settings[setting] / 2)} - {settings[setting]}


@pytest.mark.parametrize("name", [name for name, one in DECLARED.items() if one.section not in TESTED_APART])
def test_each_setting_changes_the_result_of_some_page(engines, name):
    """Those for loading change the snapshot, and those for output the files. Both have tests of their own."""
    setting = DECLARED[name]
    method = next(one for one in ("regions", *METHODS) if setting in settings_of(one) or setting is AS_DESCRIBED)
    assert any(
        outcome(engine, present.updated({name: value}), setting) != outcome(engine, present, setting)
        for present in (Settings(values, method=method) for values in ({}, DESCRIBED, LENIENT, STRICT))
        for engine in engines
        for value in other_values(setting, present)
    )


@pytest.mark.parametrize("method", OWN_METHODS)
def test_a_setting_that_is_hidden_or_inactive_changes_nothing(engines, method):
    present = Settings(DESCRIBED | {"regions.font_test": False, "auto.declared_keywords": False}, method=method)
    inactive = inactive_settings(present)
    dead = [one for one in DECLARED.values() if one in inactive or one not in (*settings_of(method), AS_DESCRIBED)]
    assert inactive
    for extreme in ("low", "high"):
        changed = present.updated(
            {setting.name: getattr(setting, extreme) for setting in dead if setting is not AS_DESCRIBED}
        )
        for engine in engines[:8]:
            assert outcome(engine, changed, AS_DESCRIBED) == outcome(engine, present, AS_DESCRIBED)


@pytest.mark.parametrize("method", OWN_METHODS)
@pytest.mark.parametrize("values", [{}, LENIENT, STRICT])
def test_one_run_with_no_trace_gives_the_same_record_as_the_window(engines, method, values):
    settings = Settings(values, method=method)
    for engine in engines:
        assert extract(engine.page.snapshot, settings=settings).record() == engine.run(settings).record()


def test_a_stage_cannot_read_what_it_does_not_declare(article):
    secret = Section("test", "Test").switch("secret", True, "It is never declared.")
    other = Stage("other", lambda context: 1)
    for read in (lambda context: context[secret], lambda context: context.result(other), lambda context: context.model):
        with pytest.raises(LookupError, match="without declaring it"):
            Engine(article).result(Stage("nosy", read), Settings())


def test_a_new_method_needs_only_a_body(article, monkeypatch):
    everything = Stage("everything", lambda context: Finding(context.page.snapshot.subtree(0)), role="body")
    monkeypatch.setitem(METHODS, "everything", Method("Takes the whole page.", around_body(everything)))
    engine = Engine(article)
    result = engine.run(Settings(method="everything"))
    assert result.title == extract(article, "regions").title
    assert len(result.keywords) == 4
    assert "Twice a day" in result.body
    assert result.title not in result.body
    assert explain(give_account(engine, result), int(result.findings["title"].nodes[0])).answers[0].chosen


@pytest.mark.parametrize("method", METHODS)
def test_a_result_is_plain_data(article, method):
    result = extract(article, method, {"vips.pdoc": 8})
    data = pickle.dumps(result)
    again = pickle.loads(data)
    assert (again.record(), again.settings) == (result.record(), result.settings)
    assert len(data) < len(result.body.encode()) + 5000
