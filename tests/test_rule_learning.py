import json
import threading

import pytest
from conftest import FORUM

from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.base.progress import Cancelled, Progress
from blocklens.core.evaluation.rule_learning import learn_rules, rules_for_site
from blocklens.core.pipeline.engine import Engine
from blocklens.core.workspace.corpus import labels_of
from blocklens.core.workspace.entry import Entry

EXPANSION = Settings(method="expansion")
SIGNATURE = "Narrowboat Heron, moored below the third lock since the dry summer, and for sale to a good home."


def thread(number, posts=4):
    texts = [
        f"Reply {i} to {number}: " + "the pound was low again, so we waited for water. " * (1 + i % 3)
        for i in range(posts)
    ]
    post = '<div id="p{0}" class=post><div class="css-9x{0}k said">{1}</div><div class=sig>{2}</div></div>'
    html = "".join(post.format(number * 100 + i, text, SIGNATURE) for i, text in enumerate(texts))
    return f"<title>Thread</title><h1>Thread</h1><main>{html}</main>", "\n".join(text.strip() for text in texts)


def article(number, inside="", around=""):
    texts = [
        f"Barge {number} passed lock {i} at dawn, and the keeper wrote it down in the book. " * 3 for i in range(4)
    ]
    html = f"<p>{texts[0]}</p><p>{texts[1]}</p>{inside}<p>{texts[2]}</p><p>{texts[3]}</p>"
    return f"<title>Canal</title><h1>Canal</h1><article>{html}</article>{around}", "\n".join(texts)


def labelled(html, path="/page", **record):
    entry = Entry("page", None, labels_of(record))
    return entry, Engine(parse(f"https://canal.example{path}", html=html))


def learnt_from(*pages, settings=EXPANSION):
    rules = rules_for_site([labelled(html, body=body) for html, body in pages], settings)
    return [(rule.kind, rule.selector) for rule in rules]


def test_one_thread_gives_a_rule_for_all_posts():
    assert learnt_from(thread(1)) == [("only", "div.said")]


def test_no_rule_is_learnt_where_the_method_is_right_or_a_rule_is_there():
    assert learnt_from(article(1), article(2)) == []
    assert learnt_from(thread(1), settings=EXPANSION.with_rule(Rule("canal.example", "only", ".said"))) == []


def test_no_rule_is_learnt_from_a_label_that_is_not_on_the_page():
    assert learnt_from((thread(1)[0], article(1)[1])) == []
    assert learnt_from(("<p>", article(1)[1])) == []


def test_a_nameless_line_is_dropped_by_its_words_only_where_they_recur():
    pages = [article(number, f"<p>Read next: {SIGNATURE} Part {number}.</p>") for number in range(3)]
    assert learnt_from(*pages) == [("drop", '//p[starts-with(normalize-space(), "Read next:")]')]
    assert learnt_from(pages[0]) == []


def test_each_of_a_sites_templates_is_mended():
    plug = f"<p class=plug>{SIGNATURE}</p>"
    rules = learnt_from(thread(1), article(1, plug))
    settings = EXPANSION.with_rules(Rule("canal.example", *rule) for rule in rules)
    for html, body in (thread(2, 7), article(2, plug)):
        assert extract(parse("https://canal.example/", html=html), settings=settings).body.split() == body.split()


@pytest.mark.parametrize(
    ("paths", "scope"),
    [
        (["/shop/a", "/shop/b/c"], "/shop/"),
        (["/en-GB/shop/a"], "/en-GB/shop/"),
        (["/shop/a", "/news/b"], ""),
        (["/2025/05/a"], ""),
        (["/a"], ""),
    ],
)
def test_a_rule_holds_only_in_the_folder_that_all_its_pages_are_in(paths, scope):
    html, body = article(1, f"<p class=plug>{SIGNATURE}</p>")
    rules = rules_for_site([labelled(html, path, body=body) for path in paths], EXPANSION)
    assert [rule.path for rule in rules] == [scope]


def test_a_rule_from_a_thread_holds_on_every_board():
    html = FORUM.read_text("utf-8")
    posts = extract(parse(FORUM), "expansion").posts
    page = labelled(html, "/baking/a", body="\n".join(post["text"] for post in posts))
    assert {rule.path for rule in rules_for_site([page], EXPANSION)} == {""}


def test_the_other_fields_are_learnt():
    around = """<meta property=article:published_time content=2024-01-01>
    <footer><b class=name>A dry June</b> <i class=who>Ann Reed</i> <i class=day>2 May 2025</i>
    <ul class=topics><li><a href=/1>locks</a><li><a href=/2>water</a></ul></footer>"""
    html, _ = article(1, around=around)
    page = labelled(html, title="A dry June", keywords=["locks", "water"], author="Ann Reed", date="2025-05-02")
    rules = {rule.kind: rule.selector for rule in rules_for_site([page], EXPANSION)}
    assert rules == {"title": "b.name", "keywords": "ul.topics", "author": "i.who", "date": "i.day"}


@pytest.mark.starts_browser
def test_the_command_learns_by_a_lines_url_and_always_writes_settings(call, tmp_path):
    (tmp_path / "pages").mkdir()
    lines = []
    for name, url, (html, body) in [("a", "https://www.canal.example/t/1", thread(1)), ("b", None, article(1))]:
        (tmp_path / "pages" / f"{name}.html").write_text(html)
        lines.append(json.dumps({"id": name, "url": url, "body": body}))
    (tmp_path / "truth.jsonl").write_text("\n".join(lines))
    first, second = tmp_path / "first.toml", tmp_path / "second.toml"
    status, out, _ = call("rules", tmp_path, "--method", "expansion", "-o", first)
    assert status == 0
    assert "to 1.000" in out
    assert "1 page with no address" in out
    assert Settings.load(first) == EXPANSION.with_rule(Rule("canal.example", "only", "div.said", "/t/"))
    status, out, _ = call("rules", tmp_path, "--settings", first, "-o", second)
    assert status == 0
    assert "No rule helps" in out
    assert Settings.load(second) == Settings.load(first)
    by_hand = "# Mine\nvips.pdoc = 8\n[sites.'lock.example'.rules]\ndrop = ['.share']\n"
    second.write_text(by_hand)
    call("rules", tmp_path, "--method", "expansion", "-o", second)
    assert Settings.load(second).rules == (*Settings.load(first).rules, Rule("lock.example", "drop", ".share"))
    assert set(by_hand.splitlines()) <= set(second.read_text().splitlines())


def test_pages_with_no_address_are_named_as_the_cause_of_no_rule(call, tmp_path):
    html, body = article(1)
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "a.html").write_text(html)
    (tmp_path / "truth.jsonl").write_text(json.dumps({"id": "a", "body": body}))
    out = call("rules", tmp_path, "--no-render", "--method", "expansion", "-o", tmp_path / "m.toml")[1]
    assert out.splitlines()[0].endswith("has an address.")


def test_learning_can_be_cancelled():
    class Scorer:
        def scores(self, entries, settings, progress):
            progress(0, len(entries))

    stop = threading.Event()
    stop.set()
    with pytest.raises(Cancelled):
        learn_rules(Scorer(), [], EXPANSION, Progress(stop=stop))
