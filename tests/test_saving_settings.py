"""Saving into a settings file as it stands."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Rule, Settings, SettingsError
from blocklens.core.pipeline.merging import save_changes

BY_HAND = """# For the canal crawl
Method = "regions"  # auto misses the tables

[VIPS]
pdoc = 8  # finer

[sites."www.Canal.example".rules]
drop = [
    ".share",  # the buttons
    ".promo",
]
"""
LAYOUTS = [
    "",
    BY_HAND,
    BY_HAND.replace("\n", "\r\n"),
    "vips.pdoc = 8\nregions.min-density = '45%'\nvips.gap = 2  # wide",
    '"vips.pdoc" = 8\npinned = ["regions.bridge"]\nregions.bridge = true',
    'vips = {pdoc = 8}\nsites = {"canal.example" = {method = "sampling", rules = {drop = ".share"}}}',
    '[sites."canal.example"]\nvips.pdoc = 3\nrules.drop = [".share"]\n[vips]\ngap = 2\n[sites."b.example".rules."/a"]',
    '[sites."canal.example".rules]\ndrop = ".a"\n[page]\n[sites."www.canal.example".rules]\ndrop = ".share"',
    '[sites."canal.example".rules."/forum/"]\nonly = ".share"\n[page]\n[sites."canal.example"]\nvips.gap = 2',
    'sites."canal.example".rules.drop = [".share"]\nsites."canal.example".vips.pdoc = 3\n[page]\nscripts = true',
]
SITES = st.sampled_from(["canal.example", "b.example"])
VALUES = st.fixed_dictionaries(
    {},
    optional={
        "as_described": st.booleans(),
        "regions.bridge": st.booleans(),
        "vips.pdoc": st.sampled_from([3, 8]),
        "vips.gap": st.sampled_from([2, 3]),
    },
)
RULES = st.builds(
    Rule,
    SITES,
    st.sampled_from(["drop", "title"]),
    st.sampled_from([".share", ".promo", '[role="note"]']),
    st.sampled_from(["", "/forum/"]),
)
SETTINGS = st.builds(
    Settings,
    VALUES,
    method=st.sampled_from(["auto", "regions"]),
    model=st.sampled_from([None, "a.model"]),
    sites=st.dictionaries(SITES, VALUES),
    rules=st.lists(RULES, max_size=4),
)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.toml").write_text(BY_HAND)
    return tmp_path / "a.toml"


@given(text=st.sampled_from(LAYOUTS), settings=SETTINGS)
def test_any_settings_come_back_from_a_file_of_any_layout(tmp_path_factory, text, settings):
    path = tmp_path_factory.mktemp("settings") / "a.toml"
    path.write_bytes(text.encode())
    settings.save(path)
    assert Settings.load(path) == settings


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_what_changed_is_written(path, line_end):
    path.write_text(BY_HAND, newline=line_end)
    settings = Settings.load(path).updated({"vips.pdoc": 9}).without_rule(Rule("canal.example", "drop", ".promo"))
    settings.save(path)
    expected = BY_HAND.replace("pdoc = 8", "pdoc = 9").replace('    ".promo",\n', "")
    assert path.read_bytes() == expected.replace("\n", line_end).encode()


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_stored_file_that_is_saved_unchanged_stays_as_it_is(tmp_path, version):
    stored = Path(__file__).parent / "stored" / version / "settings.toml"
    path = shutil.copy(stored, tmp_path / "a.toml")
    Settings.load(path).save(path)
    assert path.read_bytes() == stored.read_bytes()


def test_an_edit_made_since_loading_survives_and_is_told(path):
    loaded = Settings.load(path)
    path.write_text(BY_HAND.replace("pdoc = 8", "pdoc = 4") + 'title = "h2"\n')
    (message,) = save_changes(path, loaded, loaded.with_rule(Rule("canal.example", "keep", ".promo")))
    saved = Settings.load(path)
    assert saved["vips.pdoc"] == 4
    assert {one.selector: one.kind for one in saved.rules} == {".promo": "keep", ".share": "drop", "h2": "title"}
    assert "keeps what it already had for vips.pdoc, rules," in message


def test_a_file_that_cannot_be_read_is_not_saved_over(path):
    path.write_text("[vips\npdoc = 8")
    with pytest.raises(SettingsError, match="not valid TOML"):
        Settings().save(path)
    assert path.read_text() == "[vips\npdoc = 8"


def test_a_file_that_was_never_loaded_takes_the_method_and_keeps_its_rules(path):
    path.write_text(BY_HAND + "[expansion]\nlimit = 9\n")
    save_changes(path, None, Settings(method="expansion"))
    saved = Settings.load(path)
    assert (saved.method, saved.changed()) == ("expansion", {"vips.pdoc": 8})
    assert [rule.selector for rule in saved.rules] == [".share", ".promo"]
