from pathlib import Path

import pytest

from blocklens.cli.reference import settings_reference
from blocklens.core import BlocklensError, Rule, Settings, SettingsError

TUNED = Settings({"vips.pdoc": 8, "regions.min_density": 0.45, "trim.captions": False}, method="sampling")


def test_settings_survive_their_file(tmp_path):
    TUNED.save(tmp_path / "a.toml")
    assert Settings.load(tmp_path / "a.toml") == TUNED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_type_it(tmp_path, encoding):
    text = '# réglages\r\n\r\nMethod = "Sampling"\r\nvips.pdoc = 8\r\n[Regions]\r\nmin_density = "45%"\r\n'
    (tmp_path / "a.toml").write_bytes(f"{text}[trim]\r\ncaptions = false".encode(encoding))
    assert Settings.load(tmp_path / "a.toml") == TUNED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("vips.pdoc = 11", "vips.pdoc must be a whole number from 1 to 10, not 11"),
        ("vips.pdoc = 2.5", "whole number"),
        ("vips.gap = nan", "from 0 to 5"),
        ("vips.pdok = 3", "did you mean vips.pdoc"),
        ("trim.captions = 'maybe'", "true or false"),
        ("method = 'magic'", "There is no method 'magic'"),
        ("version = 99", "format version 99"),
        ("version = '1'", "no quotes"),
        ("[auto]\nmethod = 'regions'", "above a file's first table"),
        ("[vips", "not valid TOML"),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(SettingsError, match=message) as raised:
        Settings.load(tmp_path / "a.toml")
    assert "a.toml" in str(raised.value)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    TUNED.save(tmp_path / "a.toml")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(BlocklensError, match="No space left"):
        Settings().save(tmp_path / "a.toml")
    assert [Settings.load(path) for path in tmp_path.iterdir()] == [TUNED]


def test_the_reference_page_is_current():
    assert (Path(__file__).parent.parent / "docs" / "settings.md").read_text("utf-8") == settings_reference()


@pytest.mark.parametrize(
    ("name", "site", "is_covered"),
    [
        ("www.gov.uk", "gov.uk", True),
        ("www.gov.uk", "leeds.gov.uk", False),
        ("leeds.gov.uk", "news.leeds.gov.uk", True),
        ("github.io", "someone.github.io", False),
        ("*.github.io", "someone.github.io", True),
        ("*.canal.example", "canal.example", True),
    ],
)
def test_a_public_suffix_covers_its_own_site_alone(tmp_path, name, site, is_covered):
    Settings(sites={name: {"method": "regions"}}, rules=[Rule(name, "drop", "p")]).save(tmp_path / "a.toml")
    on_site = Settings.load(tmp_path / "a.toml").for_site(site)
    assert bool(on_site.rules) == is_covered
    assert (on_site.method == "regions") == is_covered


def test_a_removed_setting_is_ignored_in_a_file_and_refused_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr("blocklens.core.pipeline.declared.REMOVED", ("trim.gone",))
    path = tmp_path / "a.toml"
    path.write_text('pinned = ["trim.gone"]\nvips.pdoc = 8\n[trim]\ngone = 3\n[sites."a.example"]\ntrim.gone = 4')
    assert Settings.load(path) == Settings({"vips.pdoc": 8})
    with pytest.raises(SettingsError, match="has been removed"):
        Settings({"trim.gone": 3})
