"""Blocks as truth: labelling them, drawing them against the found ones, and exporting their boxes."""

import json

import numpy as np
import pytest
from conftest import PATIENCE
from driving import choose, click_text, scroll_to
from PySide6.QtCore import QPointF, Qt

from blocklens.core.workspace.folder import Workspace
from blocklens.gui.layers import visible_layers
from blocklens.gui.layers.labelled_blocks import tints_for
from blocklens.gui.shell.arrangements import Panel

ALPHA, BETA, GAMMA = "Alpha opens the lock gates", "Beta closes the sluice again", "Gamma writes the hour down"
PAGE = f"""<!DOCTYPE html><title>Lock</title><body style='margin:0'>
<div style='height:100px;background:#eee'>{ALPHA}</div>
<div style='height:100px;margin-top:100px'>{BETA}</div>
<img style='position:absolute;left:300px;top:400px;width:200px;height:50px;background:red'
     src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
<div style='margin-top:300px;background:#ddd'>{GAMMA}</div>"""


@pytest.fixture
def locks(tmp_path):
    """The truth has two of the page's three texts as one block."""
    (pages := tmp_path / "locks" / "pages").mkdir(parents=True)
    (pages / "a.html").write_text(PAGE)
    (pages.parent / "truth.jsonl").write_text(json.dumps({"id": "a", "segments": [f"{ALPHA} {BETA}", GAMMA]}))
    return pages.parent


def key(qtbot, window, name, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.keyClick(window.page_view.overlay, name, modifier)


def click_picture(qtbot, window, modifier=Qt.KeyboardModifier.NoModifier):
    scroll_to(qtbot, window, 0)
    overlay = window.page_view.overlay
    place = ((QPointF(400, 425) - overlay.origin) * overlay.zoom).toPoint()
    qtbot.mouseClick(overlay, Qt.MouseButton.LeftButton, modifier, place)


def exported(call, folder):
    assert call("export", folder, "-o", folder.parent / "out")[0] == 0
    return json.loads((folder.parent / "out" / "truth.jsonl").read_text())


def test_neighbours_in_a_grid_have_different_tints():
    boxes = np.array([(x, y, x + 95, y + 45) for y in range(0, 500, 50) for x in range(0, 600, 100)], dtype=float)
    tints = np.reshape(tints_for(boxes), (10, 6))
    assert (tints[1:] != tints[:-1]).all()
    assert (tints[:, 1:] != tints[:, :-1]).all()


def test_with_segments_as_the_goal_the_true_blocks_are_shown_and_the_plot_starts_on_vips(open_folder, locks, qtbot):
    window = open_folder(locks)
    window.annotator.set_mode("inspect")
    window.docks.bring_up(Panel.TUNE)
    inspection = window.inspection
    qtbot.waitUntil(lambda: "truth" in inspection.layers, timeout=PATIENCE)
    assert [layer.name for layer in visible_layers(inspection.scene, inspection.layers) if layer.title] == ["truth"]
    assert window.tuning.setting.currentData() == "vips.pdoc"
    inspection.set("vips.pdoc", 10)
    assert "The engine splits 1 true block." in window.labels.score.text()
    assert "part of a true block" in window.layer_bar.legend.text()


def test_a_picture_is_picked_kept_and_exported_with_its_box(open_folder, locks, qtbot, call):
    window = open_folder(locks)
    choose(window, "Label blocks")
    click_picture(qtbot, window)
    assert window.labels.pick.toPlainText() == "1 picture"
    key(qtbot, window, "m")
    key(qtbot, window, Qt.Key.Key_Return)
    record = exported(call, locks)
    assert record["segments"][1] == ""
    assert record["segment_rects"][1] == [300, 400, 200, 50]
    assert record["viewport"] == [1366, 768]
    assert call("evaluate", locks.parent / "out")[1:] == call("evaluate", locks)[1:]


def test_a_picture_joins_a_block_and_stays_in_it_through_other_edits(open_folder, locks, qtbot):
    window = open_folder(locks)
    choose(window, "Label blocks")
    click_text(qtbot, window, "Gamma")
    click_picture(qtbot, window, Qt.KeyboardModifier.ShiftModifier)
    key(qtbot, window, "m")
    click_text(qtbot, window, "Alpha")
    key(qtbot, window, "m")
    picture, text = Workspace(locks).entries["a"].labels.blocks[1]
    assert (picture.at, picture.text, text.text.strip()) == ("/html/body/img[1]", "", GAMMA)
    assert not window.inspection.scene.labelling.placed.lost_from_blocks


def test_content_and_blocks_are_accepted_in_one_pass(open_folder, workspace, qtbot):
    window = open_folder(workspace.folder)
    key(qtbot, window, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert (window.session.entry.id, window.annotator.mode) == ("article", "blocks")
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        key(qtbot, window, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert (window.session.entry.id, window.annotator.mode) == ("chinese", "content")
    truth = Workspace(workspace.folder).entries["article"].truth
    assert truth.body
    assert truth.segments
