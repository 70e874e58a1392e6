"""Labelling in the window."""

import os

import pytest
from conftest import FORUM, PATIENCE
from driving import choose, click_text, score_of, scroll_to, spot
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

from blocklens.core import Settings
from blocklens.core.fields import FIELDS
from blocklens.core.workspace.folder import Workspace
from blocklens.gui.layers.colours import EXTRA, MISSED
from blocklens.gui.workspace import finishing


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
    qtbot.waitUntil(lambda: window.review.is_scored, timeout=3 * PATIENCE)


def test_a_page_costs_one_key_and_is_no_truth_before_it(window, qtbot):
    result = window.inspection.scene.result
    assert window.annotator.labels.text("body") == result.body
    assert not saved(window).truth
    go_on(qtbot, window, "\n")
    assert (saved(window).truth.title, saved(window).truth.body) == (result.title, result.body)
    go_on(qtbot, window, "0")
    qtbot.keyClicks(window.labels.note, "a paywall")
    key(qtbot, window, "j")
    assert [saved(window, name).status for name in ("chinese", "forum")] == ["no content", "skipped"]
    assert saved(window, "forum").labels.note == "a paywall"


def test_undo_after_enter_brings_the_page_back_as_it_was(window, qtbot):
    click_text(qtbot, window, "A river mill")
    draft = saved(window).labels
    go_on(qtbot, window, "\n")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        key(qtbot, window, "z", Qt.KeyboardModifier.ControlModifier)
    assert window.session.entry.id == "article"
    assert saved(window).labels == window.annotator.labels == draft
    choose(window, "Redo label")
    assert saved(window).status == "accepted"


def test_undo_after_enter_on_an_accepted_page_takes_back_no_earlier_change(window, qtbot):
    go_on(qtbot, window, "\n")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Previous page")
    go_on(qtbot, window, "\n")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Undo label")
    assert window.session.entry.id == "article"
    assert saved(window).status == "accepted"


def test_all_that_enter_accepts_is_in_sight_in_a_low_window(window, qtbot):
    window.resize(1100, 520)
    click_text(qtbot, window, "A river mill")
    for field in window.labels.fields.values():
        qtbot.waitUntil(lambda field=field: field.visibleRegion().boundingRect() == field.rect())


def test_a_second_enter_does_not_accept_a_page_unseen(window, qtbot, monkeypatch):
    monkeypatch.setattr(finishing, "_GLANCE_SECONDS", 20)
    qtbot.waitUntil(lambda: window.loader._ahead is not None and window.loader._ahead.outcome is not None)
    go_on(qtbot, window, "\n\n")
    assert [saved(window, name).status for name in ("article", "chinese")] == ["accepted", "new"]


def test_clicks_and_keys_edit_with_each_change_saved_and_undone(window, qtbot):
    click_text(qtbot, window, "A river mill")
    assert "A river mill" not in saved(window).labels.text("body")
    assert not saved(window).truth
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
    assert lines[0].startswith("Twice a day")
    assert lines[-1].startswith("A river mill")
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
    assert window.labels.warning.isVisible()
    assert "The body is empty" in window.labels.warning.text()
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
        assert saved(window).truth == truth
        assert "accepted" in window.labels.warning.text()
    click_text(qtbot, window, "A river mill")
    assert saved(window).status == "draft"
    assert "draft again" in window.status.currentMessage()
    choose(window, "Undo label")
    assert saved(window).truth == truth


def test_typing_is_saved_at_once_for_the_page_on_show(window, qtbot):
    window.labels.fields["keywords"].selectAll()
    qtbot.keyClicks(window.labels.fields["keywords"], "old mills, tides ")
    window.labels.note.setFocus()
    qtbot.keyClick(window.labels.note, Qt.Key.Key_Return)
    assert window.page_view.overlay.hasFocus()
    assert not saved(window).truth
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Accept and go on")
    assert saved(window).truth.value(FIELDS["keywords"]) == ["old mills", "tides"]
    assert saved(window, "chinese").status == "new"
    assert "mills" not in window.labels.fields["keywords"].text()


def test_undo_after_another_writer_loses_neither_side(window):
    window.annotator.type_in("title", "mine")
    other = Workspace(window.session.workspace.folder)
    other.save(other.entries["article"], other.entries["article"].labels.with_text("title", "theirs"))
    choose(window, "Undo label")
    assert saved(window).labels.text("title") == window.annotator.labels.text("title") == "theirs"
    choose(window, "Undo label")
    assert saved(window).labels.text("title") == "mine"


def test_a_workspace_with_no_settings_file_has_the_defaults(make_window, corpus, monkeypatch):
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Discard)
    window = make_window(None)
    window.inspection.replace(Settings({"vips.pdoc": 9}, method="regions", sites={"example.org": {"vips.pdoc": 3}}))
    window.loader.open(str(corpus))
    assert window.inspection.all_settings == window.inspection.kept == Settings()
    assert window.pages.score.text() == "Scoring…"


def test_blocks_are_split_merged_and_scored(window, qtbot):
    choose(window, "Label blocks")
    count = len(window.annotator.labels.blocks)
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "s")
    assert len(saved(window).labels.blocks) > count
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "wwwwwwwwm")
    assert len(saved(window).labels.blocks) == 1
    assert not saved(window).truth
    go_on(qtbot, window, "\n")
    assert len(saved(window).truth.segments) == 1
    assert saved(window).truth.body is None
    qtbot.waitUntil(lambda: score_of(window, "article") is not None, timeout=PATIENCE)
    assert window.review.goal == "segments"
    assert score_of(window, "article") < 0.8


def test_a_change_that_cannot_be_saved_is_told_and_not_shown(window, qtbot, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    key(qtbot, window, "\n")
    assert "was not saved" in window.banner.label.text()
    assert "No space left" in window.banner.label.text()
    assert (window.session.entry.id, window.session.entry.status) == ("article", "new")


def test_two_windows_see_each_others_labels_and_lose_none(window, open_folder, qtbot):
    other = open_folder(window.session.workspace.folder)
    window.annotator.type_in("title", "first")
    other.annotator.type_in("author", "second")
    assert "changed by someone else" in other.banner.label.text()
    assert other.annotator.labels.text("title") == "first"
    other.annotator.type_in("author", "second")
    qtbot.waitUntil(lambda: window.annotator.labels.text("author") == "second", timeout=PATIENCE)
    assert saved(window).labels.text("title") == "first"


def test_the_page_on_show_is_added(window, server, qtbot):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(server.page("/thread", FORUM.read_text("utf-8")))
    assert window.session.entry is None
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        choose(window, "Add this page")
    assert window.session.entry.path.suffix == ".mhtml"
    assert "My starter" in window.annotator.labels.text("body")


def test_widening_the_body_spares_the_title_and_tells_where_it_ends(window, qtbot):
    title = window.annotator.labels.text("title")
    key(qtbot, window, "c")
    click_text(qtbot, window, title)
    key(qtbot, window, "t")
    click_text(qtbot, window, "Twice a day")
    key(qtbot, window, "w" * 12)
    labels = saved(window).labels
    assert labels.text("title") == title
    assert title not in labels.text("body")
    assert "Most read" in labels.text("body")
    assert window.status.currentMessage().endswith(f"{labels.text('body')[-10:]}”")


def test_the_strip_shows_where_text_is_missed_and_extra(window, qtbot):
    def colours_in_strip():
        image = window.page_view.strip.grab().toImage()
        return {image.pixelColor(image.width() // 2, y).name() for y in range(image.height())}

    assert MISSED.name() not in colours_in_strip()
    click_text(qtbot, window, "Ferry returns")
    key(qtbot, window, "w")
    assert MISSED.name() in colours_in_strip()
    key(qtbot, window, "c")
    assert EXTRA.name() in colours_in_strip()
    assert MISSED.name() not in colours_in_strip()


def test_all_like_this_drops_every_signature_and_is_undone_at_once(open_folder, workspace, qtbot):
    post = (
        "<div class=post><p>Lock {0} lets six barges through each hour, says its keeper.</p><p class=sig>Ahoy {0}</div>"
    )
    (workspace.folder / "pages" / "a.html").write_text("".join(map(post.format, range(4))))
    window = open_folder(workspace.folder)
    key(qtbot, window, "c")
    click_text(qtbot, window, "Lock 0")
    key(qtbot, window, "w" * 6)
    click_text(qtbot, window, "Ahoy 1")
    key(qtbot, window, "l")
    body = saved(window, "a").labels.text("body")
    assert body.count("barges") == 4
    assert "Ahoy" not in body
    assert "4 items" in window.status.currentMessage()
    choose(window, "Undo label")
    assert saved(window, "a").labels.text("body").count("Ahoy") == 4


def test_keys_alone_pick_and_label_and_the_label_is_signed(window, qtbot):
    window.session.label_as("A model")
    key(qtbot, window, "..x")
    labels = saved(window).labels
    assert "Twice a day" not in labels.text("body")
    assert "whole trick" in labels.text("body")
    assert labels.made_by == "A model"
    assert labels.made_at.endswith("Z")
    assert "A model" in window.labels.state.text()
    go_on(qtbot, window, "\n")
    assert window.labels.progress.text() == "1 of 3 pages done"
