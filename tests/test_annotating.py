"""Labelling and tuning in the window."""

import json
import os

import pytest
from conftest import FORUM, PATIENCE
from driving import choose, click_text, press, scroll_to, spot
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from blocklens.core import Settings
from blocklens.core.workspace.folder import Workspace
from blocklens.gui.layers.colours import BLUE, GREEN
from blocklens.gui.shell.docks import Panel
from blocklens.gui.workspace import annotator


@pytest.fixture
def open_folder(make_window, qtbot, monkeypatch):
    monkeypatch.setattr(annotator, "_GLANCE_SECONDS", 0)

    def open_folder(folder):
        Settings(method="regions").save(folder / "settings.toml")
        window = make_window(None)
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            window.loader.open(str(folder))
        qtbot.waitUntil(window.isActiveWindow)
        return window

    return open_folder


@pytest.fixture
def window(open_folder, workspace):
    return open_folder(workspace.folder)


def saved(window, name="article"):
    return Workspace(window.session.workspace.folder).entries[name]


def key(qtbot, window, keys, modifier=Qt.KeyboardModifier.NoModifier):
    for one in keys:
        qtbot.keyClick(window.page_view.overlay, Qt.Key.Key_Return if one == "\n" else one, modifier)


def select_words(window, words):
    window.labels.pick.setTextCursor(window.labels.pick.document().find(words))


def go_on(qtbot, window, keys):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        key(qtbot, window, keys)


def scored(qtbot, window):
    qtbot.waitUntil(lambda: window.scoreboard.is_current and window.pages.summary.isEnabled(), timeout=3 * PATIENCE)


def test_a_page_costs_one_key_and_is_no_truth_before_it(window, qtbot):
    result = window.inspection.scene.result
    assert window.annotator.labels.text("body") == result.body and not saved(window).truth
    go_on(qtbot, window, "\n")
    assert (saved(window).truth.title, saved(window).truth.body) == (result.title, result.body)
    go_on(qtbot, window, "0")
    qtbot.keyClicks(window.labels.note, "a paywall")
    key(qtbot, window, "j")
    assert [saved(window, name).status for name in ("chinese", "forum")] == ["no content", "skipped"]
    assert saved(window, "forum").labels.note == "a paywall"


def test_a_second_enter_does_not_accept_a_page_unseen(window, qtbot, monkeypatch):
    monkeypatch.setattr(annotator, "_GLANCE_SECONDS", 20)
    qtbot.waitUntil(lambda: window.loader._ahead is not None and window.loader._ahead.outcome is not None)
    go_on(qtbot, window, "\n\n")
    assert [saved(window, name).status for name in ("article", "chinese")] == ["accepted", "new"]


def test_clicks_and_keys_edit_with_each_change_saved_and_undone(window, qtbot):
    click_text(qtbot, window, "A river mill")
    assert "A river mill" not in saved(window).labels.text("body") and not saved(window).truth
    assert "P 0.9" in window.labels.score.text()
    click_text(qtbot, window, "Ferry returns")
    narrow = saved(window).labels.text("body")
    key(qtbot, window, "ww")
    assert "Most read" in saved(window).labels.text("body")
    key(qtbot, window, "nn")
    assert saved(window).labels.text("body") == narrow
    key(qtbot, window, "t")
    assert saved(window).labels.text("title").startswith("Ferry returns")
    assert "Ferry returns" not in saved(window).labels.text("body")
    key(qtbot, window, "zz", Qt.KeyboardModifier.ControlModifier)
    assert saved(window).status == "new"
    choose(window, "Redo label")
    assert "A river mill" not in saved(window).labels.text("body")


def test_a_drag_labels_from_scratch_and_part_of_a_paragraph_gets_a_role(window, qtbot):
    key(qtbot, window, "c")
    scroll_to(qtbot, window, 300)
    overlay, left = window.page_view.overlay, Qt.MouseButton.LeftButton
    start, end = spot(window, "Twice a day"), spot(window, "A river mill") + QPoint(40, 0)
    qtbot.mousePress(overlay, left, pos=start)
    qtbot.mouseMove(overlay, end)
    qtbot.mouseRelease(overlay, left, pos=end)
    lines = saved(window).labels.text("body").split("\n")
    assert lines[0].startswith("Twice a day") and lines[-1].startswith("A river mill")
    select_words(window, "Twice a day")
    key(qtbot, window, "d")
    assert saved(window).labels.text("date") == "Twice a day"
    assert saved(window).labels.text("body") == "\n".join(lines).removeprefix("Twice a day").strip()


@pytest.mark.parametrize("starts_as_body", [False, True])
def test_trimming_words_keeps_the_rest_of_the_paragraph(window, qtbot, starts_as_body):
    if not starts_as_body:
        key(qtbot, window, "c")
    click_text(qtbot, window, "A river mill")
    paragraph = window.labels.pick.toPlainText()
    for words in ("A river", paragraph[-12:]):
        select_words(window, words)
        window.labels.pick.setFocus()
        qtbot.keyClick(window.labels.pick, "x")
    assert paragraph[len("A river") : -12].strip() in saved(window).labels.text("body").split("\n")


def test_a_selection_that_is_blank_gives_no_role_and_a_new_pick_has_none(window, qtbot):
    click_text(qtbot, window, "A river mill")
    before = saved(window).labels
    select_words(window, " ")
    key(qtbot, window, "t")
    assert saved(window).labels == before
    select_words(window, "river")
    click_text(qtbot, window, "A river mill")
    assert not window.labels.pick.textCursor().hasSelection()


def test_clearing_spares_the_title_and_an_empty_body_takes_a_second_enter(window, qtbot):
    title = window.annotator.labels.text("title")
    key(qtbot, window, "c\n")
    assert window.labels.warning.isVisible() and "The body is empty" in window.labels.warning.text()
    assert not saved(window).truth
    go_on(qtbot, window, "\n")
    assert (saved(window).truth.title, saved(window).truth.body) == (title, "")
    assert not window.labels.warning.isVisible()


def test_no_stray_click_or_key_changes_an_accepted_truth(window, qtbot):
    go_on(qtbot, window, "\n")
    truth = saved(window).truth
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Previous page")
    for stray in "0j":
        key(qtbot, window, stray)
        assert saved(window).truth == truth and "accepted" in window.labels.warning.text()
    click_text(qtbot, window, "A river mill")
    assert saved(window).status == "draft" and "draft again" in window.status.currentMessage()
    choose(window, "Undo label")
    assert saved(window).truth == truth


def test_typing_is_saved_at_once_for_the_page_on_show(window, qtbot):
    window.labels.fields["keywords"].selectAll()
    qtbot.keyClicks(window.labels.fields["keywords"], "old mills, tides ")
    window.labels.note.setFocus()
    qtbot.keyClick(window.labels.note, Qt.Key.Key_Return)
    assert window.page_view.overlay.hasFocus() and not saved(window).truth
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Accept and go on")
    assert saved(window).truth.keywords == ("old mills", "tides") and saved(window, "chinese").status == "new"
    assert "mills" not in window.labels.fields["keywords"].text()


def test_undo_after_another_writer_loses_neither_side(window):
    window.annotator.type_in("title", "mine")
    other = Workspace(window.session.workspace.folder)
    other.save(other.entries["article"], other.entries["article"].labels.with_text("title", "theirs"))
    choose(window, "Undo label")
    assert saved(window).labels.text("title") == window.annotator.labels.text("title") == "theirs"
    choose(window, "Undo label")
    assert saved(window).labels.text("title") == "mine"


def test_a_workspace_with_no_settings_file_has_the_defaults(make_window, corpus):
    window = make_window(None)
    window.inspection.replace(Settings({"vips.pdoc": 9}, method="regions", sites={"example.org": {"vips.pdoc": 3}}))
    window.loader.open(str(corpus))
    assert window.inspection.all_settings == window.scoreboard.baseline == Settings()
    assert window.pages.summary.text() == "12 pages with accepted labels" and "Scoring" in window.pages.against.text()


def test_blocks_are_split_merged_and_scored(window, qtbot):
    choose(window, "Label blocks")
    count = len(window.annotator.labels.blocks)
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "s")
    assert len(saved(window).labels.blocks) > count
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "wwwwwwwwm")
    assert len(saved(window).labels.blocks) == 1 and not saved(window).truth
    go_on(qtbot, window, "\n")
    assert len(saved(window).truth.segments) == 1 and saved(window).truth.body is None
    qtbot.waitUntil(lambda: window.scoreboard.value("article") is not None, timeout=PATIENCE)
    assert window.scoreboard.goal == "segments" and window.scoreboard.value("article") < 0.8


def test_a_change_that_cannot_be_saved_is_told_and_not_shown(window, qtbot, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    key(qtbot, window, "\n")
    assert "was not saved" in window.banner.label.text() and "No space left" in window.banner.label.text()
    assert (window.session.entry.id, window.session.entry.status) == ("article", "new")


def test_two_windows_see_each_others_labels_and_lose_none(window, open_folder, qtbot):
    other = open_folder(window.session.workspace.folder)
    window.annotator.type_in("title", "first")
    other.annotator.type_in("author", "second")
    assert "changed by someone else" in other.banner.label.text() and other.annotator.labels.text("title") == "first"
    other.annotator.type_in("author", "second")
    qtbot.waitUntil(lambda: window.annotator.labels.text("author") == "second", timeout=PATIENCE)
    assert saved(window).labels.text("title") == "first"


def test_the_page_on_show_is_added(window, server, qtbot):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(server.page("/thread", FORUM.read_text("utf-8")))
    assert window.session.entry is None
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Add this page")
    assert window.session.entry.path.suffix == ".mhtml" and "My starter" in window.annotator.labels.text("body")


def test_a_slider_rescores_the_set_against_the_baseline_as_evaluate_does(open_folder, captions, call, qtbot):
    window = open_folder(captions)
    scored(qtbot, window)
    assert "R 0.9" in window.labels.score.text()
    window.inspection.set("trim.captions", False)
    assert "R 1.000" in window.labels.score.text()
    qtbot.waitUntil(lambda: "30 better, 0 worse" in window.pages.against.text(), timeout=PATIENCE)
    press(qtbot, window.pages.pin)
    window.inspection.undo()
    qtbot.waitUntil(lambda: "0 better, 30 worse" in window.pages.against.text(), timeout=PATIENCE)
    figure = json.loads(call("evaluate", captions, "--method", "regions", "--json")[1])["body"]
    assert window.pages.summary.text().startswith(f"{figure:.3f}")
    window.pages.view.setCurrentText("Worst first")
    values = [window.scoreboard.value(one.id) for one in window.pages.model.rows]
    assert values == sorted(values) and values[0] < values[-1]
    place = window.pages.table.visualRect(window.pages.model.index(2, 0)).center()
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        qtbot.mouseClick(window.pages.table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert window.session.entry.id == window.pages.model.rows[2].id


def test_a_click_on_the_plot_sets_a_value_and_auto_tune_waits_for_review(open_folder, captions, qtbot):
    window = open_folder(captions)
    window.docks.bring_up(Panel.TUNE)
    panel = window.tuning
    panel.setting.setCurrentText("trim.captions")
    press(qtbot, panel.plot_button)
    qtbot.waitUntil(lambda: len(window.tuner.curve) == 2 and not window.session.jobs.title, timeout=3 * PATIENCE)
    canvas = panel.plot.canvas
    place = canvas.mapFromScene(canvas.getViewBox().mapViewToScene(QPointF(0, 1)))
    qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert window.inspection.all_settings.changed() == {"trim.captions": False}
    choose(window, "Undo")
    press(qtbot, panel.tune_button)
    press(qtbot, window.job_bar.cancel)
    assert panel.tune_button.isEnabled() and window.job_bar.isHidden()
    with qtbot.waitSignal(window.tuner.tuned, timeout=3 * PATIENCE):
        press(qtbot, panel.tune_button)
    (box,) = window.findChildren(QMessageBox)
    assert (
        "10 held-out sites" in box.text()
        and "trim.captions" in box.text()
        and not window.inspection.all_settings.changed()
    )
    press(qtbot, next(one for one in box.buttons() if one.text() == "Apply"))
    press(qtbot, panel.save_button)
    assert Settings.load(captions / "settings.toml").changed() == {"trim.captions": False}


def test_a_trained_model_is_reviewed_saved_and_used(open_folder, captions, qtbot, monkeypatch):
    window = open_folder(captions)
    with qtbot.waitSignal(window.tuner.trained, timeout=3 * PATIENCE):
        window.tuning.train_button.click()
    (box,) = window.findChildren(QMessageBox)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(captions / "own"), ""))
    assert "held-out sites" in box.text()
    press(qtbot, next(one for one in box.buttons() if one.text().startswith("Save")))
    settings = window.inspection.scene.result.settings
    assert (settings.method, settings.model) == ("auto", str(captions / "own.model"))


def test_a_change_for_one_site_is_marked_and_leaves_the_others(make_window, write_page, qtbot):
    window = make_window(write_page("<p>text", "<link rel=canonical href=https://www.example.org/a>"))
    qtbot.keyClick(window.settings.sites.scope, Qt.Key.Key_Down)
    window.settings.rows["vips.pdoc"].slider.setValue(9)
    assert (
        window.inspection.all_settings.sites == {"example.org": {"vips.pdoc": 9}}
        and not window.inspection.all_settings.changed()
    )
    assert window.settings.rows["vips.pdoc"].label.text() == "◆ pdoc" and window.inspection.scene.pdoc == 9
    dialog = window.settings.sites.dialog
    dialog.open()
    dialog.list.setCurrentItem(dialog.list.topLevelItem(0))
    press(qtbot, dialog.remove)
    assert window.inspection.all_settings == Settings(method="regions")


def test_widening_the_body_spares_the_title_and_tells_where_it_ends(window, qtbot):
    title = window.annotator.labels.text("title")
    key(qtbot, window, "c")
    click_text(qtbot, window, title)
    key(qtbot, window, "t")
    click_text(qtbot, window, "Twice a day")
    key(qtbot, window, "w" * 12)
    labels = saved(window).labels
    assert labels.text("title") == title and title not in labels.text("body") and "Most read" in labels.text("body")
    assert window.status.currentMessage().endswith(f"{labels.text('body')[-10:]}”")


def test_the_strip_shows_where_text_is_missed_and_extra(window, qtbot):
    def colours_in_strip():
        image = window.page_view.strip.grab().toImage()
        return {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}

    assert BLUE.name() not in colours_in_strip()
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "w")
    assert {BLUE.name(), GREEN.name()} <= colours_in_strip()
    key(qtbot, window, "c")
    assert not {BLUE.name(), GREEN.name()} & colours_in_strip()
