"""Reviewing a crawl with no labels, and mending a site by pointing at it."""

import json

import pytest
from conftest import PATIENCE
from driving import body, choose, click_text, menu_action, press, spot
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox
from stories import crawl_of

from blocklens.core.review.summary import Summary, difference, disagreement
from blocklens.core.review.suspects import suspect
from blocklens.core.rules.counts import RuleCounts
from blocklens.core.sets.overview import View

PLEA = "If you enjoyed this story, please consider sending the harbour office a small donation today."


def story(site, number, ending=""):
    sentence = f"Lock {number} of {site} lets {{}} barges through each hour, and the keeper writes them down. "
    paragraphs = "".join(f"<p>{sentence.format(i) * 3}</p>" for i in range(4))
    html = f"<title>Lock {number}</title><article><h1>Lock {number}</h1><div class=story>{paragraphs}{ending}</div>"
    return {"url": f"https://{site}/locks/{number}", "html": html}


@pytest.fixture
def crawl(tmp_path):
    lines = [story("fine.example", number) for number in range(2)]
    lines += [story("begs.example", number, f"<p class='plea x9f3k2a'>{PLEA}</p>") for number in range(3)]
    (path := tmp_path / "crawl.jsonl").write_text("\n".join([*map(json.dumps, lines), "{broken"]))
    return path


def settle(qtbot, window):
    review = window.review
    qtbot.waitUntil(lambda: review.is_open and not (review.is_busy or window.loader.busy), timeout=4 * PATIENCE)


def listed(window):
    model = window.pages.model
    return [model.data(model.index(number)) for number in range(model.rowCount())]


def click_row(qtbot, window, words):
    view, number = window.pages.list, next(number for number, text in enumerate(listed(window)) if words in text)
    qtbot.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(view.model().index(number)).center()
    )
    settle(qtbot, window)


def test_from_a_crawl_to_mended_output(make_window, crawl, qtbot, call, tmp_path, monkeypatch):
    window = make_window(crawl)
    settle(qtbot, window)
    assert [group.site for group in window.review.overview.groups] == ["", "begs.example", "fine.example"]
    assert "Line 6" in listed(window)[0]
    assert "3 of 3 Repeated on 3 pages: “If you enjoyed" in listed(window)[1]

    click_row(qtbot, window, "begs.example")
    overlay, place = window.page_view.overlay, spot(window, "If you enjoyed")
    QCoreApplication.sendEvent(overlay, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    assert window.menus.rules.isVisible()
    window.menus.rules.hide()
    choose(window, "Drop this")
    bar = window.picker_bar
    assert ".plea" in bar.field.text()
    assert "x9f" not in bar.field.text()
    assert len(window.inspection.scene.matches) == 1
    assert bar.outcome.text().endswith(f"on 2 of 2 other pages tried. This page: −{len(PLEA) + 1} characters.")
    qtbot.keyClick(bar.field, Qt.Key.Key_Return)
    settle(qtbot, window)
    assert window.review.view == View.CHANGES
    assert "alters 3 pages" in window.pages.effect.text()
    assert len(listed(window)) == 4
    assert all(PLEA in text for text in listed(window))

    press(qtbot, window.pages.discard)
    assert PLEA in body(window)
    choose(window, "Undo")
    press(qtbot, window.pages.keep)
    settle(qtbot, window)
    assert window.pages.summary.text() == "1 of 6 pages suspect"
    assert window.inspection.scene.change is None

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mended.toml"), ""))
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Save)
    assert window.may_leave()
    call("extract", crawl, "--settings", tmp_path / "mended.toml", "-o", tmp_path / "out.jsonl")
    records = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    shown = {row.page.source: row.summary.body for group in window.review.overview.groups for row in group.rows}
    assert {record["source"]: record["body"] for record in records} == shown
    assert PLEA not in "".join(shown.values())

    window.inspection.set_rival("sampling")
    window.inspection.set("trim.title", False)
    window.review.set_view(View.DISPUTES)
    settle(qtbot, window)
    assert window.review.overview.unread == 0
    assert window.pages.rival.isVisible()
    window.loader.open(str(tmp_path / "out.jsonl"))
    window.review.pause()
    press(qtbot, window.pages.pause)
    settle(qtbot, window)
    assert list(window.review.pages.crawl) == list(map(f"{crawl}#{{}}".format, range(1, 7)))


def test_the_picker_widens_takes_a_typed_selector_and_names_a_bad_one(make_window, write_page, qtbot):
    page = story("a.example", 1, f"<p class=plea>{PLEA}</p>")
    window = make_window(write_page(page["html"], f"<link rel=canonical href={page['url']}>"))
    bar, inspection = window.picker_bar, window.inspection
    click_text(qtbot, window, "Lock 1 of")
    choose(window, "The body is only this")
    assert ".story" in bar.field.text()
    press(qtbot, bar.wider)
    assert "article" in bar.field.text()
    bar.field.selectAll()
    qtbot.keyClicks(bar.field, "p:not(.plea")
    assert "not a valid CSS selector" in bar.outcome.text()
    assert not bar.add.isEnabled()
    qtbot.keyClicks(bar.field, ")")
    qtbot.keyClick(bar.scope, Qt.Key.Key_Down)
    assert len(inspection.scene.matches) == 4
    assert PLEA in body(window)
    press(qtbot, bar.add)
    assert list(map(str, inspection.all_settings.rules)) == ["only “p:not(.plea)” for a.example/locks/"]
    click_text(qtbot, window, "If you enjoyed")
    assert PLEA not in body(window)
    assert "p:not(.plea)" in window.why.toPlainText()
    choose(window, "This is the author")
    assert "it gives “If you enjoyed" in bar.outcome.text()
    qtbot.keyClick(bar.field, Qt.Key.Key_Escape)
    assert bar.isHidden()
    assert not inspection.scene.matches
    assert len(inspection.all_settings.rules) == 1


def test_the_picker_lists_what_goes_on_every_page_and_warns(make_window, tmp_path, qtbot):
    window = make_window(crawl_of(tmp_path / "crawl.jsonl", [story("a.example", at) for at in range(8)]), "auto")
    window.inspection.set("page.render", False)
    settle(qtbot, window)
    click_text(qtbot, window, "Lock 0 of")
    choose(window, "Drop this")
    bar = window.picker_bar
    window.picker.type_in(".story p:nth-child(odd)")
    assert "on 7 of 7 other pages" in bar.outcome.text()
    assert [bar.taken.topLevelItem(page).childCount() for page in range(8)] == [2] * 8
    assert bar.warning.text().startswith("On this page and 7 other pages, this removes 50%")
    window.picker.type_in(".absent")
    assert bar.warning.isHidden()


def test_pointing_at_the_opening_post_means_every_post(make_window, write_page, qtbot):
    message = (
        "<div class=message>Lock {0} lets six barges through each hour, and its keeper writes them all down.</div>"
    )
    replies = "".join(f"<li class=reply>{message.format(number)}" for number in range(1, 5))
    head = "<link rel=canonical href=https://a.example/>"
    window = make_window(write_page(f"<div class=opening>{message.format(0)}</div><ul>{replies}</ul>", head), "auto")
    click_text(qtbot, window, "Lock 0")
    choose(window, "The body is only this")
    counts = [len(window.inspection.scene.matches)]
    for _ in window.picker.trial.proposals:
        press(qtbot, window.picker_bar.more)
        counts.append(len(window.inspection.scene.matches))
    assert counts[0] == counts[-1] == 5
    assert 1 in counts


def test_a_page_with_no_address_says_why_it_can_have_no_rule(make_window, write_page, qtbot):
    window = make_window(write_page("<p>Some text."))
    click_text(qtbot, window, "Some text")
    assert not menu_action(window, "Drop this").isEnabled()
    assert "--url" in window.picker.obstacle


def test_each_kind_of_suspect():
    def page(number, length=1000, **rest):
        return Summary(
            **{"fields": {"title": str(number)}, "body": f"{number} " * length, "container": "div.post"} | rest
        )

    pages = [page(number) for number in range(5)]
    pages += [page(5, 20), page(6, container="body"), page(7, confidence=0.4), page(8, 0), Summary(error="Damaged.")]
    pages += [page(number, body="Please accept our cookies. " * 70) for number in (10, 11)]
    reasons = [found[0].reason.partition(":")[0] if found else "" for found in suspect(pages, RuleCounts())]
    assert reasons[:5] == [""] * 5
    assert reasons[5:] == [*["Unlike its site"] * 2, "Low confidence", "Empty", "Failed", "Repeated", "Repeated"]
    assert sum(map(bool, suspect(pages, RuleCounts(), is_one_site=False))) == 3


def test_a_change_counts_every_line_and_two_extractors_only_their_words():
    first = Summary(
        fields={"title": "A"}, body="The gates open at six,\nand close at nine each day.\nShare this page with friends"
    )
    second = Summary(fields={"title": "B"}, body="The gates open at six, and close at nine each day.")
    assert difference(first, second).gained == ["Title: B", second.body]
    assert (disagreement(first, second).gained, disagreement(first, second).lost) == ([], [first.body.split("\n")[2]])
