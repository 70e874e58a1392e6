"""What programs may depend on. These lists only ever grow, and the docs name all that is in them."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer
from conftest import ARTICLE

import blocklens.browser
import blocklens.core
from blocklens.cli.app import application
from blocklens.core import Settings, extract, parse
from blocklens.gui.layers import SWITCHES

ROOT = Path(__file__).parent.parent
LOADING = "--settings --set --viewport --scripts --remote --timeout --user-agent --encoding --url"
BATCH = "--jobs --scheduler --resume --retry-failed --output -o"
OUTPUT = "--markdown --front-matter --no-links --no-pictures --no-tables"
FLAGS = {
    "open": f"{LOADING} --annotator --method --predictions --as-described --model --no-render",
    "extract": f"{LOADING} {BATCH} --method --as-described --model --format --no-render {OUTPUT}",
    "segment": f"{LOADING} {BATCH}",
    "picture": f"{LOADING} --method --as-described --model --no-render --layers --depth --output -o"
    " --crop --scale --name-size",
    "report": f"{LOADING} --method --as-described --model --no-render --jobs --scheduler --output -o --csv --json"
    " --since --approved",
    "add": "--blind --jobs --timeout --user-agent --encoding --url",
    "evaluate": "--method --as-described --settings --set --model --json --csv --worst --fail-under --goal"
    " --format --output -o --jobs --timeout --predictions --no-render --annotator",
    "agreement": "--json --worst --no-render --jobs --timeout",
    "sweep": "--method --as-described --settings --set --model --no-render --goal --values --annotator --jobs"
    " --timeout --output -o",
    "tune": "--method --as-described --settings --set --model --json --goal --trials --jobs --timeout --output -o"
    " --no-render",
    "rules": "--method --as-described --settings --set --model --no-render --jobs --timeout --output -o",
    "train": "--further --from-scratch --model --jobs --timeout --output -o",
    "export": "--annotator --every-annotator --format --jobs --timeout --output -o",
    "settings": "",
}
FIELDS = """source url method title body keywords author date confidence origins blocks notes markdown
    posts comments language site_name description canonical page_kind note_codes fields rule_matches error"""
NOTE_CODES = """http-status cut-short revealed needs-scripts empty styles-missing damaged-text setting-ignored unfolded
    left-folded not-carried code-left-out rule-unmatched rule-not-applied unreadable extractor-failed no-prediction
    error-page wall paywalled continues declared-body in-script-data"""
SIGNATURES = {
    blocklens.browser.capture: "source html settings timeout user_agent encoding",
    extract: "snapshot method settings timeout",
    parse: "source html encoding unfold",
    Settings: "values method model sites rules fields",
}


def documented(page):
    return set(re.findall(r"[\w-]+", (ROOT / "docs" / page).read_text("utf-8")))


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    options = (
        one for one in typer.main.get_command(application()).commands[command].params if one.param_type_name == "option"
    )
    flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)}
    assert flags == set(FLAGS[command].split())
    assert flags <= documented("command-line.md")


def test_fields_of_a_page_and_of_a_failure(call):
    page, failure = map(json.loads, call("extract", "--no-render", ARTICLE, "missing.html")[1].splitlines())
    assert list(page) == list(failure) == FIELDS.split()
    assert set(page) <= documented("formats.md")
    result = extract(parse(ARTICLE))
    assert page == {name: getattr(result, name) for name in page if name != "error"} | {"error": None}


def test_each_note_code_is_declared_once_and_documented():
    source = "".join(file.read_text("utf-8") for file in ROOT.glob("core/**/*.py"))
    assert sorted(re.findall(r'\bNote\(\s*"(.+?)"', source)) == sorted(NOTE_CODES.split())
    assert set(NOTE_CODES.split()) <= documented("formats.md")


def test_python_names():
    names = {"BlocklensError", "Extraction", "PageError", "Settings", "SettingsError", "Snapshot", "extract", "parse"}
    names |= {"Rule"}
    assert (set(blocklens.core.__all__), blocklens.browser.__all__) == (names, ["capture"])
    assert names <= documented("python.md")
    for function, parameters in SIGNATURES.items():
        assert list(inspect.signature(function).parameters) == parameters.split()


def test_layers_of_a_picture():
    names = {layer.name for layer in SWITCHES}
    assert {"blocks", "separators", "result", "running", "scores", "grid", "groups"} <= names <= documented("window.md")


def test_no_link_in_the_docs_is_broken():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE) if anchor else [""]
            assert anchor in {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}, page.name
