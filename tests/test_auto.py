import gzip
import json

import pytest
from conftest import finding_of
from driving import click_link, click_text, node_with
from hypothesis import given
from hypothesis import strategies as st
from stories import BEFORE, story

from blocklens import resources
from blocklens.core import Settings, SettingsError, extract, parse
from blocklens.core.explain.account import give_account
from blocklens.core.explain.why import explain
from blocklens.core.methods.auto.predictor import Predictor
from blocklens.core.pipeline.engine import Engine


def test_auto_is_the_default_and_its_model_is_small_plain_data(article):
    assert extract(article).method == "auto"
    assert resources.MODEL.stat().st_size < 5_000_000
    assert json.loads(gzip.decompress(resources.MODEL.read_bytes()))["version"] == 4


def test_no_setting_reruns_the_model(article, monkeypatch):
    engine = Engine(article)
    engine.run(Settings())
    monkeypatch.setattr(Predictor, "log_odds", None)
    changes = {"auto.min_score": 0.02, "vips.gap": 3, "title.rounds": 3, "trim.captions": False}
    bodies = {engine.run(Settings({name: value})).body for name, value in changes.items()}
    assert len(bodies) > 1


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_higher_score_never_takes_more(article, one, other):
    engine = Engine(article)
    loose, strict = (
        engine.run(Settings({"auto.min_score": value})).findings["body"].nodes for value in sorted((one, other))
    )
    assert {node for node in strict if engine.page.flow.pieces[node]} <= set(loose)


def test_confidence_is_low_where_there_is_no_content(article, measure):
    menus = measure("".join(f"<ul>{f'<li><a href=/{i}>Section {i}</a>' * 5}</ul>" for i in range(4)))
    assert extract(menus).confidence < 0.7 < 0.85 < extract(article).confidence
    assert extract(article, "regions").confidence is None


def test_every_paragraph_has_reasons_in_words(article):
    engine = Engine(article)
    result = engine.run(Settings())
    body = finding_of(result, "body")
    sentences = [body.step_about(one.nodes[0]).sentence for one in engine.page.paragraphs]
    assert sum(1 <= one.count("\n") <= 3 for one in sentences) > len(sentences) / 2
    assert not any("_" in one or "nan" in one for one in sentences)
    answer = explain(give_account(engine, result), node_with(article, "Ferry returns")).answers[0]
    assert str(answer).startswith("Not body: it scores")
    assert "\nIt" in answer.sentence


def test_the_window_explains_a_score_and_turns_it(make_window, qtbot):
    window = make_window(method="auto")
    assert "% sure" in window.result.size_line.text()
    assert "Science desk" in window.result.fields["author"].text()
    click_text(qtbot, window, "Correction: an earlier")
    was_body = "Correction: an earlier" in window.inspection.scene.result.body
    assert "that this page needs" in window.why.toPlainText()
    click_link(qtbot, window.why, "Set “Score needed”")
    assert ("Correction: an earlier" in window.inspection.scene.result.body) != was_body


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no model at"), (b"\x80\x04pickle", "not a readable"), (gzip.compress(b'{"version": 5}'), "newer")],
)
def test_a_wrong_model_is_refused(article, tmp_path, content, message):
    if content:
        (tmp_path / "a.model").write_bytes(content)
    with pytest.raises(SettingsError, match=message):
        extract(article, settings=Settings(model=tmp_path / "a.model"))


@pytest.mark.parametrize("item", ["<li class=entry>{}</li>", "<li><div><div class=entry>{}</div></div></li>"])
@pytest.mark.parametrize(("kind", "is_listing"), [("NewsArticle", False), ("CollectionPage", True)])
def test_teasers_are_left_out_below_an_article_and_kept_on_a_listing(measure, kind, is_listing, item):
    notice = (
        "The path along the weir is closed until Friday while a fallen willow is cut up and taken away. "
        "Walkers are asked to cross at the mill instead, which adds about ten minutes."
    )
    teasers = "".join(
        item.format(
            f"<h4><a href=/news/{i}>The {trade} on Bridge Street has a new owner</a></h4>"
            f"<p>The {trade} opened again on Monday, after a couple from the coast took over the lease and promised to "
            f"keep the hours that its regulars had been asking about since the spring.</p>"
        )
        for i, trade in enumerate(("bakery", "chandlery", "forge", "dairy", "laundry"))
    )
    html = f'<title>Weir path closed</title><script type=application/ld+json>{{"@type": "{kind}"}}</script>'
    html += f"<h1>Weir path closed</h1><div><p>{notice}</p></div><ul>{teasers}</ul>"
    for snapshot in (measure(html), parse("page.html", html=html)):
        body = extract(snapshot, "auto").body
        assert body.startswith(notice)
        assert ("chandlery opened" in body) == is_listing


@pytest.mark.parametrize(
    ("html", "junk"),
    [
        ("<div class=promo><p>Join our readers, who get a story each morning.</p><input></div>", "Join our"),
        (f"<p><a href=#share>Share this update</a></p><p>{BEFORE}</p>" * 3, "Share this"),
    ],
)
def test_sign_up_boxes_and_rows_of_buttons_are_cut_whatever_they_score(html, junk):
    page, lenient = parse("page.html", html=story(html)), {"auto.min_score": 0.01}
    assert junk in extract(page, "auto", lenient | {"mend.controls": False}).body
    assert junk not in extract(page, "auto", lenient).body
