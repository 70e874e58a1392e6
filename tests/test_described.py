"""The switch as_described: its defaults, what wins over them, and the account of what the additions do."""

import json
import re

import numpy as np
import pytest
from conftest import ARTICLE, CHINESE, DESCRIBED, FORUM, PAGES, analyse
from driving import choose, click_link, click_text, node_with
from probes import PROBES

from blocklens.core import Settings, extract
from blocklens.core.evaluation.tuning import searched
from blocklens.core.explain.account import Kind, give_account
from blocklens.core.explain.comparison import Change
from blocklens.core.explain.why import explain
from blocklens.core.fields import FIELDS
from blocklens.core.kinds.stage import KIND
from blocklens.core.methods.regions.stages import RUNNING_TEXT
from blocklens.core.pipeline.command_line import command_line
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.engine import Engine
from blocklens.core.signals.posts import POSTS

PATENTS = ["regions", "sampling", "expansion"]


def account_of(snapshot, method, values=None):
    engine = Engine(snapshot)
    return engine, give_account(engine, engine.run(Settings(values, method=method)))


@pytest.mark.parametrize("method", PATENTS)
def test_as_described_has_no_running_text_and_no_clean_up(article, method):
    _, account = account_of(article, method, DESCRIBED)
    assert RUNNING_TEXT not in account.result.by_stage
    assert [chapter.kind for chapter in account.chapters if chapter.stage not in (POSTS, KIND)] == [Kind.ANSWER] * len(
        FIELDS
    )
    assert len(account.result.body) > len(extract(article, method).body)


def test_a_given_value_wins_even_where_it_is_the_ordinary_default():
    settings = Settings(DESCRIBED, method="regions")
    assert (settings["regions.bridge"], settings["regions.min_area"]) == (False, 0.5)
    given = settings.updated({"regions.bridge": True, "regions.min_area": 0.1})
    assert (given["regions.bridge"], given["regions.min_area"], given["regions.same_flow"]) == (True, 0.1, False)


def test_a_files_value_wins_only_where_it_differs_from_the_ordinary_default(tmp_path):
    Settings({"expansion.limit": 9}, method="regions").save(tmp_path / "a.toml")
    settings = Settings.load(tmp_path / "a.toml").updated(DESCRIBED)
    assert (settings["expansion.limit"], settings["regions.min_area"], settings["trim.captions"]) == (9, 0.5, False)


def test_the_switch_and_what_was_set_over_it_survive_a_file_and_a_command_line(tmp_path):
    settings = Settings(DESCRIBED | {"regions.bridge": True, "regions.min_area": 0.2}, method="regions")
    settings.save(tmp_path / "a.toml")
    assert Settings.load(tmp_path / "a.toml") == settings
    assert Settings.load(tmp_path / "a.toml").updated({"as_described": False})["regions.same_flow"]
    flags = "--method regions --as-described --set regions.min_area=0.2 --set regions.bridge=true"
    assert command_line("extract", "a.html", settings, Settings()).endswith(flags)


def test_one_site_can_run_as_described():
    settings = Settings(method="regions", sites={"a.example": DESCRIBED}).updated_everywhere({"trim.title": True})
    there = settings.for_site("a.example")
    assert there["trim.title"]
    assert not there["regions.bridge"]
    assert settings.for_site("b.example")["regions.bridge"]


def test_settings_cannot_be_changed():
    settings = Settings(sites={"a.example": {"vips.pdoc": 8}})
    for name in ("method", "model", "sites"):
        with pytest.raises(AttributeError):
            setattr(settings, name, None)
    settings.sites["a.example"].clear()
    assert settings.for_site("a.example")["vips.pdoc"] == 8


def test_the_flag(call):
    def body(*flags):
        return json.loads(call("extract", "--no-render", "--method=expansion", "--as-described", *flags, ARTICLE)[1])[
            "body"
        ]

    footer = "The Estuary Post is a sample"
    assert footer in body()
    assert footer not in body("--set", "trim.furniture=true")


def test_auto_says_that_the_switch_does_not_apply(call, article):
    status, out, errors = call("extract", "--as-described", ARTICLE)
    record, ordinary = json.loads(out), extract(article)
    assert status == 0
    assert "does not apply to auto" in errors
    assert "does not apply to auto" in record["notes"][0]
    assert (record["body"], record["keywords"]) == (ordinary.body, ordinary.keywords)


def test_the_tuner_adds_nothing_to_a_method_as_described():
    found = searched(Settings(DESCRIBED, method="regions"), "body")
    assert DECLARED["regions.min_area"] in found
    assert not any(setting.is_addition for setting in found)


def characters_told(chapter):
    """Reads the outcome as a user would: "1,200 characters", or "gains 30 characters, loses 5 characters"."""
    amounts = re.findall(r"(loses )?([\d,]+) character", chapter.outcome)
    return sum(int(number.replace(",", "")) * (-1 if loses else 1) for loses, number in amounts)


@pytest.mark.parametrize("method", ["auto", *PATENTS])
def test_the_account_of_the_body_adds_up_exactly(captured, measure, method):
    pages = [captured(folder / "page.html") for folder in sorted(PAGES.iterdir())]
    for page in (*pages, measure(*PROBES["what a method passes over"])):
        _, account = account_of(page, method)
        assert sum(map(characters_told, account.chapters_for("body"))) == len(account.result.body), page.source


def test_a_change_tells_how_much_longer_the_body_is(article):
    before, after = (analyse(article, "auto", {"auto.min_score": score}) for score in (0.9, 0.02))
    gained, lost = Change(before, after).amounts
    assert gained - lost == len(after.body) - len(before.body) > 0


@pytest.mark.parametrize("method", PATENTS)
@pytest.mark.parametrize("page", [ARTICLE, CHINESE, FORUM])
def test_the_account_leads_from_the_patents_answer_to_the_result(captured, page, method):
    _, account = account_of(captured(page), method)
    described, is_text = analyse(captured(page), method, DESCRIBED), account.result.page.flow.lengths > 0
    for role in ("title", "body", "keywords"):
        first, *later = account.chapters_for(role)
        assert np.array_equal(first.after, described.findings[role].nodes)
        held = set(first.after)
        for chapter in later:
            held = held - set(chapter.lost) | set(chapter.gained)
        assert {node for node in held if is_text[node]} == {
            n for n in account.result.findings[role].nodes if is_text[n]
        }
    kinds = [chapter.kind for chapter in account.chapters if chapter.stage.role in ("body", None)]
    assert kinds[:2] == [Kind.ANSWER, Kind.SIGNAL]


@pytest.mark.parametrize(
    ("probe", "method", "text", "decider"),
    [
        ("neighbours unlike the seed", "regions", "The old bridge", "regions, in the patent's own steps"),
        ("lines that end in br", "expansion", "Home", "our addition “{}”. The patent alone takes it"),
        ("numbered code", "sampling", "1\n2", "the clean-up, after sampling had taken it"),
        ("declared keywords", "auto", "The old bridge", "the model's scores"),
    ],
)
def test_why_names_what_decided(measure, probe, method, text, decider):
    page = measure(*PROBES[probe])
    _, account = account_of(page, method)
    (answer,) = (one for one in explain(account, node_with(page, text)).answers if one.role == "body")
    assert answer.decider.startswith(f"Decided by {decider.format(DECLARED['expansion.after_title'].title)}")


def test_the_switch_in_the_window(make_window, qtbot):
    window = make_window(method="regions")
    inspection, rows = window.inspection, window.settings.rows
    click_link(qtbot, window.why, "Body:")
    assert "The patent's body" in window.why.toPlainText()
    assert rows["running.far"].isEnabled()
    click_text(qtbot, window, "How a tide mill")
    click_link(qtbot, window.why, "More")
    assert "Decided by" in window.why.toPlainText()

    rows["as_described"].label.click()
    assert inspection.scene.result.title in inspection.scene.result.body
    assert rows["regions.min_area"].number.value() == 50
    assert not rows["running.far"].isEnabled()
    assert "is off" in rows["running.far"].toolTip()
    assert not rows["keywords.reach_below"].isEnabled()
    assert DECLARED["keywords.by_distance"].title in rows["keywords.reach_below"].toolTip()
    rows["trim.title"].label.click()
    assert inspection.scene.result.title not in inspection.scene.result.body

    choose(window, "As described")
    assert inspection.settings == Settings(method="regions")
    choose(window, "auto")
    assert not rows["as_described"].isEnabled()
    assert "does not apply" in rows["as_described"].toolTip()
