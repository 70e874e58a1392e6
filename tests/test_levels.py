"""The block tree is shown level by level."""

import numpy as np
from conftest import ARTICLE
from driving import choose, press, spot
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from test_overlay import painted

from blocklens.gui.layers.blocks import frame_margins
from blocklens.gui.layers.placing import place_labels
from blocklens.gui.shell.arrangements import Panel


def on_show(window):
    scene = window.inspection.scene
    return scene.level.blocks(scene.tree.root, scene.pdoc)[1:]


def names(blocks):
    return {block.name for block in blocks}


def double_click(qtbot, window, words, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mouseDClick(window.page_view.overlay, Qt.MouseButton.LeftButton, modifier, spot(window, words))


def test_a_new_window_names_parents_and_their_children(window):
    labels = {text for text, _ in painted(window.inspection.scene, {"blocks"})[1]}
    assert {"VB2", "VB2_1"} <= labels
    assert max(label.count("_") for label in labels) == 1


def test_the_arrows_go_from_the_first_level_to_the_leaves(window, qtbot):
    chooser, scene = window.layer_bar.level, window.inspection.scene
    choose(window, "Larger blocks")
    assert on_show(window) == scene.tree.root.children
    assert not chooser.coarser.isEnabled()
    depth = 1
    while chooser.finer.isEnabled():
        press(qtbot, chooser.finer)
        depth += 1
        assert max(block.depth for block in on_show(window)) == depth
    assert chooser.label.text() == f"level {depth} of {depth}"
    assert names(on_show(window)) == names(scene.tree.shown(scene.pdoc)) - {"VB"}


def test_a_parent_is_drawn_around_its_children(window):
    scene = window.inspection.scene
    margins = frame_margins(scene.tree.root, scene.level, scene.pdoc)
    assert all(margins[block.parent] > margins[block] for block in on_show(window))


def test_a_double_click_opens_one_block_and_shift_closes_it(window, qtbot):
    before = names(on_show(window))
    double_click(qtbot, window, "Twice a day")
    opened = window.inspection.scene.selection.block.parent
    assert opened.depth == 2
    assert names(on_show(window)) == before | names(opened.children)
    double_click(qtbot, window, "Twice a day", Qt.KeyboardModifier.ShiftModifier)
    assert names(on_show(window)) == before


def test_a_leaf_that_is_opened_in_the_tree_divides_on_the_page(window):
    window.docks.bring_up(Panel.BLOCKS)
    window.inspection.show_depth(None)
    leaf = next(row for row in window.blocks.tree.rows.values() if row.block.text.startswith("Tags:"))
    assert leaf.childCount() == 0
    leaf.setExpanded(True)
    leaf.child(1).setExpanded(True)
    assert (leaf.child(0).text(2), leaf.child(1).child(0).text(2)) == ("Tags:", "tides")
    assert leaf.child(1).child(0).block in on_show(window)


def test_moving_pdoc_shows_the_leaves_that_it_moves(make_window):
    window = make_window(method="auto")
    window.docks.bring_up(Panel.BLOCKS)
    window.blocks.detail.slider.setValue(9)
    assert names(window.inspection.scene.tree.leaves(9)) <= names(on_show(window))


def test_a_click_on_the_page_brings_why_to_the_front(window, qtbot):
    window.docks.bring_up(Panel.SETTINGS)
    qtbot.mouseClick(window.page_view.overlay, Qt.MouseButton.LeftButton, pos=spot(window, "Twice a day"))
    assert window.why.isVisible()


def test_a_picture_is_drawn_to_the_depth_asked_for(call, tmp_path):
    for depth in (1, 2):
        call("picture", ARTICLE, "-o", tmp_path / f"{depth}.png", "--layers", "blocks", "--depth", depth)
    assert QImage(tmp_path / "1.png") != QImage(tmp_path / "2.png")
    assert call("picture", ARTICLE, "-o", tmp_path / "0.png", "--depth", 0)[0] == 2


def test_the_names_of_two_columns_lie_each_on_its_own_column():
    columns = np.array([[0, 0, 300, 600], [300, 0, 900, 600]], dtype=float)
    left, right = place_labels(columns, np.array([30.0, 30.0]), np.array([True, True]), columns[:0], (900, 600))
    assert left[2] <= 300
    assert right[0] >= 300
