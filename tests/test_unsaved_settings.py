"""The window asks before settings are lost, and saves them where they belong."""

import pytest
from driving import choose
from PySide6.QtWidgets import QFileDialog, QMessageBox

from blocklens.core import Rule, Settings
from blocklens.gui.widgets.dialogs import NewFolderDialog

RULE = Rule("canal.example", "drop", ".share")
Button = QMessageBox.StandardButton


@pytest.fixture
def window(make_window, monkeypatch):
    monkeypatch.setattr("blocklens.gui.models.jobs._MOST_WORKERS", 1)
    window = make_window(None)
    window.inspection.replace(window.inspection.all_settings.with_rule(RULE).updated({"vips.pdoc": 8}))
    return window


@pytest.fixture
def answer(monkeypatch):
    return lambda button: monkeypatch.setattr(QMessageBox, "question", lambda *_: button)


@pytest.fixture
def pick(monkeypatch):
    """The next dialog for a file or a folder gives this path."""

    def pick(path):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr(NewFolderDialog, "ask", lambda *_: path)
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    return pick


@pytest.mark.parametrize("action", ["Open workspace", "New workspace", "Load settings"])
@pytest.mark.parametrize(("button", "rules"), [(Button.Cancel, (RULE,)), (Button.Discard, ())])
def test_unsaved_rules_go_only_if_the_user_says_so(window, workspace, answer, pick, action, button, rules):
    Settings(method="expansion").save(workspace.settings_path)
    pick(workspace.settings_path if action == "Load settings" else workspace.folder)
    answer(button)
    choose(window, action)
    assert window.inspection.all_settings.rules == rules


@pytest.mark.parametrize("action", ["Open workspace", "Load settings"])
@pytest.mark.parametrize("changed", [Settings(method="sampling"), Settings({"vips.pdoc": 8}, method="regions")])
def test_an_unsaved_method_or_threshold_is_asked_about_too(window, workspace, answer, pick, action, changed):
    window.inspection.replace(changed)
    Settings(method="expansion").save(workspace.settings_path)
    pick(workspace.settings_path if action == "Load settings" else workspace.folder)
    answer(Button.Cancel)
    choose(window, action)
    assert window.inspection.all_settings == changed


def test_rules_stay_if_saving_them_is_cancelled(window, workspace, answer, pick):
    pick("")
    answer(Button.Save)
    window.loader.open(str(workspace.folder))
    assert window.inspection.all_settings.rules == (RULE,)


def test_a_new_workspace_starts_from_the_present_settings(window, pick, tmp_path):
    present = window.inspection.all_settings
    pick(tmp_path / "new")
    choose(window, "New workspace")
    assert window.inspection.all_settings == present
    assert window.session.workspace.settings() == present


def test_save_in_a_workspace_writes_its_own_file_and_keeps_an_edit(window, workspace, answer, pick, tmp_path):
    answer(Button.Discard)
    pick(tmp_path / "elsewhere.toml")
    window.loader.open(str(workspace.folder))
    workspace.settings_path.write_text("vips.pdoc = 3  # by hand\n")
    window.inspection.replace(window.inspection.all_settings.with_rule(RULE))
    choose(window, "Save settings")
    assert workspace.settings() == Settings({"vips.pdoc": 3}, rules=[RULE])
    assert "# by hand" in workspace.settings_path.read_text()


def test_save_writes_only_the_change_into_the_file_that_was_loaded(window, answer, pick, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("# Mine\n[vips]\npdoc = 3  # coarse\ngap = 2\n")
    answer(Button.Discard)
    window.settings_commands.load(str(path))
    path.write_text("# Mine\n[vips]\npdoc = 3  # coarse\ngap = 5\n")
    window.inspection.set("vips.pdoc", 4)
    pick(tmp_path / "elsewhere.toml")
    choose(window, "Save settings")
    assert path.read_text() == "# Mine\n[vips]\npdoc = 4  # coarse\ngap = 5\n"
