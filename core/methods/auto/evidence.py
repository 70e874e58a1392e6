"""What the model is shown of a page. It learned from the other stages at their defaults, so it always sees those."""

from dataclasses import dataclass

from blocklens.core.base.trace import Finding
from blocklens.core.methods.regions import stages as regions
from blocklens.core.methods.regions.title_additions import TitleSearchWithAdditions
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import POSTS, Discussion
from blocklens.core.signals.running_text import RunningText
from blocklens.core.stage import Context, Stage


@dataclass(frozen=True)
class Evidence:
    page: Page
    title: Finding
    """This is the title that the search of `regions` finds."""
    running_text: RunningText
    discussion: Discussion


def evidence_under(title: Stage[Finding], running_text: Stage[RunningText]) -> Stage[Evidence]:
    def gather(context: Context) -> Evidence:
        at_defaults = context.at_defaults
        return Evidence(context.page, at_defaults(title), at_defaults(running_text), at_defaults(POSTS))

    return Stage("the evidence", gather)


def _find_title_without_blocks(context: Context) -> Finding:
    return TitleSearchWithAdditions(context.page, None, context).run()


_TITLE = Stage("the title search", _find_title_without_blocks, settings=regions.TITLE.settings)
EVIDENCE = evidence_under(_TITLE, regions.running_text_under(_TITLE))
RUNNING_TEXT = Stage("the running text", lambda context: context.result(EVIDENCE).running_text, uses=[EVIDENCE])
