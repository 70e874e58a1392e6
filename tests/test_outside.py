"""Extractors that are not ours: how they are run, what may choose them, and where their text is located."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import trafilatura
from conftest import ARTICLE, CHINESE, analyse
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import PageError, Settings, SettingsError, extract, parse
from blocklens.core.explain.account import give_account
from blocklens.core.explain.comparison import compare
from blocklens.core.explain.fixes import find_fixes
from blocklens.core.explain.why import explain
from blocklens.core.methods import stop_extractors
from blocklens.core.methods.outside import libraries
from blocklens.core.methods.outside.location import locate
from blocklens.core.page.page import Page
from blocklens.core.pipeline.engine import Engine
from blocklens.core.rules.rule import Rule

STORY = """<title>Locks</title><nav><a href=/>Locks</a></nav><h1>Locks</h1>
<p id=first>The gates open <b>twice</b> a day, at dawn.</p>
<div id=offer><p>Buy our calendar of old canals.</p><p hidden>Only three are left in stock.</p>
<p>It makes a fine present.</p></div><p id=last>The keeper writes every barge down.</p>"""
MODULE = """
import os, sys, time

def run(html, url):
    '''The page's first comment says what to do.'''
    return eval(html.removeprefix("<!--").partition("-->")[0])

def only_html(html):
    return "Given one argument."
"""


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    (folder / "mine.py").write_text(MODULE)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield folder
    stop_extractors()


def doing(expression):
    return parse("https://canal.example/locks", html=f"<!--{expression}-->{STORY}")


def giving(value, *rules):
    settings = Settings(method="mine:run", rules=[Rule("canal.example", *rule) for rule in rules])
    return Engine(doing(repr(value))).run(settings)


@pytest.mark.parametrize("method", ["trafilatura", "readability", "resiliparse"])
@pytest.mark.parametrize("page", [ARTICLE, CHINESE])
def test_a_library_gives_the_same_with_and_without_a_browser(captured, page, method):
    result = analyse(captured(page), method)
    assert len(result.body) > 400
    assert result.body == extract(parse(page), method).body
    assert result.blocks["body"]
    assert sum(map(len, result.outside.unlocated)) < len(result.body) / 10


def test_the_body_is_the_librarys_own_text(article):
    html = ARTICLE.read_text("utf-8")
    assert extract(article, "trafilatura").body == trafilatura.extract(html, include_comments=False)
    found = extract(article, "trafilatura", {"trafilatura.include_comments": True})
    assert found.body == trafilatura.extract(html)
    assert found.origins["title"] == ["the extractor"]


def test_keywords_are_located_among_the_links(article):
    result = analyse(article, "trafilatura")
    assert [result.page.flow.pieces[node] for node in result.findings["keywords"].nodes] == result.keywords != []


def test_a_missing_library_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    with pytest.raises(SettingsError, match="not installed; run `pip install "):
        extract(parse(ARTICLE), "readability")


def test_listing_the_methods_imports_no_library():
    code = "import sys, blocklens.cli.app; assert not {'trafilatura', 'readability'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("expression", "body"),
    [
        ("url", "https://canal.example/locks"),
        ("None", ""),
        (r"' a < b, and\n\n<b>bold</b> '", " a < b, and\n\n<b>bold</b> "),
        ("'<div><p>One &amp; two</p><script>no</script><p>三</p></div>'", "One & two\n三"),
        ("{'Body': 'Plain', 'tree': object()}", "Plain"),
        ("{'html': 'Some <i>markup</i>'}", "Some markup"),
        ("print('noise') or os.write(1, b'more') and 'Returned'", "Returned"),
    ],
)
def test_a_function_returns_text_or_html_or_a_mapping(expression, body):
    assert extract(doing(expression), "mine:run").body == body


def test_a_function_is_found_by_its_file_too(folder):
    assert extract(doing(""), f"{folder / 'mine.py'}:only_html").body == "Given one argument."


def test_every_field_is_the_extractors_own():
    result = giving({"body": "Invented", "title": "Locks", "keywords": "a, b", "author": ["Ann", "Bo"]})
    assert (result.body, result.keywords, result.author, result.date) == ("Invented", ["a", "b"], "Ann; Bo", None)
    (title,) = result.findings["title"].nodes
    assert result.page.snapshot.tags[result.page.snapshot.parents[title]] == "h1"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1 / 0", "raised ZeroDivisionError: division by zero"),
        ("sys.exit(3)", "raised SystemExit: 3"),
        ("os._exit(7)", r"crashed \(exit status 7\)"),
        ("input()", "raised EOFError"),
        ("print('The body')", "printed to standard output and returned nothing"),
        ("[1]", "returned a value of type list"),
        ("{'text': 'x'}", "there is no `body`, only text"),
        ("{'body': 'x', 'title': 3}", "`title` must be text"),
    ],
)
def test_a_failure_costs_only_its_page(expression, cause):
    with pytest.raises(PageError, match=f"mine:run .*{cause}.* on https://canal.example/locks"):
        extract(doing(expression), "mine:run")
    assert extract(doing("'Next'"), "mine:run").body == "Next"


def test_the_process_stays_until_it_hangs_even_in_a_thread():
    def process():
        return extract(doing("str(os.getpid())"), "mine:run").body

    first = process()
    assert process() == first != str(os.getpid())
    with ThreadPoolExecutor(1) as thread, pytest.raises(PageError, match=r"within the timeout of 0\.2 seconds"):
        thread.submit(extract, doing("time.sleep(60)"), "mine:run", timeout=0.2).result()
    assert process() != first


def test_a_slow_import_goes_on_past_the_page_that_it_cost(folder):
    waiting = "import os, time\nopen('imports', 'a').write('x')\nwhile not os.path.exists('go'): time.sleep(0.01)\n"
    (folder / "slow.py").write_text(waiting + "run = lambda html: open('imports').read()")
    with pytest.raises(PageError, match="still being imported"):
        extract(doing(""), "slow:run", timeout=0.3)
    (folder / "go").touch()
    assert extract(doing(""), "slow:run").body == "x"


def test_stopping_frees_a_caller_that_waits(folder):
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(analyse, doing("open('started', 'w') and time.sleep(60)"), "mine:run")
        while not (folder / "started").exists() and not waiting.done():
            time.sleep(0.01)
        stop_extractors()
        assert "was stopped" in waiting.result().error


@pytest.mark.parametrize(
    ("method", "cause"),
    [("absent:run", "no module 'absent'"), ("mine:walk", "no function 'walk'"), ("gone.py:run", "no file at gone.py")],
)
def test_a_function_that_cannot_be_loaded_is_wrong_usage(method, cause):
    with pytest.raises(SettingsError, match=cause):
        extract(doing(""), method)


def test_a_failed_page_keeps_its_blocks_and_runs_again_after_an_edit(folder, article):
    (folder / "edited.py").write_text("from part import TEXT\ndef run(html, url): return TEXT")
    (folder / "part.py").write_text("TEXT = 1 / 0")
    engine, settings = Engine(article), Settings(method="edited:run")
    failed = engine.run(settings)
    assert failed.tree
    assert "(part.py, line 1)" in failed.error
    assert failed.error in failed.notes
    assert "TEXT = 1 / 0" in failed.outside.run.traceback
    assert failed.error in explain(give_account(engine, failed), None).answers[1].sentence
    for text in ("one", "two"):
        (folder / "part.py").write_text(f"TEXT = '{text}'")
        assert engine.run(settings).body != text
        again = settings.run_again()
        assert again != settings
        assert engine.run(again).body == engine.run(settings).body == text


@pytest.mark.parametrize("table", ["", '[sites."canal.example"]\n'])
@pytest.mark.parametrize("method", ["mine:run", " mine.py:run", "predictions in out.jsonl"])
def test_a_settings_file_cannot_choose_a_users_method(tmp_path, table, method):
    (tmp_path / "settings.toml").write_text(f'{table}Method = "{method}"')
    with pytest.raises(SettingsError, match="a settings file cannot choose"):
        Settings.load(tmp_path / "settings.toml")


def test_saved_settings_leave_a_users_method_out(tmp_path):
    sites = {"a.example": {"method": "mine:run", "vips.pdoc": 3}, "b.example": {"method": "trafilatura"}}
    settings = Settings({"vips.pdoc": 8}, method="mine:run", sites=sites)
    settings.save(tmp_path / "settings.toml")
    expected = Settings({"vips.pdoc": 8}, sites=sites | {"a.example": {"vips.pdoc": 3}})
    assert Settings.load(tmp_path / "settings.toml") == expected
    assert "mine:run" in settings.note_on_saving
    assert not expected.note_on_saving


def test_a_library_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "readability.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    assert extract(parse(ARTICLE), settings=Settings(method="readability").run_again()).body
    stop_extractors()


OUTPUT = """The gates open *twice* a day, at dawn.
- Buy our calendar of old canals.
Only three are left in stock.
It makes a fine present.

Written by a machine"""


def test_text_that_the_page_does_not_show_is_listed_and_stays_in_the_body():
    result = giving(OUTPUT)
    assert result.body == OUTPUT
    assert result.outside.unlocated == ["Only three are left in stock.", "Written by a machine"]
    located = result.page.flow.text(result.findings["body"].nodes)
    assert located == "The gates open twice a day, at dawn.\nBuy our calendar of old canals.\nIt makes a fine present."


def test_markdown_has_the_pages_markup_only_where_that_carries_the_text():
    assert giving("The gates open twice a day, at dawn.").markdown == "The gates open **twice** a day, at dawn.\n"
    assert giving("The gates open twice\n<Made> up").markdown == "The gates open twice\n\n\\<Made> up\n"


@pytest.mark.parametrize(
    ("rule", "body"),
    [
        (("drop", "#absent"), OUTPUT),
        (("drop", "#offer"), "The gates open *twice* a day, at dawn."),
        (("drop", "b"), OUTPUT.replace("*twice* ", "")),
        (("drop", "#first"), OUTPUT.partition("\n")[2]),
        (("keep", "h1"), f"Locks\n{OUTPUT}"),
        (("keep", "#last"), f"{OUTPUT}\nThe keeper writes every barge down."),
        (("only", "#first"), "The gates open twice a day, at dawn."),
    ],
)
def test_rules_change_only_what_they_match(rule, body):
    assert giving(OUTPUT, rule).body == body


@given(st.lists(st.sampled_from([*STORY.split(), "\n", "。", "桥", "—"]), max_size=40).map(" ".join))
def test_the_stretches_are_the_whole_text(text):
    location = locate(Page(doing("")), text)
    assert "".join(text[start:stop] for _, start, stop in location.stretches).strip() == text.strip()
    assert {one.node for one in location.stretches} <= {*location.nodes, -1}


def test_why_names_the_extractor_and_tries_its_switches(article):
    engine = Engine(article)
    result = engine.run(Settings(method="resiliparse"))
    account, left_out = give_account(engine, result), article.tags.index("nav")
    node = next(one for one in engine.page.flow.texts if one > left_out)
    answer = explain(account, node).answers[0]
    assert not answer.chosen
    assert answer.decider == "Decided by the outside extractor resiliparse."
    assert str(find_fixes(engine, result, answer, node)[0]) == "Switch off “Only the main content”"


def test_any_two_methods_are_compared(article):
    comparison = compare(Engine(article), Settings(method="trafilatura"), "mine:only_html", time_of=None)
    gained, lost = comparison.change.amounts
    assert gained > 1000
    assert lost == 0
    assert comparison.seconds["trafilatura"] > 0
