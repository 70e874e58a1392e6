"""A user's field comes from the settings, and gets all that the title has."""

import json
import pickle

import pytest

from blocklens.core import Rule, Settings, SettingsError, extract, parse
from blocklens.core.evaluation.scoring import figures, score
from blocklens.core.explain.comparison import Change
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.extraction import failure_record
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.review.records import summary_of_record
from blocklens.core.review.summary import difference, summarise
from blocklens.core.workspace import editing
from blocklens.core.workspace.corpus import labels_of
from blocklens.core.workspace.entry import Entry, truth_of
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Places

STORY = "<p>The keeper opens the gates at six, and writes down every barge that passes through the lock.</p>" * 5
HTML = (
    "<html lang=en><link rel=canonical href=https://canal.example/locks><title>Old locks</title><article>"
    f"<h1>Old locks</h1>{STORY}</article><footer><span class=time>4 minutes</span>"
    "<ul><li>Rope, tarred</li><li>A <a href=/key>windlass</a></li></ul></footer>"
)
PLAIN = Settings(method="expansion")
OWN = Settings(
    method="expansion",
    fields={"reading_time": {}, "gear": {"type": "list", "rules": ["footer li"]}},
    sites={"canal.example": {"rules": {"reading_time": [".time"]}}},
)
VALUES = {"reading_time": "4 minutes", "gear": ["Rope, tarred", "A windlass"]}


@pytest.fixture
def engine():
    return Engine(parse_html(HTML))


def test_the_record_has_them_under_fields(engine):
    record = engine.run(OWN).record()
    assert record["fields"] == VALUES
    assert record["origins"]["reading_time"] == ["rule .time"]
    assert VALUES.keys().isdisjoint(record)


def test_other_settings_in_the_same_process_know_nothing_of_them(engine):
    engine.run(OWN)
    assert engine.run(PLAIN).record()["fields"] == {}


def test_they_travel_to_another_process_with_the_settings(engine):
    assert engine.run(pickle.loads(pickle.dumps(OWN))).record()["fields"] == VALUES


def test_a_page_that_failed_has_them_empty():
    assert failure_record("page.html", OWN, "Damaged.")["fields"] == {"reading_time": None, "gear": []}


def test_a_rule_for_every_site_holds_on_a_page_with_no_site():
    page = parse("page.html", html=HTML.replace("canonical", "next"))
    assert extract(page, settings=OWN).fields == VALUES | {"reading_time": None}


def test_a_sites_rule_wins_over_one_for_every_site(engine):
    assert engine.run(OWN.with_rule(Rule("canal.example", "gear", "li a"))).values["gear"] == ["windlass"]


def test_a_change_is_told_in_plain_words(engine):
    before, after = engine.run(PLAIN), engine.run(OWN.without_field("gear"))
    assert Change(before, after).in_brief == "reading time becomes: 4 minutes"
    assert difference(summarise(before), summarise(after)).gained == ["Reading time: 4 minutes"]


def test_a_record_read_back_has_the_same_summary(engine):
    result = engine.run(OWN)
    assert summary_of_record(json.loads(json.dumps(result.record()))).fields == summarise(result).fields


def test_they_are_scored(engine, tmp_path):
    entry = Entry(
        "a", tmp_path / "a.html", labels_of({"fields": {"reading_time": "5 minutes", "gear": VALUES["gear"]}})
    )
    scores = {"a": score(entry.truth, engine.run(OWN).values, fields=OWN.fields)}
    assert figures([entry], scores) == {"pages": 1, "reading_time": 0, "gear": 1}


def test_a_label_survives_settings_that_do_not_declare_its_field(engine):
    stored = Labels().with_text("reading_time", "5 minutes").to_bytes()
    edited = editing.proposed(Labels.from_bytes(stored), Places(engine.page), engine.run(PLAIN))
    assert Labels.from_bytes(edited.to_bytes()).text("reading_time") == "5 minutes"


@pytest.mark.parametrize(
    ("type_name", "markup", "selector"),
    [
        ("list", "<ul><li>Rope, <a href=/a>tarred</a><li hidden>Hook<li>Oil<li>Oil</ul>", "li"),
        ("list", "<p><a href=/a>Rope</a> <a href=/b>Hook, brass</a></p>", "a"),
        ("list", "<p><a href=/a>Rope</a> <a href=/b>Hook</a></p>", "a::attr(href)"),
        ("number", "<p>1.299,00 €</p>", "p"),
        ("number", "<p>19<sup>99</sup></p>", "p"),
        ("number", "<meta content=1.299>", "meta"),
        ("date", "<time datetime=2025-05-02>Yesterday</time>", "time"),
        ("text", "<a href=/rope>Rope</a>", "a::attr(href)"),
    ],
)
def test_an_approved_answer_is_labelled_as_it_is(type_name, markup, selector):
    own = PLAIN.with_field("own", type_name).with_rule(Rule("*", "own", selector))
    result = Engine(parse_html(f"<html lang=de><h1>Shop</h1>{markup}")).run(own)
    labels = Labels.from_bytes(editing.proposed(Labels("accepted"), Places(result.page), result).to_bytes())
    assert truth_of(labels).value(own.fields["own"], "de") == result.values["own"]


def test_they_are_saved_and_loaded(tmp_path):
    settings = OWN.with_rule(Rule("*", "drop", ".share")).with_rule(Rule("*", "author", ".by"))
    settings.save(tmp_path / "settings.toml")
    assert Settings.load(tmp_path / "settings.toml") == settings


@pytest.mark.parametrize(
    "written",
    [
        '[Fields."Reading time"]\n[fields.gear]\ntype = "List"  # kit\n',
        "fields = {reading_time = {}, gear.type = 'list'}",
    ],
)
def test_a_field_is_removed_from_a_file_as_it_was_typed(tmp_path, written):
    (path := tmp_path / "settings.toml").write_text(written)
    Settings.load(path).without_field("reading_time").save(path)
    assert Settings.load(path).field_types == {"gear": "list"}


def test_saving_keeps_the_fields_that_a_file_has_gained_meanwhile(tmp_path):
    PLAIN.with_field("brand", "text").save(path := tmp_path / "settings.toml")
    save_changes(path, PLAIN, OWN)
    assert set(Settings.load(path).field_types) == {"brand", "reading_time", "gear"}


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('[sites."a.example".rules]\nprice = [".p"]', r"declare a field of your own as \[fields.price\]"),
        ('[fields.price]\ntype = "money"', "choose from text, list"),
        ('[fields.price]\nrule = [".p"]', "only `type` and `rules`"),
        ('[fields]\nprice = "number"', "Each field needs a table"),
        ('[fields.title]\ntype = "list"', "a built-in field"),
        ("[fields.drop]", "a kind of rule"),
        ('[fields."<b>"]', "cannot name a field"),
        ('[fields.price]\n[sites."*".rules]\nprice = [".p"]', r"go under \[fields.price\]"),
    ],
)
def test_a_wrong_declaration_is_named(tmp_path, written, message):
    (path := tmp_path / "settings.toml").write_text(written)
    with pytest.raises(SettingsError, match=message):
        Settings.load(path)
