"""What the model is shown of a page. It learned from the other stages at their defaults, so it always sees those."""

from dataclasses import dataclass

from blocklens.core.base.trace import Finding
from blocklens.core.methods.regions.stages import RUNNING_TEXT, TITLE
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import POSTS, Discussion
from blocklens.core.signals.running_text import RunningText
from blocklens.core.stage import Context, Stage
from blocklens.core.vips.stage import BLOCKS
from blocklens.core.vips.tree import Tree


@dataclass(frozen=True)
class Evidence:
    page: Page
    tree: Tree | None
    """A page that was not rendered has no blocks."""
    title: Finding
    """This is the title that `regions` finds."""
    running_text: RunningText
    discussion: Discussion


def _gather(context: Context) -> Evidence:
    at_defaults = context.at_defaults
    tree = at_defaults(BLOCKS) if context.page.snapshot.rendered else None
    return Evidence(context.page, tree, at_defaults(TITLE), at_defaults(RUNNING_TEXT), at_defaults(POSTS))


EVIDENCE = Stage("the evidence", _gather)
