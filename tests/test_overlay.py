"""The layers, and that boxes stay on their content."""

import os
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from conftest import PATIENCE
from driving import choose, node_with, press, scroll_to
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QImage, QPainter

from blocklens.gui.layers import paint_scene
from blocklens.gui.layers.canvas import Canvas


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
        ("regions", "result", "title VB2_1", "keywords"),
        ("regions", "running", "", "running text"),
        ("auto", "scores", "", "scores high"),
        ("sampling", "grid", "% ± ", "drawn"),
        ("expansion", "groups", "counter 0", "widening"),
    ],
)
def test_each_layer_draws_and_switches(make_window, qtbot, method, layer, label, key):
    window = make_window(method=method)
    inspection, bar = window.inspection, window.layer_bar
    inspection.show_layer(layer, True)
    on, labels = painted(inspection.scene, inspection.layers)
    assert any(label in text for text, _ in labels) and key in bar.legend.text()
    press(qtbot, bar.switches[layer])
    assert painted(inspection.scene, inspection.layers)[0] != on and key not in bar.legend.text()


def test_names_never_cover_each_other_on_a_dense_page(make_window, write_page):
    cells = "".join(f"<div style='border:1px solid;margin:2px'>cell {i}</div>" for i in range(400))
    window = make_window(write_page(f"<div style='display:grid;grid-template-columns:repeat(20,1fr)'>{cells}</div>"))
    window.inspection.set("vips.pdoc", 10)
    _, labels = painted(window.inspection.scene, {"blocks"})
    assert len(labels) > 40
    assert not any(one.intersects(other) for (_, one), (_, other) in combinations(labels, 2))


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
    assert (view.zoom, view.web.x()) == (1, -200)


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
    for role, colour in (("title", "#d55e00"), ("keywords", "#cc79a7")):
        y = scene.geometry.of(scene.result.chosen[role][0])[1] / height * image.height()
        assert image.pixelColor(image.width() // 2, int(y) + 2).name() == colour
    press(qtbot, view.strip)
    bar = view.verticalScrollBar()
    assert bar.value() + bar.pageStep() / 2 == pytest.approx(height / 2, abs=10)
