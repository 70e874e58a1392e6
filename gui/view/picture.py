"""The whole page with its overlay and legend, as a PNG."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF
from PySide6.QtGui import QImage, QImageWriter, QPainter, QTextDocument

from blocklens.browser.deferred import measure
from blocklens.browser.follower import Follower
from blocklens.browser.headless import load_and_wait, new_tab
from blocklens.browser.photograph import photograph
from blocklens.browser.tab import Tab
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.files import write_output
from blocklens.core.explain.account import give_account
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.level import Level
from blocklens.gui.layers import DEFAULT_LAYERS, SWITCHES, legend_html, paint_scene
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.models.open_page import OpenPage
from blocklens.gui.models.scene import Scene


def write_picture(
    page: Input, settings: Settings, layers: str | None, depth: int | None, path: Path, loading: Loading
) -> list[str]:
    """This serves the command line. It returns a sentence for each layer that was asked for and has nothing to draw."""
    known = {layer.name: layer for layer in SWITCHES}
    asked = [name for part in (layers or "").split(",") if (name := part.strip().lower())]
    if unknown := [name for name in asked if name not in known]:
        raise SettingsError(f"There is no layer {unknown[0]!r}; choose from {', '.join(known)}.")
    # A page that the command line cannot read with no browser fails here too.
    parsed = None if loading.render else measure(page, loading)
    tab = new_tab(page.source, loading)
    try:
        snapshot = load_and_wait(tab, page)
        opened = OpenPage(snapshot, lambda: parsed or snapshot, loading.timeout)
        engine = opened.engine(settings)
        result = engine.run(settings).checked()
        geometry = opened.geometry(result, snapshot.boxes)
        scene = Scene(result, opened.tree(result), geometry, give_account(engine, result), level=Level(depth))
        save_picture(tab, Follower(tab.page, snapshot), scene, DEFAULT_LAYERS if layers is None else asked, path)
    finally:
        tab.close()
    return [
        known[name].why_off(scene) or f"The layer {name} has nothing to draw for {result.method}."
        for name in asked
        if not known[name].draws(scene)
    ]


def save_picture(tab: Tab, follower: Follower, scene: Scene, layers: Collection[str], path: Path) -> None:
    taken = photograph(tab, follower)
    page = taken.image
    scene = replace(scene, geometry=scene.geometry.moved_to(taken.boxes), hovered=None)
    legend = QTextDocument()
    legend.setHtml(f'<span style="color:black">{legend_html(scene, layers)}</span>')
    legend.setTextWidth(page.width())
    # The legend goes under the page, so that a point in the picture is the same point on the page.
    image = QImage(page.width(), page.height() + round(legend.size().height()), page.format())
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        painter.drawImage(0, 0, page)
        paint_scene(Canvas(painter, taken.scale, QPointF(), page.size()), scene, layers)
        painter.translate(0, page.height())
        legend.drawContents(painter)
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    write_output(path, bytes(buffer.data().data()))
