"""Opening pages, the tree, the settings and the result."""

import json
import re
import threading

import pytest
from conftest import ARTICLE, CHINESE, FORUM, PATIENCE
from driving import body, choose, click_text, menu_action, press, scroll_to, spot
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QTextDocument
from PySide6.QtWidgets import (
    QFileDialog,
)

from blocklens import resources
from blocklens.core import Settings, extract
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.declared import settings_of
from blocklens.core.pipeline.engine import Engine
from blocklens.gui.panels.address import source_of
from blocklens.gui.shell.arrangements import Panel


def test_the_window_shows_what_the_engine_finds(window, article, qtbot):
    expected = extract(article, "regions")
    assert window.inspection.scene.result.record() == expected.record()
    assert window.result.fields["title"].text() == expected.title
    assert window.result.body.toPlainText() == expected.body
    assert "nodes" in window.status.figures.text()
    assert "engine" in window.status.figures.text()
    assert window.result.fields["keywords"].text() == "tides, energy storage, mills, industrial history"


def test_the_result_is_shown_and_copied_as_text_markdown_or_json(window, qtbot):
    panel, copies = window.result, []
    for form in range(3):
        panel.forms.setCurrentIndex(form)
        press(qtbot, panel.copy_button)
        copies.append(QGuiApplication.clipboard().text())
    assert copies[0] == body(window)
    assert "## Why they fell silent" in copies[1]
    assert json.loads(copies[2]) == json.loads(panel.json.toPlainText()) == window.inspection.scene.result.record()
    assert "Why they fell silent" in panel.markdown.toPlainText()
    assert "##" not in panel.markdown.toPlainText()


def test_what_markdown_cannot_carry_is_told_under_it_and_not_above_the_page(make_window):
    window = make_window(method="auto")
    assert not window.banner.isVisible()
    assert not window.result.remark.isVisible()
    window.result.forms.setCurrentIndex(1)
    assert window.result.remark.isVisible()
    assert "lacks 1 drawing" in window.result.remark.text()


def test_rendered_markdown_reads_no_picture(window):
    document = window.result.markdown.document()
    assert not document.resource(QTextDocument.ResourceType.ImageResource, QUrl.fromLocalFile(resources.ICON))


def test_a_typed_url_loads_with_progress_and_becomes_recent(window, server, qtbot):
    url = server.page("/news", CHINESE.read_text("utf-8"))
    window.address.setText(url.removeprefix("http://"))
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        qtbot.keyClick(window.address, Qt.Key.Key_Return)
        assert window.address.progress is not None
    assert window.address.progress is None
    assert "老粮仓" in body(window)
    window.menus.recent.aboutToShow.emit()
    assert window.menus.recent.actions()[0].text() == url


@pytest.mark.parametrize(
    ("typed", "source"),
    [(' "a b.html" ', "a b.html"), ("example.org/a.html", "https://example.org/a.html"), ("file:///a%20b", "/a b")],
)
def test_what_people_type_as_an_address(typed, source):
    assert source_of(typed) == source


def test_open_and_drop(window, qtbot, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(FORUM), ""))
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Open")
    assert "My starter" in body(window)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(CHINESE)])
    drop = QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.dropEvent(drop)
    assert "老粮仓" in body(window)


def test_a_failed_load_says_why_and_keeps_the_page(window, server, qtbot):
    for source, message in (("missing.html", "There is no file"), (f"{server.url}/gone", "HTTP status 404")):
        with qtbot.waitSignal(window.inspection.failed, timeout=PATIENCE):
            window.loader.open(source)
        assert window.banner.isVisible()
        assert message in window.banner.label.text()
    window.loader.open(f"{server.url}/slow")
    choose(window, "Stop")
    click_text(qtbot, window, "Twice a day")
    assert not window.loader.busy
    assert "Body:" in window.why.toPlainText()


def test_tree_and_page_hover_and_select_together(window, qtbot):
    window.docks.bring_up(Panel.BLOCKS)
    inspection, tree = window.inspection, window.blocks.tree
    inspection.show_depth(None)
    qtbot.mouseMove(window.page_view.overlay, spot(window, "Ferry returns"))
    qtbot.waitUntil(lambda: inspection.scene.hovered is not None)
    assert tree.rows[inspection.scene.hovered.name].background(2).style() != Qt.BrushStyle.NoBrush
    assert "section" in window.page_view.overlay.card.text()
    assert "Left out" in window.page_view.overlay.card.text()
    click_text(qtbot, window, "Ferry returns")
    assert tree.currentItem().block.text.startswith("Most read")

    tree.scrollToItem(tree.rows["VB3"])
    place = tree.visualItemRect(tree.rows["VB3"]).center()
    qtbot.mouseMove(tree.viewport(), place)
    qtbot.waitUntil(lambda: inspection.scene.hovered is tree.rows["VB3"].block)
    qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert inspection.scene.selection.block.name == "VB3"
    assert window.page_view.verticalScrollBar().value() > 500


@pytest.mark.parametrize("method", OWN_METHODS)
def test_the_chooser_shows_each_methods_settings(window, qtbot, method):
    window.docks.bring_up(Panel.SETTINGS)
    chooser = window.tool_bar.method
    chooser.setCurrentText(method)
    chooser.activated.emit(chooser.currentIndex())
    assert window.inspection.scene.result.method == method
    unfolded = [name for name, row in window.settings.rows.items() if row.isVisible() and name != "as_described"]
    assert 2 <= len(unfolded) <= 3
    assert all(name.startswith(method) for name in unfolded)
    for setting in settings_of(method):
        window.inspection.setting_wanted.emit(setting.name)
    shown = {name for name, row in window.settings.rows.items() if row.isVisible()}
    assert shown == {setting.name for setting in settings_of(method)} | {"as_described"}


def test_a_slider_says_what_moving_it_would_do(make_window, qtbot):
    window = make_window(method="auto")
    window.docks.bring_up(Panel.SETTINGS)
    row, before = window.settings.rows["auto.min_score"], len(body(window))
    qtbot.waitUntil(lambda: "characters" in row.below.text(), timeout=PATIENCE)
    assert row.label.text() == "Score needed"
    assert "auto.min_score" in row.toolTip()
    value, promised = re.fullmatch(r"← (\d+)%: (.+)", row.below.text()).groups()
    row.number.setValue(int(value))
    assert window.inspection.scene.change.in_brief == promised
    assert len(body(window)) > before


def test_a_drag_updates_as_it_goes_and_keeps_scroll_and_selection(window, qtbot):
    window.docks.bring_up(Panel.BLOCKS)
    click_text(qtbot, window, "A river mill")
    scroll_to(qtbot, window, 500)
    node, rows, text = window.inspection.scene.selection.node, len(window.blocks.tree.rows), body(window)
    for name, value in (("vips.pdoc", 9), ("vips.gap", 60), ("regions.min_density", 200)):
        row = window.settings.rows[name]
        row.slider.setSliderDown(True)
        row.slider.setValue(value)
        assert window.inspection.scene.result.settings[name] == pytest.approx(value * row.setting.step)
    assert len(window.blocks.tree.rows) > rows
    assert body(window) != text
    assert window.settings.rows["regions.min_density"].number.value() == 200
    assert window.page_view.verticalScrollBar().value() == 500
    assert window.inspection.scene.selection.node == node
    assert node in window.blocks.tree.currentItem().block.nodes


def test_a_busy_engine_blocks_nothing_and_skips_what_was_overtaken(make_window, qtbot, monkeypatch):
    window = make_window(inline=False)
    gate, seen, run = threading.Event(), [], Engine.run

    def slow(engine, settings):
        seen.append(settings["vips.pdoc"])
        gate.wait(20)
        return run(engine, settings)

    monkeypatch.setattr(Engine, "run", slow)
    for pdoc in (7, 8, 9, 10):
        window.settings.rows["vips.pdoc"].slider.setValue(pdoc)
    assert window.inspection.scene.pdoc == 6
    gate.set()
    qtbot.waitUntil(lambda: window.inspection.scene.pdoc == 10, timeout=PATIENCE)
    assert 10 in seen
    assert not {8, 9} & set(seen)


def test_settings_save_reset_and_load(window, qtbot, tmp_path, monkeypatch):
    path = tmp_path / "tuned.toml"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path.with_suffix("")), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    window.settings.rows["regions.min_density"].number.setValue(45)
    window.settings.rows["trim.captions"].label.click()
    choose(window, "Save settings")
    assert Settings.load(path).changed() == {"regions.min_density": 0.45, "trim.captions": False}
    window.settings.rows["trim.captions"].reset.click()
    assert list(window.inspection.settings.changed()) == ["regions.min_density"]
    choose(window, "Reset all settings")
    assert window.inspection.settings.changed() == {}
    choose(window, "Load settings")
    assert "The pond at high water" in body(window)
    path.write_text("vips.pdoc = 99")
    choose(window, "Load settings")
    assert "from 1 to 10" in window.banner.label.text()
    assert "The pond at high water" in body(window)


def test_closing_in_the_middle_of_a_load_is_clean(make_window, qtbot):
    window = make_window(None, inline=False)
    window.loader.open(str(ARTICLE))
    with qtbot.assertNotEmitted(window.loader.opened, wait=300):
        window.close()


def test_end_and_home_scroll_the_page(window, qtbot):
    bar = window.page_view.verticalScrollBar()
    qtbot.keyClick(window.page_view.overlay, Qt.Key.Key_End)
    assert bar.value() == bar.maximum() > 0
    qtbot.keyClick(window.page_view.overlay, Qt.Key.Key_Home)
    assert bar.value() == 0


@pytest.mark.parametrize("method", OWN_METHODS)
def test_a_page_with_no_body_says_so(make_window, write_page, method):
    window = make_window(write_page("<div id=app></div>"), method)
    assert window.result.body.placeholderText().startswith("No body")
    assert {field.text() for field in window.result.fields.values()} == {"None found"}


def test_the_empty_windows_hint_goes_once_there_is_a_page(make_window, window):
    assert make_window(None).page_view.hint.isVisible()
    assert not window.page_view.hint.isVisible()


def test_choosing_the_present_viewport_again_leaves_it_checked(window):
    choose(window, "Desktop")
    assert menu_action(window, "Desktop").isChecked()


def test_escape_clears_the_selection_from_any_panel(window, qtbot):
    for widget in (window.page_view.overlay, window.blocks.tree, window.search.field):
        choose(window, "Child block")
        assert window.inspection.scene.selection
        qtbot.keyClick(widget, Qt.Key.Key_Escape)
        assert window.inspection.scene.selection is None
