import json
import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.explain.account import Kind, give_account
from blocklens.core.explain.fixes import find_fixes
from blocklens.core.explain.why import explain
from blocklens.core.pipeline.command_line import command_line
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.sites import edited
from blocklens.core.rules.rule import Rule, rule_kinds

SITE, ADDRESS = "canal.example", "https://www.canal.example/News/lock?page=2"
STORY = [f"Barge {n} comes at six, and the keeper has the gates open before it rounds the bend. " * 3 for n in range(4)]
HTML = f"""<!DOCTYPE html><html lang=en><title>The lock</title><link rel=canonical href="{ADDRESS}">
<meta name=desk content="Canal desk"><meta name=topics2 content="locks, water">
<nav><a href=/>Home</a> <a href=/boats>Boats</a></nav>
<article><h1>The lock</h1><p class=lead>{STORY[0]}</p><p>{STORY[1]}</p><p class=plug>{STORY[2]}</p><p>{STORY[3]}</p>
<p hidden class=secret>Never shown.</p><p class=labels>Filed: <a href=/a>gates</a>, <a href=/b>ponds</a></p></article>
<footer><h2 class=real>A day at the lock</h2><span class=who>By Ann Reed</span>
<span class=when><time datetime="2025-05-02T06:00">Last Friday</time></span>
<div class=box>Opening hours <b class=hours>Six to six</b></div></footer>"""
PAGE = parse(ADDRESS, html=HTML)


def ruled(**rules):
    return Settings(method="expansion", sites={SITE: {"rules": rules}})


def result_of(**rules):
    return extract(PAGE, settings=ruled(**rules))


def node_with(engine, text):
    return next(node for node, piece in enumerate(engine.page.flow.pieces) if piece.startswith(text))


@pytest.mark.parametrize("method", ["auto", "regions", "sampling", "expansion"])
def test_rules_apply_after_every_method(method, captured, tmp_path):
    (tmp_path / "page.html").write_text(HTML)
    result = extract(captured(tmp_path / "page.html"), method, ruled(drop=[".plug"], keep=[".hours"], title=[".real"]))
    assert "Barge 1" in result.body
    assert "Barge 2" not in result.body
    assert result.body.endswith("Six to six")
    assert result.title == "A day at the lock"
    assert result.blocks["body"]


@pytest.mark.parametrize("selector", ["div.box", "//div[@class='box']", "(//div)[1]", "//div//text()"])
def test_only_gives_what_its_match_shows(selector):
    assert result_of(only=[selector]).body == "Opening hours Six to six"


def test_only_leaves_out_the_title_the_keywords_and_what_is_hidden():
    assert result_of(only=["article"], keywords=[".labels a"]).body == "\n".join(one.strip() for one in STORY)
    assert result_of(keep=["h1"]).body.startswith("The lock\n")


def test_a_declared_title_keeps_its_heading_out_of_the_body():
    assert result_of(only=["article"], title=["title"]).body.startswith("Barge 0")


def test_the_inner_of_keep_and_drop_wins():
    assert result_of(only=[".box"], drop=[".box"], keep=[".hours"]).body == "Six to six"
    assert result_of(keep=[".box"], drop=[".hours"]).body.endswith("Opening hours")
    assert "Opening" not in result_of(keep=[".box"], drop=["div.box"]).body


@pytest.mark.parametrize(
    ("field", "selector", "value"),
    [
        ("title", "h2.real", "A day at the lock"),
        ("title", "meta[name=desk]", "Canal desk"),
        ("keywords", ".labels", ["gates", "ponds"]),
        ("keywords", "//meta[@name='topics2']/@content", ["locks", "water"]),
        ("author", ".who", "Ann Reed"),
        ("author", "string(//meta[@name='desk']/@content)", "Canal desk"),
        ("date", "time", "2025-05-02"),
        ("date", ".when", "2025-05-02"),
    ],
)
def test_a_field_comes_from_its_rule(field, selector, value):
    result = result_of(**{field: [".absent", selector]})
    assert (getattr(result, field), result.origins[field]) == (value, [f"rule {selector}"])


@pytest.mark.parametrize(
    ("kind", "selector"), [*((kind, ".no") for kind in rule_kinds()), ("only", ".secret"), ("date", "h1")]
)
def test_a_rule_that_finds_nothing_leaves_the_answer_with_a_note(kind, selector):
    plain, result = extract(PAGE, "expansion"), result_of(**{kind: [selector]})
    assert replace(result, notes=[], note_codes=[], rule_matches=[]).record() == plain.record()
    assert result.note_codes == ["rule-unmatched"]
    assert len(result.notes) == 1
    assert f"{kind} “{selector}”" in result.notes[0]


@pytest.mark.parametrize(
    ("site", "path", "holds"),
    [
        ("example", "", True),
        ("WWW.Canal.Example", "/News/", True),
        (SITE, "/*/lock?page=", True),
        (SITE, "/news/", False),
        (SITE, "/News/$", False),
        ("nal.example", "", False),
        ("old.canal.example", "", False),
    ],
)
def test_a_rule_covers_subdomains_and_its_path(site, path, holds):
    result = extract(PAGE, "expansion", Settings(rules=[Rule(site, "only", ".hours", path)]))
    assert (result.body == "Six to six") == holds
    assert not result.notes


def test_the_more_particular_only_wins_and_drops_add_up():
    rules = {"only": ["article"], "drop": [".hours"], "/News": {"only": ["footer"], "drop": ["span", "h2"]}}
    assert result_of(**rules).body == "Opening hours"


@pytest.mark.parametrize(
    "selector", ["p >", "", "//p[", "count(//p)", "//p[@id and nothing(.)]", "//p[$x]", "p::after"]
)
def test_a_bad_selector_is_refused_when_the_settings_are_made(selector):
    with pytest.raises(SettingsError, match=f"In the drop rule for {SITE}"):
        ruled(drop=[selector])


def test_other_sites_rules_build_no_tree_and_a_rule_reruns_no_stage_of_the_method():
    engine = Engine(PAGE)
    plain = engine.run(Settings(method="expansion", rules=[Rule("other.example", "drop", "p")]))
    assert "dom" not in vars(engine.page)
    changed = engine.run(ruled(drop=[".plug"]))
    assert all(changed.by_stage[stage] is plain.by_stage[stage] for stage in plain.settings.chosen_method.stages)


def test_the_account_and_why_name_the_rule():
    engine = Engine(PAGE)
    account = give_account(engine, engine.run(ruled(drop=[".plug"], keep=[".hours"], author=[".who"])))
    assert {chapter.title: chapter.outcome for chapter in account.chapters if chapter.kind == Kind.RULE} == {
        "author “.who”": "gives “Ann Reed”",
        "keep “.hours”": "gains 11 characters",
        "drop “.plug”": f"loses {len(STORY[2].strip()) + 1} characters",
    }
    answer = explain(account, node_with(engine, "Barge 2")).answers[0]
    assert str(answer) == f"Not body: the rule drop “.plug” for {SITE} matches it."
    assert answer.decider.endswith("expansion takes it.")
    assert find_fixes(engine, account.result, answer, node_with(engine, "Barge 2")) == []


def test_every_change_of_the_settings_keeps_the_rules():
    settings, rule = ruled(drop=[".plug"]), Rule(SITE, "drop", ".plug")
    for changed in [
        settings.updated({"vips.pdoc": 3}),
        settings.updated_everywhere(method="auto"),
        settings.with_default("vips.pdoc"),
        settings.with_model(None),
        settings.with_site(SITE, {"vips.pdoc": 3}).for_site(f"old.{SITE}"),
        edited(settings, SITE, Settings(), for_site=True),
        pickle.loads(pickle.dumps(settings)),
    ]:
        assert changed.rules == (rule,)
    assert settings.without_rule(rule) == Settings(method="expansion") != settings
    assert not settings.sites
    assert [one.kind for one in settings.with_rule(Rule(SITE, "keep", ".plug")).rules] == ["keep"]
    assert "--settings" in command_line("extract", "page.html", settings, Settings())


RULES = st.builds(
    Rule,
    st.sampled_from([SITE, "localhost", "运河.example"]),
    st.sampled_from(rule_kinds()),
    st.sampled_from(["p", '[id^="a"]', '//p[.="it\'s"]', r".md\:flex", ".正文", "a,\nb"]),
    st.sampled_from(["", "/News/", '/a.b?c="d"']),
)


@given(rules=st.lists(RULES))
def test_rules_come_back_from_a_file(rules, tmp_path_factory):
    settings, path = Settings(sites={SITE: {"method": "regions"}}, rules=rules), tmp_path_factory.mktemp("s") / "s.toml"
    settings.save(path)
    assert Settings.load(path) == settings
    assert hash(Settings.load(path)) == hash(settings)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[sites.canal.example.rules]\ndrop = ["p"]', "needs quotes"),
        ('[sites."canal.example"]\ndrop = ["p"]', "is a rule"),
        ('[rules]\ndrop = ["p"]', "belong to a site"),
        ('[sites."canal.example/news".rules]\ndrop = ["p"]', "A path goes after"),
        ('[sites."canal.example".rules.news]\ndrop = ["p"]', "must start with"),
        ('[sites."canal.example".rules]\nremove = ["p"]', "no rule 'remove'"),
        ('[sites."canal.example".rules]\ndrop = [1]', "list of selectors"),
    ],
)
def test_a_mistyped_file_names_the_cause(text, cause, tmp_path):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(SettingsError, match=cause):
        Settings.load(tmp_path / "s.toml")


def test_the_command_line_applies_rules_and_will_not_resume_under_others(call, tmp_path):
    page, file, output = tmp_path / "page.html", tmp_path / "s.toml", tmp_path / "out.jsonl"
    page.write_text(HTML)
    file.write_text('[Sites."Canal.example".Rules]\r\nOnly = ".hours"\r\n')
    command = "extract", page, "--no-render", "--settings", file, "-o", output
    assert call(*command)[0] == 0
    assert json.loads(output.read_text())["body"] == "Six to six"
    file.write_text('[sites."canal.example".rules]\nonly = ".box"\n')
    status, _, errors = call(*command, "--resume")
    assert status == 2
    assert "rules" in errors
