"""The layers, and that boxes stay on their content."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from conftest import ARTICLE, CHINESE, FORUM, PATIENCE
from driving import choose, node_with, press, scroll_to
from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSlider

from blocklens.core.fields import FIELDS
from blocklens.gui.layers import SWITCHES, paint_scene
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import EXTRA, GAINED, KEYWORDS, LOST, MISSED, TITLE, VEIL, colour_of


def painted(scene, layers):
    image = QImage(700, 900, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        canvas = Canvas(painter, 0.5, QPointF(), QSize(700, 900))
        paint_scene(canvas, scene, layers)
    return image, canvas.placed


@pytest.mark.parametrize(
    ("method", "layer", "label", "key"),
    [
        ("regions", "blocks", "VB1_1", "block"),
        ("regions", "separators", ".", "heavier"),
        ("regions", "result", "title", "keywords"),
        ("regions", "running", "", "running text"),
        ("auto", "scores", "", "score"),
        ("sampling", "grid", "% ± ", "drawn"),
        ("expansion", "groups", "G1", "widening"),
    ],
)
def test_each_layer_draws_and_switches(make_window, qtbot, method, layer, label, key):
    window = make_window(method=method)
    inspection, bar = window.inspection, window.layer_bar
    inspection.show_layer(layer, True)
    on, labels = painted(inspection.scene, inspection.layers)
    assert any(label in text for text, _ in labels)
    assert key in bar.legend.text()
    press(qtbot, bar.switches[layer])
    assert painted(inspection.scene, inspection.layers)[0] != on
    assert key not in bar.legend.text()


def test_no_label_covers_text_or_another_label(make_window, write_page, qtbot):
    cells = "".join(f"<div style='border:1px solid;margin:2px'>cell {i}</div>" for i in range(400))
    dense = write_page(f"<div style='display:grid;grid-template-columns:repeat(6,1fr)'>{cells}</div>")
    window = make_window(None)
    inspection = window.inspection
    inspection.set("vips.pdoc", 9)
    for page in (ARTICLE, CHINESE, FORUM, dense):
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            window.loader.open(str(page))
        for method in ("auto", "regions", "sampling", "expansion"):
            inspection.use_method(method)
            scene = inspection.scene
            spots = [spot for _, spot in painted(scene, {layer.name for layer in SWITCHES})[1]]
            boxes = 0.5 * scene.geometry.boxes[scene.result.page.flow.texts]
            texts = [QRectF(QPointF(*box[:2]), QPointF(*box[2:])) for box in boxes.tolist()]
            assert len(spots) > 5
            assert not any(one.intersects(other) for one, other in combinations(spots, 2))
            assert not any(spot.intersects(text) for spot in spots for text in texts)


def test_the_result_is_clear_and_the_rest_is_dimmed(window):
    scene = window.inspection.scene
    image, _ = painted(scene, {"result"})
    for words, is_clear in (("Twice a day", True), ("How a tide", True), ("The pond at", False), ("Ferry ret", False)):
        left, top, right, bottom = scene.geometry.boxes[node_with(scene.result.page.snapshot, words)]
        colour = image.pixelColor(round((left + right) / 4), round((top + bottom) / 4))
        assert (colour.name() == "#ffffff") == is_clear


def test_a_page_with_no_margin_gets_one_for_its_labels(make_window, window, write_page):
    bare = make_window(write_page("<p>" + "The gates open at six. " * 200))
    assert window.page_view.web.x() == 0
    assert bare.page_view.web.x() > 90


def offset(window, words, colour):
    """Screen pixels between where the view shows a patch of colour and where the overlay takes it to be."""
    view, scene = window.page_view, window.inspection.scene
    image = view.web.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) & 0xFFFFFF
    ys, xs = np.nonzero(pixels == colour)
    if not len(xs):
        return 999
    seen = np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]) / image.devicePixelRatio()
    seen[::2] += view.web.x()
    snapshot = scene.result.page.snapshot
    canvas = Canvas(None, view.overlay.zoom, view.overlay.origin, view.overlay.size())
    drawn: QRectF = canvas.rect(scene.geometry.boxes[snapshot.parents[node_with(snapshot, words)]])
    return np.abs(seen - drawn.getCoords()).max()


def test_boxes_stay_on_their_content(make_window, write_page, qtbot):
    patch = "width:200px;height:60px;margin-left:300px;background:"
    window = make_window(
        write_page(
            f"<div style='position:fixed;top:10px;{patch}#00f'>bar</div><div style='height:100vh'>hero</div>"
            f"<div style='{patch}#f00'>patch</div><div style='height:3000px'>rest</div>"
        )
    )
    view = window.page_view

    def check():
        def aligned():
            scene = window.inspection.scene
            top = scene.geometry.boxes[node_with(scene.result.page.snapshot, "patch"), 1]
            view.verticalScrollBar().setValue(round(top - 150))
            return offset(window, "patch", 0xFF0000) <= 2 and offset(window, "bar", 0x0000FF) <= 2

        qtbot.waitUntil(aligned, timeout=PATIENCE)

    check()
    window.resize(1150, 620)
    check()
    view.set_zoom(0.8)
    choose(window, "Zoom in")
    view.horizontalScrollBar().setValue(200)
    check()
    assert (view.zoom, view.web.x()) == (1, view.margin - 200)


def test_boxes_stay_on_their_content_on_a_high_dpi_screen():
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        f"{__file__}::test_boxes_stay_on_their_content",
    ]
    done = subprocess.run(command, env=os.environ | {"QT_SCALE_FACTOR": "2"}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_the_strip_shows_where_results_lie_and_goes_there(window, qtbot):
    view, scene = window.page_view, window.inspection.scene
    scroll_to(qtbot, window, 0)
    image, height = view.strip.grab().toImage(), window.loader.follower.size[1]
    for role, colour in (("title", TITLE.name()), ("keywords", KEYWORDS.name())):
        y = scene.geometry.of(scene.result.chosen[role][0])[1] / height * image.height()
        assert image.pixelColor(image.width() // 2, int(y) + 1).name() == colour
    press(qtbot, view.strip)
    bar = view.verticalScrollBar()
    assert bar.value() + bar.pageStep() / 2 == pytest.approx(height / 2, abs=10)


def test_a_title_that_was_cut_from_the_body_is_not_hatched(make_window, write_page):
    story = "<p>" + "The keeper opens the lock gates at dawn, and the barges pass through. " * 5
    window = make_window(
        write_page(f"<h1 align=center>The lock opens</h1><div>{story * 6}</div>", "<title>The lock opens</title>")
    )
    window.inspection.use_method("sampling")
    window.inspection.set("sampling.doc", 1)
    scene = window.inspection.scene
    title = scene.result.findings["title"].nodes
    assert any(title[0] in chapter.lost for chapter in scene.account.chapters_for("body"))
    left, top, right, bottom = (round(side / 2) for side in scene.geometry.around(title))
    inside = QRect(left + 2, top + 2, right - left - 4, bottom - top - 4)
    assert painted(scene, {"additions", "cleanup"})[0].copy(inside) == painted(scene, set())[0].copy(inside)


def test_meanings_that_can_be_on_show_together_have_colours_of_their_own():
    colours = [colour.name() for colour in (GAINED, LOST, EXTRA, MISSED, *map(colour_of, FIELDS))]
    assert len(set(colours)) == len(colours)


def test_dimmed_grey_text_keeps_most_of_its_contrast():
    def luminance(grey):
        return ((grey + 0.055) / 1.055) ** 2.4 + 0.05

    def dimmed(grey):
        return grey * (1 - VEIL.alphaF()) + VEIL.greenF() * VEIL.alphaF()

    assert luminance(dimmed(1)) / luminance(dimmed(0.6)) > 0.95 * luminance(1) / luminance(0.6)


def test_a_right_click_on_a_switch_fades_its_layer(window):
    overlay, switch = window.page_view.overlay, window.layer_bar.switches["result"]
    before = overlay.grab().toImage()
    switch.customContextMenuRequested.emit(switch.rect().center())
    slider = window.layer_bar.findChild(QSlider)
    slider.setValue(30)
    assert overlay.grab().toImage() != before
    slider.setValue(100)
    assert overlay.grab().toImage() == before
    slider.window().close()
