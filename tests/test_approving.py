"""Approving a crawl's pages in the window, and being told when a change harms them."""

import json

import pytest
from conftest import PATIENCE
from driving import choose
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox
from test_review import PLEA, click_row, listed, settle, story

from blocklens.core import Rule, Settings
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.gui.widgets.dialogs import NewFolderDialog

BYLINE = "<meta name=author content='Ada Weir'><p class=other>Bo Sluice</p>"


@pytest.fixture
def crawl(tmp_path):
    lines = [story("begs.example", number, f"<p>{PLEA}</p>") for number in range(3)]
    (path := tmp_path / "crawl.jsonl").write_text(
        "\n".join(json.dumps(line | {"html": BYLINE + line["html"]}) for line in lines)
    )
    return path


@pytest.fixture
def asked(tmp_path, monkeypatch):
    titles = []
    monkeypatch.setattr("blocklens.gui.models.jobs._MOST_WORKERS", 1)
    monkeypatch.setattr(NewFolderDialog, "ask", lambda _, title: titles.append(title) or tmp_path / "approved")
    return titles


@pytest.fixture
def window(make_window, crawl, qtbot, asked):
    """Its first page has been approved."""
    window = make_window(crawl, "auto")
    window.inspection.set("page.render", False)
    window.review.keep()
    settle(qtbot, window)
    qtbot.waitUntil(window.isActiveWindow)
    approve(qtbot, window)
    return window


def approve(qtbot, window):
    qtbot.keyClick(window.page_view.overlay, Qt.Key.Key_Y)
    settle(qtbot, window)


def test_an_approved_page_is_no_suspect_and_only_the_first_approval_asks(window, qtbot, asked, tmp_path):
    assert window.pages.summary.text() == "2 of 3 pages suspect"
    assert "Lock 0 1.000 Approved" in listed(window)[-1]
    click_row(qtbot, window, "Lock 1")
    approve(qtbot, window)
    assert window.pages.summary.text() == "1 of 3 pages suspect"
    assert len(asked) == 1
    assert [entry.truth.title for entry in Workspace(tmp_path / "approved").entries.values()] == ["Lock 0", "Lock 1"]


def test_a_change_that_harms_any_field_is_told_by_the_window_and_by_evaluate(window, qtbot, call, tmp_path):
    check = "evaluate", tmp_path / "approved", "--goal", "all", "--fail-under", "1"
    assert call(*check)[0] == 0
    window.inspection.replace(window.inspection.all_settings.with_rule(Rule("begs.example", "author", ".other")))
    settle(qtbot, window)
    assert window.pages.harm.text() == "The change harms 1 approved page: the author of 1."
    assert "Harmed: author" in listed(window)[1]
    window.review.keep()
    settle(qtbot, window)
    assert any("Differs from its labels: author" in text for text in listed(window))
    choose(window, "Save settings")
    status, _, said = call(*check)
    assert status == 1
    assert "author is 0.0, which is under 1.0." in said


def test_other_labels_are_replaced_only_at_the_second_press_and_come_back_by_undo(window, qtbot):
    window.inspection.replace(window.inspection.all_settings.with_rule(Rule("begs.example", "author", ".other")))
    authors = []
    for act in (lambda: approve(qtbot, window), lambda: approve(qtbot, window), lambda: choose(window, "Undo label")):
        act()
        authors.append(window.session.entry.truth.texts["author"])
    assert authors == ["Ada Weir", "Bo Sluice", "Ada Weir"]


@pytest.mark.parametrize(
    ("button", "are_new", "retired"), [("Yes", [True], 2), ("No", [False, True], 0), ("Cancel", [False], 0)]
)
def test_approving_an_address_again_offers_to_replace_its_copy(
    window, make_window, crawl, qtbot, call, tmp_path, monkeypatch, button, are_new, retired
):
    window.close()
    crawl.write_text(crawl.read_text().replace("barges", "yachts"))
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton[button])
    again, folder = make_window(crawl, "auto"), tmp_path / "approved"
    settle(qtbot, again)
    choose(again, "Approve this page")
    settle(qtbot, again)
    assert sorted("yachts" in entry.truth.body for entry in Workspace(folder).entries.values()) == are_new
    assert len(list(folder.glob("retired/1/*/*"))) == retired
    assert again.review.overview.figures["body"] == 1
    assert call("evaluate", folder, "--goal", "all", "--fail-under", "1")[0] == 0


def test_undo_brings_back_an_approval_that_was_replaced(window, make_window, crawl, qtbot, tmp_path, monkeypatch):
    window.close()
    crawl.write_text(crawl.read_text().replace("barges", "yachts"))
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.Yes)
    again, approved = make_window(crawl, "auto"), []
    settle(qtbot, again)
    for action in ("Approve this page", "Undo label", "Redo label", "Undo label", "Approve this page"):
        choose(again, action)
        settle(qtbot, again)
        truths = [entry.truth for entry in Workspace(tmp_path / "approved").entries.values() if entry.truth]
        approved.append(["yachts" if "yachts" in truth.body else "barges" for truth in truths])
    assert approved == [["yachts"], ["barges"], ["yachts"], ["barges"], ["yachts"]]


def suspects_in_report(call, *arguments):
    (site,) = json.loads(call("report", "--json", *arguments)[1])["sites"]
    return {page["title"]: page["reasons"] for page in site["suspects"]}


def test_the_report_command_knows_of_approvals_as_the_list_does(window, qtbot, call, crawl, tmp_path):
    folder, records = tmp_path / "approved", tmp_path / "out.jsonl"
    call("extract", crawl, "--no-render", "-o", records)
    assert suspects_in_report(call, crawl, "--approved", folder).keys() == {"Lock 1", "Lock 2"}
    assert suspects_in_report(call, folder) == {}
    window.inspection.replace(window.inspection.all_settings.with_rule(Rule("begs.example", "author", ".other")))
    window.review.keep()
    choose(window, "Save settings")
    settle(qtbot, window)
    in_list = {row.summary.title: [one.reason for one in row.suspicions] for row in window.review.overview.rows}
    assert in_list["Lock 0"] == ["Differs from its labels: author"]
    assert suspects_in_report(call, crawl, "--settings", folder / "settings.toml") == in_list
    window.close()
    crawl.unlink()
    assert suspects_in_report(call, records, "--approved", folder).keys() == {"Lock 1", "Lock 2"}


def test_an_approval_does_not_hide_a_page_that_has_changed_from_the_report(window, call, crawl, tmp_path):
    window.close()
    crawl.write_text(crawl.read_text().replace("barges", "yachts"))
    assert len(suspects_in_report(call, crawl, "--approved", tmp_path / "approved")) == 3


def test_a_crawl_opens_again_with_its_approvals(window, make_window, crawl, qtbot):
    window.close()
    again = make_window(crawl, "auto")
    settle(qtbot, again)
    assert again.pages.summary.text() == "2 of 3 pages suspect"
    assert again.inspection.all_settings == Settings({"page.render": False})


def test_a_single_page_is_approved_without_going_into_labelling(make_window, asked, qtbot):
    window = make_window(method="auto")
    choose(window, "Approve this page")
    assert window.annotator.mode == "inspect"
    assert window.session.entry.truth.body == window.inspection.scene.result.body


def test_a_later_approval_saves_the_rules_that_it_depends_on(window, qtbot, call, tmp_path):
    window.inspection.replace(
        window.inspection.all_settings.with_rule(Rule("begs.example", "author", ".other", "/*1$"))
    )
    window.review.keep()
    settle(qtbot, window)
    click_row(qtbot, window, "Lock 1")
    approve(qtbot, window)
    assert window.session.entry.truth.texts["author"] == "Bo Sluice"
    assert call("evaluate", tmp_path / "approved", "--goal", "all", "--fail-under", "1")[0] == 0


def test_approving_drops_no_rule_of_the_workspace_that_the_window_never_had(make_window, crawl, asked, tmp_path):
    create_workspace(tmp_path / "approved")
    (theirs := Settings(rules=[Rule("other.example", "drop", ".share")])).save(tmp_path / "approved/settings.toml")
    window = make_window(crawl, "auto")
    window.inspection.replace(Settings(rules=[Rule("begs.example", "author", ".other")]))
    choose(window, "Approve this page")
    assert window.session.has_unsaved_changes
    assert Workspace(tmp_path / "approved").settings() == theirs


@pytest.mark.parametrize("exists", [False, True])
def test_the_folder_for_approvals_may_be_new_or_not(qtbot, tmp_path, exists):
    folder = tmp_path / "approved"
    if exists:
        folder.mkdir()

    def type_name():
        field = QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit")
        # Qt rewrites the field from the list's selection unless it has the focus.
        qtbot.waitUntil(field.hasFocus)
        qtbot.keyClicks(field, str(folder))
        qtbot.keyClick(field, Qt.Key.Key_Return)

    QTimer.singleShot(0, type_name)
    assert NewFolderDialog.ask(None, "Choose") == folder


def test_nothing_is_approved_where_the_user_chooses_no_folder(make_window, crawl, qtbot, monkeypatch):
    monkeypatch.setattr(NewFolderDialog, "ask", lambda *_: None)
    window = make_window(crawl, "auto")
    choose(window, "Approve this page")
    assert window.session.workspace is None


def test_a_large_crawl_opens_with_no_browser_and_its_saved_settings_say_so(
    make_window, crawl, qtbot, tmp_path, monkeypatch
):
    monkeypatch.setattr("blocklens.core.sets.page_set.LARGE_CRAWL", 3)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved.toml"), ""))
    window = make_window(crawl, "auto")
    qtbot.waitUntil(lambda: not window.inspection.settings["page.render"], timeout=PATIENCE)
    assert not window.review.has_change
    choose(window, "Save settings")
    assert Settings.load(tmp_path / "saved.toml") == Settings({"page.render": False})
