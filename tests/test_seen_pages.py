"""The warning that a model is scored on what it learned from."""

import json
import shutil

import pytest


@pytest.mark.starts_browser
def test_a_page_that_was_trained_on_is_known_under_any_name(call, captions, tmp_path):
    truth, model = captions / "truth.jsonl", tmp_path / "further.model"
    truth.write_text("\n".join(truth.read_text().splitlines()[:3]))
    call("train", captions, "--further", "-o", model)
    (tmp_path / "pages").mkdir()
    for name in "012":
        shutil.copy(captions / "pages" / f"{name}.html", tmp_path / "pages" / f"copy-{name}.html")
    (tmp_path / "pages" / "new.html").write_text("<p>A weir holds the river back.")
    lines = [json.dumps({"id": page.stem, "body": "A lock"}) for page in (tmp_path / "pages").iterdir()]
    (tmp_path / "truth.jsonl").write_text("\n".join(lines))
    for flags in ([], ["--no-render"]):
        assert "3 of these pages" in call("evaluate", tmp_path, "--method", "auto", "--model", model, *flags)[2]
