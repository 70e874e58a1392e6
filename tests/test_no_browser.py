"""`page.render` and `--no-render` on the command line and in Python."""

import gc
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ARTICLE, FORUM
from PySide6.QtGui import QImage
from running import run

from blocklens.browser import capture
from blocklens.browser.deferred import measure
from blocklens.core import Rule, Settings, SettingsError, extract, parse
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.page import Page
from blocklens.core.pipeline.command_line import command_line
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache

METHOD = "auto"
OLD_MODEL = Path(__file__).parent / "stored" / "1" / "small.model"
NO_BROWSER = Settings({"page.render": False}, method=METHOD)


@pytest.fixture
def no_qt(tmp_path):
    """In this environment, any process that imports Qt fails."""
    (tmp_path / "broken" / "PySide6").mkdir(parents=True)
    (tmp_path / "broken" / "PySide6" / "__init__.py").write_text("raise SystemExit('Qt was imported.')")
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path / "broken"), os.environ.get("PYTHONPATH", "")])}


def test_what_was_tuned_is_what_runs_and_none_of_it_imports_qt(captions, tmp_path, no_qt):
    def output(*arguments):
        done = run(*arguments, env=no_qt)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    file = tmp_path / "tuned.toml"
    tuned = json.loads(
        output("tune", captions, "--no-render", "--method", METHOD, "--trials", "0", "--json", "-o", file)
    )
    assert tuned["changes"]
    assert Settings.load(file) == NO_BROWSER.updated(tuned["changes"])
    assert json.loads(output("evaluate", captions, "--settings", file, "--json"))["body"] == 1
    records = map(json.loads, output("extract", captions / "pages", "--settings", file, "--jobs", "2").splitlines())
    truths = {name: entry.truth.body.split() for name, entry in Workspace(captions).entries.items()}
    assert {Path(record["source"]).stem: record["body"].split() for record in records} == truths


def test_scripts_that_cannot_run_are_not_passed_over_in_silence(call, tmp_path):
    (page := tmp_path / "a.html").write_text("<div id=app></div><script src=a.js></script>")
    _, output, messages = call("extract", page, "--no-render", "--scripts")
    assert "page.scripts has no effect here" in messages
    assert json.loads(output)["notes"][0].endswith("With no browser, no script runs.")


def test_training_from_scratch_imports_no_qt(corpus, no_qt):
    assert run("train", corpus, "-o", corpus / "a.model", env=no_qt).returncode == 0
    assert "Twice a day" in extract(parse(ARTICLE), settings=Settings(model=corpus / "a.model")).body


def test_rules_posts_and_markdown_come_out_in_a_program_with_no_qt(tmp_path, no_qt):
    rules = [Rule("a.example", "drop", "blockquote"), Rule("a.example", "title", "title")]
    Settings({"output.markdown": True}, rules=rules).save(tmp_path / "a.toml")
    program = (
        "import json, sys; from blocklens.core import Settings, extract, parse;"
        "page = parse('https://a.example/t', html=open(sys.argv[1], 'rb').read());"
        "print(json.dumps(extract(page, 'auto', Settings.load(sys.argv[2])).record()))"
    )
    command = [sys.executable, "-c", program, FORUM, tmp_path / "a.toml"]
    record = json.loads(subprocess.run(command, env=os.environ | no_qt, capture_output=True, check=True).stdout)
    assert record["title"] == parse(FORUM).head.title
    assert record["markdown"].startswith("# ")
    assert len(record["posts"]) > 2
    assert all(post["author"] for post in record["posts"])
    assert "Reporting back" in record["body"]
    assert "Reporting back" in record["markdown"]
    flags = "--no-render", "--method", "auto", "--settings", tmp_path / "a.toml", "--url", "https://a.example/t"
    assert json.loads(run("extract", FORUM, *flags, env=no_qt).stdout) | {"source": record["source"]} == record


def test_rules_are_learnt_with_no_browser_and_their_file_says_so(captions, tmp_path, no_qt):
    truth, file = captions / "truth.jsonl", tmp_path / "rules.toml"
    lines = [json.loads(line) for line in truth.read_text().splitlines()[:6]]
    truth.write_text("\n".join(json.dumps(line | {"site": "a.example", "url": "https://a.example/"}) for line in lines))
    assert run("rules", captions, "--no-render", "--method", METHOD, "-o", file, env=no_qt).returncode == 0
    assert Settings.load(file).rules
    assert Settings.load(file).with_rules([]) == NO_BROWSER
    assert json.loads(run("evaluate", captions, "--settings", file, "--json", env=no_qt).stdout)["body"] == 1


def test_a_model_of_format_1_needs_a_browser(call, corpus, tmp_path):
    out, flags = tmp_path / "out", ("--no-render", "--method", "auto", "--model")
    for command in (("extract", ARTICLE, "-o", out), ("evaluate", corpus), ("picture", ARTICLE, "-o", out)):
        status, _, error = call(*command, *flags, OLD_MODEL)
        assert (status, error.count("\n")) == (2, 1)
        assert "only rendered pages" in error
        assert not out.exists()
    with pytest.raises(SettingsError, match="only rendered pages"):
        extract(parse(ARTICLE), settings=Settings(model=OLD_MODEL))
    assert call("extract", ARTICLE, "--no-render", "--method", "expansion", "--model", OLD_MODEL)[0] == 0
    assert "Twice a day" in call("extract", ARTICLE, "--model", OLD_MODEL)[1]
    NO_BROWSER.save(corpus / "settings.toml")
    assert call("train", corpus, "--model", OLD_MODEL, "-o", out)[0] == 0
    assert "Twice a day" in call("extract", ARTICLE, "--model", out)[1]


def test_a_picture_shows_the_result_with_no_browser_and_names_a_layer_that_needs_one(call, server, tmp_path):
    out, flags = tmp_path / "a.png", ("--no-render", "--method", METHOD, "--layers", "result,scores,blocks")
    status, _, error = call("picture", ARTICLE, "-o", out, *flags)
    assert (status, error) == (0, "The layer blocks is off. It draws blocks, and finding blocks needs a browser.\n")
    assert QImage(str(out)).width() == 1366
    status, _, error = call("picture", server.url, "-o", out, *flags)
    assert status == 1
    assert "only saved pages" in error
    assert not server.connections


def test_python_gives_the_record_of_the_command(call):
    record = json.loads(call("extract", ARTICLE, "--no-render", "--method", METHOD)[1])
    snapshot = capture(ARTICLE, settings=NO_BROWSER)
    assert not snapshot.rendered
    assert extract(snapshot, settings=NO_BROWSER).record() == extract(parse(ARTICLE), METHOD).record() == record


@pytest.mark.parametrize(
    ("text", "method"),
    [("method = 'trafilatura'", "trafilatura"), ("method = 'expansion'", "expansion"), ("", "auto")],
)
def test_the_flag_keeps_the_method(call, tmp_path, text, method):
    (tmp_path / "a.toml").write_text(text)
    status, out, error = call("extract", ARTICLE, "--no-render", "--settings", tmp_path / "a.toml")
    assert (status, json.loads(out)["method"], error) == (0, method, "")


def test_what_needs_a_layout_is_refused_before_any_work(call, corpus, tmp_path):
    file, out = tmp_path / "a.toml", tmp_path / "out"
    NO_BROWSER.with_site("a.example", {"method": "sampling"}).save(file)
    for arguments in (
        ["extract", ARTICLE, "--settings", file, "-o", out],
        ["segment", ARTICLE, "--set", "page.render=false", "-o", out],
        ["evaluate", corpus, "--no-render", "--method", "regions"],
        ["rules", corpus, "--settings", file, "-o", out],
    ):
        status, _, error = call(*arguments)
        assert (status, error.count("\n")) == (2, 1)
        assert "needs a rendered page" in error
        assert not out.exists()


def test_labelled_blocks_are_left_out_of_the_figures(call, tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "stored" / "1" / "workspace", tmp_path / "workspace")
    status, out, _ = call("evaluate", folder, "--no-render", "--method", METHOD, "--json")
    assert status == 0
    assert "segments" not in json.loads(out)
    assert json.loads(out)["recall"] == 1
    (folder / "settings.toml").unlink()
    status, _, error = call("tune", folder, "--no-render", "--method", "vips", "-o", tmp_path / "out.toml")
    assert status == 2
    assert "Scoring blocks needs a rendered page" in error


def test_the_flag_and_the_setting_resume_each_other_but_not_a_rendered_batch(call, tmp_path):
    command = "extract", ARTICLE, "--method", METHOD, "-o", tmp_path / "out.jsonl"
    call(*command, "--no-render")
    assert call(*command, "--set", "page.render=false", "--resume") == (0, "", "")
    assert "--no-render was true" in call(*command, "--resume")[2]


@pytest.mark.parametrize("sites", [{}, {"a.example": {"method": "readability"}}])
def test_the_copied_command_line_keeps_the_method_and_the_mode(sites):
    base = Settings(method=METHOD, sites=sites)
    words = shlex.split(command_line("evaluate", "w", base.updated({"page.render": False}), base))
    assert words[3:] == (["--no-render"] if sites else ["--method", METHOD, "--no-render"])


@pytest.mark.parametrize("render", [True, False])
def test_a_snapshot_has_the_address_on_its_line_of_the_corpus(qapp, tmp_path, render):
    (tmp_path / "pages").mkdir()
    shutil.copy(ARTICLE, tmp_path / "pages" / "a.html")
    (tmp_path / "truth.jsonl").write_text('{"id": "a", "url": "https://b.example/a", "body": "Tide"}')
    cache, entry = SnapshotCache(tmp_path / "cache", measure), Workspace(tmp_path).entries["a"]
    for _ in ("measured", "from the cache"):
        snapshot = cache.snapshot(entry.input, Loading(render=render))
        assert (snapshot.url, snapshot.rendered) == ("https://b.example/a", render)


def test_a_batch_keeps_no_page_once_its_record_is_written(call):
    def pages():
        return sum(isinstance(one, Page) for one in gc.get_objects())

    gc.collect()
    before = pages()
    assert call("extract", *[ARTICLE] * 20, "--no-render", "--method", "auto")[0] == 0
    assert gc.isenabled()
    assert pages() <= before + 1
