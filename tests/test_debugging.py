"""Why, steps, changes, comparison, finding one's way, and taking the result away."""

import json
import shlex
import sys

import pytest
from conftest import ARTICLE, FORUM, PATIENCE
from driving import body, choose, click_link, click_text, node_with, press, scroll_to, spot
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLabel
from test_overlay import painted

from blocklens.cli.app import main
from blocklens.core import Settings
from blocklens.gui.layers.colours import TITLE

CAPTION = "The pond at high water"


def test_a_change_is_marked_and_can_be_undone(window, qtbot):
    row, inspection = window.settings.rows["trim.captions"], window.inspection
    row.label.click()
    assert row.label.font().bold()
    assert window.result.summary.text() == "Last change: +80 characters"
    assert "+ body" in [text for text, _ in painted(inspection.scene, inspection.layers)[1]]
    choose(window, "Undo")
    assert not row.label.font().bold()
    assert CAPTION not in body(window)
    assert window.result.body.document().find(CAPTION).charFormat().fontStrikeOut()
    assert "− body" in [text for text, _ in painted(inspection.scene, inspection.layers)[1]]
    window.result.body.selectAll()
    assert window.result.body.createMimeDataFromSelection().text() == body(window)
    press(qtbot, window.result.next_change)
    assert inspection.scene.selection.node == node_with(inspection.scene.result.page.snapshot, CAPTION)
    choose(window, "Redo")
    assert CAPTION in body(window)


def test_a_drag_is_one_step_to_undo(window):
    slider = window.settings.rows["regions.min_density"].slider
    slider.setSliderDown(True)
    for value in (50, 120, 200):
        slider.setValue(value)
    slider.setSliderDown(False)
    assert window.inspection.scene.change.before.settings.changed() == {}
    choose(window, "Undo")
    assert slider.value() == 30
    assert not window.menus.undo.isEnabled()


def test_compare_shows_where_two_methods_disagree(make_window, qtbot):
    window = make_window(FORUM)
    panel, inspection = window.compare, window.inspection
    inspection.set_rival("auto")
    choose(window, "Compare methods")
    assert panel.own.text().startswith("Only regions")
    assert panel.other.text().startswith("Only auto")
    change = inspection.scene.comparison.change
    press(qtbot, panel.next_dispute)
    assert inspection.scene.selection.node in [*change.gained["body"], *change.lost["body"]]
    assert any(text.startswith("only ") for text, _ in painted(inspection.scene, {"disputes"})[1])
    press(qtbot, panel.swap)
    assert body(window) == change.before.body
    assert panel.rival.currentText() == "regions"
    choose(window, "Compare methods")
    assert inspection.scene.comparison is None


def test_a_users_extractor_fails_in_sight_and_runs_again_once_it_is_mended(window, tmp_path, monkeypatch):
    code = tmp_path / "mine.py"
    code.write_text("def run(html, url):\n    raise ValueError('no luck')\n")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: (f"{code}:run", True))
    choose(window, "Your own function")
    assert "no luck" in window.banner.label.text()
    assert "mine.py" in window.banner.label.toolTip()
    text = "Twice a day the sea walks up the creek\nNothing like this sentence is shown anywhere at all."
    code.write_text(f"def run(html, url):\n    return {text!r}\n")
    choose(window, "Run it again")
    assert body(window) == text
    assert window.banner.isHidden()
    assert "not found on the page" in window.result.remark.text()
    assert window.result.body.document().find("Nothing like this").charFormat().fontItalic()


def test_search_keys_and_breadcrumb(window, qtbot):
    def selected():
        return window.inspection.scene.selection.block

    qtbot.keyClicks(window.search.field, "ON THE DELAY")
    assert "delay" in selected().text
    assert window.search.count.text() == "1/1"
    window.search.field.clear()
    qtbot.keyClicks(window.search.field, "creek")
    qtbot.keyClick(window.search.field, Qt.Key.Key_Return)
    assert window.search.count.text() == "2/4"
    window.search.field.clear()
    qtbot.keyClicks(window.search.field, "vb2_2_1")
    names = []
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Left, Qt.Key.Key_Down):
        qtbot.keyClick(window.page_view.overlay, key, Qt.KeyboardModifier.AltModifier)
        names.append(selected().name)
    assert names == ["VB2_2_2", "VB2_2", "VB2_1", "VB2_1_1"]
    assert '<a href="VB2"' in window.status.breadcrumb.text()
    assert ">div.columns<" in window.status.breadcrumb.text()
    window.status.breadcrumb.linkActivated.emit("VB2")
    assert selected().name == "VB2"


def test_a_click_in_the_result_finds_the_text_on_the_page(window, qtbot):
    click_link(qtbot, window.result.body, "outlived the buildings")
    scene = window.inspection.scene
    assert scene.selection.node == node_with(scene.result.page.snapshot, "outlived the buildings")


def test_links_are_followed_only_in_their_mode(make_window, write_page, qtbot):
    page = write_page("<a href='next page.html' style='font-size:60px'>onward</a>")
    page.with_name("next page.html").write_text("<p>arrived")
    window = make_window(page)
    view = window.page_view
    scroll_to(qtbot, window, 0)

    def click():
        qtbot.mouseClick(
            window.windowHandle(), Qt.MouseButton.LeftButton, pos=view.overlay.mapTo(window, spot(window, "onward"))
        )

    with qtbot.assertNotEmitted(window.loader.started, wait=400):
        click()
    assert window.inspection.scene.selection.block.text == "onward"
    choose(window, "Follow links")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        click()
    assert window.loader.source.endswith("next page.html")


def test_exports(window, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out"), ""))
    scroll_to(qtbot, window, 300)
    for name in ("JSON", "Markdown", "Text", "Clean HTML", "Picture with overlay"):
        choose(window, name)
    assert json.loads((tmp_path / "out.json").read_bytes())["body"] == body(window)
    assert "| Neap | 0.6 m | 1.5 |" in (tmp_path / "out.md").read_text("utf-8")
    assert body(window) in (tmp_path / "out.txt").read_text("utf-8")
    assert "<h2>Why they fell silent</h2>" in (tmp_path / "out.html").read_text("utf-8")
    image, result = QImage(tmp_path / "out.png"), window.inspection.scene.result
    assert image.width() == 1366
    assert image.height() > result.page.snapshot.size[1]
    left, top, _, _ = result.chosen["title"][0].box
    assert image.pixelColor(round(left) - 3, round(top) + 20) == TITLE
    qtbot.waitUntil(lambda: abs(window.page_view.overlay.origin.y() - 300) < 4, timeout=PATIENCE)


def test_the_copied_command_repeats_the_result(window, monkeypatch, capsys):
    window.inspection.change(Settings({"trim.captions": False, "sampling.seed": 7}, method="sampling"))
    choose(window, "Copy command line")
    monkeypatch.setattr(sys, "argv", shlex.split(QGuiApplication.clipboard().text()))
    with pytest.raises(SystemExit):
        main()
    assert sys.argv[2] == str(ARTICLE)
    assert json.loads(capsys.readouterr().out) == window.inspection.scene.result.record()


def test_a_pages_text_never_becomes_rich_text(make_window, write_page, qtbot):
    markup = "&lt;b&gt;bold&lt;/b&gt;&lt;img src=x&gt;"
    style = f"font-family:&quot;{markup}&quot;;text-align:center"
    window = make_window(write_page(f'<h1 style="{style}">{markup}</h1><p>{markup * 9}', f"<title>{markup}</title>"))
    choose(window, "Compare methods")
    click_text(qtbot, window, "<b>bold")
    click_link(qtbot, window.why, "More")
    window.docks.bring_up("Result")
    window.inspection.go_to_step(
        next(i for i, one in enumerate(window.inspection.scene.account.moments) if "<b>" in one.step.sentence)
    )
    showing = [label for label in window.findChildren(QLabel) if "<b>bold" in label.text()]
    assert showing
    assert "<b>bold" in window.steps.explanation.toPlainText()
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    assert window.why.toPlainText().count("<b>bold</b><img src=x>") >= 2
    assert "<img" not in window.why.toHtml()
    assert not any("bold" in row.toolTip(column) for row in window.blocks.tree.rows.values() for column in range(3))
    assert window.result.body.toPlainText().startswith("<b>bold")
