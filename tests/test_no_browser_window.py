"""The window while the engine reads pages with no browser."""

import json
import shlex

import numpy as np
import pytest
from conftest import ARTICLE, PAGES, PATIENCE
from driving import body, choose, click_link, click_text, menu_action, press, score_of
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from test_annotating import go_on, saved, scored
from test_no_browser import OLD_MODEL
from test_review import listed, settle, story

from blocklens.core import Settings, extract, parse
from blocklens.core.inputs.listing import Input
from blocklens.core.page.page import Page
from blocklens.gui.layers import visible_layers
from blocklens.gui.models.projection import Projection
from blocklens.gui.shell.arrangements import Panel

UNSEEN = "The keeper also writes down the weather each hour, and the barges that had to wait for the lock to fill."
# Only a layout can tell that this paragraph is out of sight.
ENDING = f"<p class=later>{UNSEEN}</p><style>.later {{ transform: translateX(-5000px) }}</style>"


@pytest.fixture
def page(write_page):
    line = story("a.example", 1, ENDING)
    return write_page(line["html"], f"<link rel=canonical href={line['url']}>")


@pytest.fixture
def window(make_window, page):
    window = make_window(page, "auto")
    choose(window, "Read with no browser")
    return window


def copied_command(window):
    choose(window, "Copy command line")
    return shlex.split(QGuiApplication.clipboard().text())[1:]


@pytest.mark.parametrize("inline", [True, False])
def test_the_switch_gives_the_result_of_the_parser_and_tells_what_changed(make_window, page, qtbot, inline):
    window = make_window(page, "auto", inline)
    tab, rendered = window.loader.tab, window.inspection.scene.result.record()
    for record, change in ((extract(parse(page)).record(), (len(UNSEEN) + 1, 0)), (rendered, (0, len(UNSEEN) + 1))):
        press(qtbot, window.tool_bar.no_browser)
        qtbot.waitUntil(lambda: window.inspection.explanation is not None, timeout=PATIENCE)
        scene = window.inspection.scene
        assert (scene.result.record(), scene.change.amounts) == (record, change)
        assert ("no browser" in window.status.figures.text()) == window.tool_bar.no_browser.isChecked()
    assert window.loader.tab is tab
    assert tab.loading == window.loader.loading


def test_hidden_text_is_explained_and_dropped_by_a_rule_that_the_command_repeats(
    window, qtbot, call, tmp_path, monkeypatch
):
    assert UNSEEN in body(window)
    assert "hidden text" in window.layer_bar.legend.text()
    click_text(qtbot, window, "lets 2 barges")
    click_link(qtbot, window.why, "More")
    why = window.why.toPlainText()
    assert "Body:" in why
    assert "Lock 1 of" in why
    assert "VB" not in why + window.status.breadcrumb.text()
    click_text(qtbot, window, UNSEEN)
    assert "a browser does not show this text" in window.why.toPlainText()
    click_link(qtbot, window.why, "Drop it on a.example")
    assert ".later" in window.picker_bar.field.text()
    qtbot.keyClick(window.picker_bar.field, Qt.Key.Key_Return)
    window.inspection.set("auto.min_score", 0.35)
    assert UNSEEN not in body(window)
    monkeypatch.chdir(tmp_path)
    window.inspection.all_settings.save("settings.toml")
    for command in (copied_command(window), ["extract", window.loader.source, "--settings", "settings.toml"]):
        status, out, error = call(*command)
        assert (status, json.loads(out), error) == (0, window.inspection.scene.result.record(), "")


def test_the_copied_command_has_the_address_and_the_encoding_that_were_given(window, write_page, qtbot, call):
    page = Input(str(write_page("<h1>Écluse</h1>")), url="https://b.example/a")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open_page(page, "latin-1")
    record = window.inspection.scene.result.record()
    assert record["url"] == page.url
    assert "Ã" in record["title"]
    assert json.loads(call(*copied_command(window))[1]) == record


def test_what_needs_a_layout_is_off_and_says_why(make_window, qtbot):
    window = make_window(ARTICLE, "regions")
    inspection = window.inspection
    inspection.set_rival("sampling")
    choose(window, "Read with no browser")
    assert (inspection.settings.method, inspection.rival) == ("auto", "expansion")
    assert window.status.currentMessage() == "regions needs a browser, so auto takes its place."
    for name in ("regions", "Blocks layer", "Grid layer", "Label blocks"):
        assert not menu_action(window, f"{name} (needs a browser)").isEnabled()
    item = window.tool_bar.method.model().index(1, 0)
    assert not item.flags() & Qt.ItemFlag.ItemIsEnabled
    assert "browser" in item.data(Qt.ItemDataRole.AccessibleDescriptionRole)
    for control in (window.layer_bar.switches["blocks"], window.settings.rows["vips.pdoc"]):
        assert not control.isEnabled()
        assert "browser" in control.toolTip()
    assert {"result", "scores"} <= {one.name for one in visible_layers(inspection.scene, inspection.layers)}
    assert not any(one.needs_layout for one in visible_layers(inspection.scene, inspection.layers))
    window.docks.bring_up(Panel.BLOCKS)
    assert window.blocks.tree.why_empty.isVisible()
    assert not window.blocks.tree.rows
    choose(window, "Undo")
    assert (inspection.scene.result.method, inspection.rival) == ("regions", "sampling")
    assert item.flags() & Qt.ItemFlag.ItemIsEnabled
    assert window.blocks.tree.rows
    assert not window.blocks.tree.why_empty.isVisible()
    assert menu_action(window, "regions").isEnabled()


def test_a_model_of_format_1_keeps_the_browser_on(make_window, qtbot):
    window = make_window(ARTICLE, "auto")
    window.inspection.replace(Settings(model=OLD_MODEL))
    press(qtbot, window.tool_bar.no_browser)
    window.settings.rows["page.render"].label.click()
    assert "only rendered pages" in window.banner.label.text()
    assert window.inspection.scene.is_rendered
    assert window.settings.rows["page.render"].label.isChecked()
    assert not window.tool_bar.no_browser.isChecked()


def test_a_live_page_is_read_with_the_browser_and_the_banner_says_so(window, server, qtbot):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(server.page("/a", ARTICLE.read_text("utf-8")))
    assert "Twice a day" in body(window)
    assert "found with a browser" in window.banner.label.text()
    assert "--no-render" not in copied_command(window)


def test_labels_made_with_no_browser_hold_with_one_and_score_as_the_command_does(
    open_folder, workspace, qtbot, call, page
):
    (workspace.folder / "pages" / "article.html").write_bytes(page.read_bytes())
    window = open_folder(workspace.folder)
    choose(window, "Label blocks")
    choose(window, "Read with no browser")
    assert window.annotator.mode == "content"
    assert UNSEEN in window.annotator.labels.text("body")
    assert not window.labels.modes.isTabEnabled(1)
    for words in (UNSEEN, "lets 3 barges"):
        click_text(qtbot, window, words)
    go_on(qtbot, window, "\n")
    truth = saved(window).truth.body
    assert "lets 2 barges" in truth
    assert UNSEEN not in truth
    assert "lets 3 barges" not in truth
    scored(qtbot, window)
    window.workspace_commands.copy_command_line()
    out = call(*shlex.split(QGuiApplication.clipboard().text())[1:], "--json")[1]
    with_none = score_of(window, "article")
    assert json.loads(out)["body"] == round(with_none, 3)
    choose(window, "Read with no browser")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.session.show("article")
    scored(qtbot, window)
    assert not window.inspection.scene.labelling.placed.lost
    assert score_of(window, "article") > with_none


def test_a_crawl_shows_the_pages_that_the_switch_alters(make_window, qtbot, call, tmp_path):
    lines = [story("a.example", 1, ENDING), story("b.example", 2)]
    (crawl := tmp_path / "crawl.jsonl").write_text("\n".join(map(json.dumps, lines)))
    window = make_window(crawl)
    choose(window, "Read with no browser")
    settle(qtbot, window)
    assert "alters 1 page" in window.pages.effect.text()
    assert UNSEEN[:20] in listed(window)[-1]
    assert window.inspection.scene.change.amounts == (len(UNSEEN) + 1, 0)
    press(qtbot, window.pages.keep)
    settle(qtbot, window)
    records = map(json.loads, call("extract", crawl, "--no-render", "--method", "auto")[1].splitlines())
    shown = {row.page.source: row.summary.body for group in window.review.overview.groups for row in group.rows}
    assert {record["source"]: record["body"] for record in records} == shown


@pytest.mark.parametrize("name", ["shadow-dom", "same-origin-frame", "hidden-text", "broken-markup", "empty-shell"])
def test_each_parsed_text_lies_on_the_same_words_or_has_a_marker(captured, name):
    parsed, rendered = Page(parse(PAGES / name / "page.html")), captured(PAGES / name / "page.html")
    projection = Projection(parsed, rendered)
    boxes, shown_words = projection.boxes(rendered.boxes), {text.strip() for text in rendered.texts}
    for node in parsed.flow.texts:
        words = parsed.snapshot.texts[node].strip()
        if node in projection.hidden:
            assert words not in shown_words
            assert np.prod(boxes[node, 2:] - boxes[node, :2]) > 0
        else:
            assert boxes[node].tolist() in rendered.boxes[[text.strip() == words for text in rendered.texts]].tolist()
    assert (projection.tree.layout.positions[parsed.flow.texts] >= 0).all()


def test_a_very_long_text_that_the_browser_cuts_up_is_neither_hidden_nor_changed(make_window, write_page):
    log = "".join(f"line {number} of the log has some words\n" for number in range(4500))
    window = make_window(write_page(f"<h1>Log</h1><p>{'Please look at this log. ' * 9}<pre>{log}</pre>"), "auto")
    for render in (False, True):
        window.inspection.set("page.render", render)
        scene = window.inspection.scene
        assert "line 4499 of" in scene.result.body
        assert not scene.geometry.markers
        assert scene.change.amounts == (0, 0)
