"""Files as each release wrote them. Those under stored/ are never rewritten: a new format gets a new folder."""

import json
import shutil
from pathlib import Path

import pytest
import tomlkit

from blocklens.core import PageError, Rule, Settings, Snapshot, extract
from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.pipeline.declared import REMOVED
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.labels import Labels
from blocklens.core.workspace.places import Places

BODY = (
    "The first barge comes at six, and the keeper has the lower gates open before it has rounded the bend in the cut.\n"
    "Each passage takes twenty minutes and a pond's worth of water, which the summit has to make up from its reservoir."
)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).parent / "stored" / "1", tmp_path, dirs_exist_ok=True)


def test_the_workspace_opens_whole(stored, captured):
    workspace = Workspace(stored / "workspace")
    statuses = {name: entry.status for name, entry in workspace.entries.items()}
    assert statuses == {"later": "skipped", "lock": "accepted", "sign-in": "no content", "潮汐": "accepted"}
    lock = workspace.entries["lock"]
    assert (lock.truth.title, lock.truth.body) == ("The lock keeper's day", BODY)
    assert (lock.truth.value(FIELDS["keywords"]), lock.truth.segments[0]) == (
        ["locks", "water", "barges"],
        "Home Boats",
    )
    assert (lock.labels.text("author"), lock.labels.text("date")) == ("Canal desk", "2025-05-02")
    assert lock.labels.note == "Model-labelled."
    assert not workspace.problems
    for entry in workspace.entries.values():
        assert not Places(Page(captured(entry.path))).place(entry.labels).lost


@pytest.mark.starts_browser
def test_the_workspace_scores_under_its_own_settings(stored, call):
    settings = Workspace(stored / "workspace").settings()
    assert (settings.method, settings["regions.min_density"]) == ("regions", 0.25)
    assert settings.sites == {"canal.example": {"method": "expansion", "expansion.limit": 4}}
    status, out, _ = call("evaluate", stored / "workspace", "--json")
    assert status == 0
    assert json.loads(out).items() >= {"pages": 3, "recall": 1, "title": 1, "keywords": 1}.items()


def test_every_setting_keeps_its_name_and_its_value(stored):
    settings, written = Settings.load(stored / "settings.toml"), tomlkit.parse((stored / "settings.toml").read_text())
    values = {f"{name}.{key}": one[key] for name, one in written.items() if isinstance(one, dict) for key in one}
    values = {name: value for name, value in values.items() if name not in REMOVED}
    assert len(values) > 40
    assert {name: settings[name] for name in values} == values


def test_the_snapshot_and_the_model_still_extract(stored):
    result = extract(Snapshot.load(stored / "lock.snapshot"), settings=Settings.load(stored / "settings.toml"))
    assert (result.settings.model, result.method, result.body) == (str(stored / "small.model"), "auto", BODY)


@pytest.mark.parametrize("version", ["2", "3", "4"])
def test_a_later_model_extracts_with_a_browser_and_without(version):
    folder, model = Path(__file__).parent / "stored" / "2", Path(__file__).parent / "stored" / version / "small.model"
    for name in ("rendered", "parsed"):
        result = extract(Snapshot.load(folder / f"{name}.snapshot"), "auto", Settings(model=model))
        assert BODY in result.body


def test_a_model_of_format_2_can_be_trained_further(call, corpus):
    old, new = Path(__file__).parent / "stored" / "2" / "small.model", corpus / "new.model"
    assert call("train", corpus, "--model", old, "-o", new)[0] == 0
    assert BODY in extract(Snapshot.load(old.with_name("parsed.snapshot")), settings=Settings(model=new)).body


def test_a_snapshot_of_format_1_has_no_html(stored):
    snapshot = Snapshot.load(stored / "lock.snapshot")
    assert not snapshot.has_html
    with pytest.raises(PageError, match="no HTML"):
        Page(snapshot).dom  # noqa: B018


@pytest.mark.parametrize("name", ["rendered", "rendered-from-markup", "parsed"])
def test_a_snapshot_of_format_2_has_its_html(name):
    snapshot = Snapshot.load(Path(__file__).parent / "stored" / "2" / f"{name}.snapshot")
    page = Page(snapshot)
    assert BODY in page.flow.text(page.dom.nodes_in(page.dom.document.select("article > p")))
    assert "<article>" in page.dom.html
    assert BODY in extract(snapshot, "expansion").body


def test_a_rule_on_a_snapshot_of_format_1_leaves_the_answer_with_a_note(stored):
    settings = Settings(rules=[Rule("canal.example", "only", "h1")])
    snapshot = Snapshot.load(stored / "lock.snapshot")
    result = extract(snapshot, settings=settings)
    assert result.body == extract(snapshot).body
    assert "no HTML" in result.notes[-1]


def test_settings_of_format_2_keep_their_meaning():
    folder = Path(__file__).parent / "stored" / "2"
    settings = Settings.load(folder / "settings.toml")
    assert settings.is_as_described
    assert settings["vips.pdoc"] == 8
    assert settings["regions.bridge"] != settings.with_default("regions.bridge")["regions.bridge"]
    assert settings.sites == {"canal.example": {"method": "expansion", "expansion.limit": 4}}
    assert len(settings.rules) == 4
    assert settings.rules[-1] == Rule("canal.example", "only", ".post", "/forum/")
    result = extract(Snapshot.load(folder / "rendered.snapshot"), settings=settings)
    assert "Each passage" in result.body
    assert "first barge" not in result.body
    assert result.origins["title"] == ["rule h1"]


def test_a_snapshot_of_format_2_knows_its_formulas_and_folds():
    snapshot = Snapshot.load(Path(__file__).parent / "stored" / "2" / "formula-and-fold.snapshot")
    assert r"$\frac{1}{2}$" in extract(snapshot, "expansion").body
    assert [snapshot.tags[node] for node in snapshot.unfolded] == ["details"]
    assert Page(snapshot).dom.element_of(snapshot.formulas[0]).tag == "math"


def test_the_window_takes_its_preferences(stored, make_window):
    window = make_window(None)
    assert (window.preferences.theme, window.preferences.recent) == ("Dark", ["https://canal.example/lock"])
    assert "separators" in window.inspection.layers
    assert window.docks["Steps"].isHidden()
    assert not window.docks["Markup"].isHidden()


def test_labels_of_format_2_say_who_made_them_and_when(stored):
    old = Labels.from_bytes((stored / "workspace" / "labels" / "lock.json").read_bytes())
    new = Labels.from_bytes((Path(__file__).parent / "stored" / "2" / "labels.json").read_bytes())
    assert (old.made_by, old.made_at, new.made_by, new.made_at[:10]) == ("", "", "A model", "2026-12-27")
    assert new == old
    assert new.text("body") == BODY


def test_settings_of_version_3_keep_their_fields_and_rules():
    settings = Settings.load(Path(__file__).parent / "stored" / "3" / "settings.toml")
    assert settings.field_types == {"price": "number", "sizes": "list", "next_page": "text"}
    assert [(rule.site, rule.kind) for rule in settings.rules] == [
        ("*", "drop"),
        ("*", "price"),
        ("canal.example", "posts"),
        ("canal.example", "next_page"),
        ("canal.example", "sizes"),
    ]


def test_a_workspace_of_format_2_has_its_annotators_and_its_settlement():
    workspace = Workspace(Path(__file__).parent / "stored" / "3" / "workspace", "模型/B")
    settled, disputed = workspace.entries["settled"], workspace.entries["disputed"]
    assert not workspace.problems
    assert workspace.is_blind
    assert settled.annotators == ["Model A", "模型/B"]
    assert settled.labels.from_engine is False
    assert settled.labels.text("body").endswith("4.50")
    assert settled.truth.body.endswith("six pools.")
    assert (settled.truth.texts["price"], len(settled.truth.segments)) == ("4.50", 2)
    assert (settled.disputed, disputed.disputed) == ((), ("body",))


def test_opening_writes_nothing_and_an_edit_leaves_the_old_label_files(stored):
    folder = stored / "workspace"
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    workspace = Workspace(folder, "Ann")
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    lock = workspace.save(workspace.entries["lock"], workspace.entries["lock"].labels.with_text("title", "Locks"))
    assert (lock.truth.title, lock.truth.body, lock.annotators) == ("Locks", BODY, ["Ann"])
    assert [path.name for path, data in before.items() if path.read_bytes() != data] == ["workspace.json"]
