"""The block tree as a stage."""

from blocklens.core.stage import Context, Stage
from blocklens.core.vips import weights
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.tree import Tree


def _build(context: Context) -> Tree:
    page = context.page
    return Tree(page.once(Layout), page.once(weights.read_cues), weights.cue_weights(context))


BLOCKS = Stage("VIPS", _build, settings=weights.CUES)


def blocks_if_rendered(context: Context) -> Tree | None:
    return context.result(BLOCKS) if context.page.snapshot.rendered else None
