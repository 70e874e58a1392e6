"""Each folder in tests/pages is a kind of page that extractors get wrong, with its right result."""

from pathlib import Path

import pytest
import tomlkit
from conftest import analyse

from blocklens.core import extract, parse
from blocklens.core.export import FORMATS

FOLDERS = sorted(path for path in (Path(__file__).parent / "pages").iterdir() if path.is_dir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_default_method_gives_the_right_result(captured, folder):
    expected = tomlkit.parse((folder / "expected.toml").read_text("utf-8")).unwrap()
    result = analyse(captured(folder / "page.html"))
    assert (result.title, result.body, result.keywords) == (expected["title"], expected["body"], expected["keywords"])
    assert [expected.get("note", "?") in note for note in result.notes] == [True] * ("note" in expected)
    for passage in expected.get("markdown", ()):
        assert passage in FORMATS["markdown"].page(result)


# Only a browser loads a frame.
@pytest.mark.parametrize("folder", [one for one in FOLDERS if "frame" not in one.name], ids=lambda folder: folder.name)
def test_it_gives_the_same_with_no_browser(folder):
    expected = tomlkit.parse((folder / "expected.toml").read_text("utf-8")).unwrap()
    result = extract(parse(folder / "page.html"), "auto")
    assert (result.title, result.body) == (expected["title"], expected["body"])
    assert list(result.keywords) == expected["keywords"]
