"""Scoring and tuning in the window."""

import json

from conftest import PATIENCE
from driving import choose, press
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from blocklens.core import Settings
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.sets.overview import View
from blocklens.gui.shell.arrangements import Panel


def scored(qtbot, window):
    qtbot.waitUntil(lambda: window.review.is_scored, timeout=3 * PATIENCE)


def test_a_slider_rescores_the_set_against_the_baseline_as_evaluate_does(open_folder, captions, call, qtbot):
    window = open_folder(captions)
    scored(qtbot, window)
    assert "R 0.9" in window.labels.score.text()
    window.inspection.set("trim.captions", False)
    assert "R 1.000" in window.labels.score.text()
    qtbot.waitUntil(lambda: "30 better, 0 worse" in window.pages.effect.text(), timeout=PATIENCE)
    assert window.pages.harm.isHidden()
    press(qtbot, window.pages.keep)
    window.inspection.undo()
    qtbot.waitUntil(lambda: "0 better, 30 worse" in window.pages.effect.text(), timeout=PATIENCE)
    assert window.pages.harm.text() == "The change harms 30 approved pages: the body of 30."
    figure = json.loads(call("evaluate", captions, "--method", "regions", "--json")[1])["body"]
    assert window.pages.score.text().startswith(f"{figure:.3f}")
    window.review.set_view(View.WORST)
    scored(qtbot, window)
    rows = [group.rows[0] for group in window.pages.model.rows]
    values = [row.score("body") for row in rows]
    assert values == sorted(values)
    assert values[0] < values[-1]
    place = window.pages.list.visualRect(window.pages.model.index(2)).center()
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        qtbot.mouseClick(window.pages.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert window.session.entry.id == rows[2].entry.id


def test_a_click_on_the_plot_sets_a_value_and_auto_tune_waits_for_review(open_folder, captions, qtbot):
    window = open_folder(captions)
    window.docks.bring_up(Panel.TUNE)
    panel = window.tuning
    panel.setting.setCurrentIndex(panel.setting.findData("trim.captions"))
    press(qtbot, panel.plot_button)
    qtbot.waitUntil(lambda: len(window.tuner.curve) == 2 and not window.session.jobs.title, timeout=3 * PATIENCE)
    panel.plot.repaint()
    place = QPoint(round(panel.plot.axis.pixel(0)), 40)
    qtbot.mouseClick(panel.plot, Qt.MouseButton.RightButton, pos=place)
    assert not window.inspection.all_settings.changed()
    qtbot.mouseClick(panel.plot, Qt.MouseButton.LeftButton, pos=place)
    assert window.inspection.all_settings.changed() == {"trim.captions": False}
    choose(window, "Undo")
    press(qtbot, panel.tune_button)
    press(qtbot, window.job_bar.cancel)
    assert panel.tune_button.isEnabled()
    assert window.job_bar.isHidden()
    with qtbot.waitSignal(window.tuner.tuned, timeout=3 * PATIENCE):
        press(qtbot, panel.tune_button)
    (box,) = window.findChildren(QMessageBox)
    assert "10 held-out sites" in box.text()
    assert "Leave out captions" in box.text()
    assert not window.inspection.all_settings.changed()
    press(qtbot, next(one for one in box.buttons() if one.text() == "Apply"))
    press(qtbot, panel.save_button)
    assert Settings.load(captions / "settings.toml").changed() == {"trim.captions": False}


def test_the_plot_is_enlarged_and_exported(open_folder, captions, qtbot, monkeypatch, tmp_path):
    window = open_folder(captions)
    window.docks.bring_up(Panel.TUNE)
    panel = window.tuning
    window.tuner.plot(DECLARED["trim.captions"])
    qtbot.waitUntil(panel.export_button.isEnabled, timeout=3 * PATIENCE)
    small = panel.plot.width()
    press(qtbot, panel.enlarge_button)
    qtbot.waitUntil(lambda: panel.plot.width() > small + 200)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "curve"), "*.svg"))
    press(qtbot, panel.export_button)
    assert "trim.captions" in (tmp_path / "curve.svg").read_text()
    panel.enlarged.close()
    assert panel.plot.window() is window
    assert panel.plot.isVisible()


def test_the_window_compares_the_ticked_methods_as_evaluate_does(
    open_folder, captions, call, qtbot, monkeypatch, tmp_path
):
    window = open_folder(captions)
    window.docks.bring_up(Panel.TUNE)
    panel = window.tuning
    panel.methods.aboutToShow.emit()
    for action in panel.methods.actions():
        action.setChecked(action.text() == "regions as described")
    panel.compare_button.click()
    qtbot.waitUntil(panel.table.isVisible, timeout=3 * PATIENCE)
    assert "Difference from regions" in panel.table.toPlainText()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "table.json"), ""))
    press(qtbot, panel.export_button)
    described = json.loads(call("evaluate", captions, "--method", "regions", "--as-described", "--json")[1])
    exported = json.loads((tmp_path / "table.json").read_text())["methods"]
    assert list(exported) == ["regions", "regions,as_described"]
    assert exported["regions,as_described"]["body"] == described["body"]
    window.inspection.set("trim.captions", False)
    assert panel.state.text() == "Out of date"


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
    qtbot.keyClick(window.settings.scope, Qt.Key.Key_Down)
    window.settings.rows["vips.pdoc"].slider.setValue(9)
    assert window.inspection.all_settings.sites == {"example.org": {"vips.pdoc": 9}}
    assert not window.inspection.all_settings.changed()
    assert window.settings.rows["vips.pdoc"].label.text().startswith("◆")
    assert window.inspection.scene.pdoc == 9
    assert "◆" in window.settings.scope.itemText(0)
    window.docks.bring_up(Panel.RULES)
    window.rules.list.setCurrentItem(window.rules.list.topLevelItem(0))
    press(qtbot, window.rules.remove)
    assert window.inspection.all_settings == Settings(method="regions")


def test_learnt_rules_wait_for_review(open_folder, captions, qtbot):
    records = [json.loads(line) for line in (captions / "truth.jsonl").read_text().splitlines()[:3]]
    (captions / "truth.jsonl").write_text("\n".join(json.dumps(one | {"url": "https://a.example/"}) for one in records))
    window = open_folder(captions)
    with qtbot.waitSignal(window.tuner.learnt, timeout=3 * PATIENCE):
        window.tuning.rules_button.click()
    (box,) = window.findChildren(QMessageBox)
    assert "a.example" in box.text()
    assert not window.inspection.all_settings.rules
    press(qtbot, next(one for one in box.buttons() if one.text() == "Add the rules"))
    assert [rule.site for rule in window.inspection.all_settings.rules] == ["a.example"]
