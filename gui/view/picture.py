"""What `blocklens picture` does: load a page with no window, and save it with its overlay."""

from pathlib import Path

from blocklens.browser.deferred import measure
from blocklens.browser.follower import Follower
from blocklens.browser.headless import load_and_wait, new_tab
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.wording import some_of
from blocklens.core.explain.account import give_account
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.loading import Loading
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips.block import Block
from blocklens.core.vips.level import Level
from blocklens.core.vips.tree import Tree
from blocklens.gui.layers import DEFAULT_LAYERS, SWITCHES
from blocklens.gui.models.open_page import OpenPage
from blocklens.gui.models.scene import Scene
from blocklens.gui.view.figure import Framing, save_figure


def write_picture(
    page: Input,
    settings: Settings,
    loading: Loading,
    path: Path,
    form: str,
    *,
    layers: str | None,
    depth: int | None,
    crop: str | None,
    scale: float,
    name_size: float | None,
) -> list[str]:
    """Return sentences for the user, such as for a layer that was asked for and has nothing to draw."""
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
        framing = Framing(None if crop is None else _block_named(scene.tree, crop), scale, name_size)
        shown = DEFAULT_LAYERS if layers is None else asked
        notes = save_figure(tab, Follower(tab.page, snapshot), scene, shown, framing, path, form)
    finally:
        tab.close()
    return notes + [
        known[name].why_off(scene) or f"The layer {name} has nothing to draw for {result.method}."
        for name in asked
        if not known[name].draws(scene)
    ]


def _block_named(tree: Tree, name: str) -> Block:
    if block := tree.find(name):
        return block
    top = some_of([one.name for one in tree.root.children or [tree.root]])
    raise SettingsError(f"The page has no block {name!r}. At the top it has {top}; `blocklens segment` lists the rest.")
