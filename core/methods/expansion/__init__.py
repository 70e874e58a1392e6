"""`expansion`: `patent` has the patent's steps, and `additions` has ours."""

from blocklens.core.methods.expansion.additions import RUNNING_TEXT_ONLY, ExpansionWithAdditions
from blocklens.core.methods.expansion.patent import SECTION, ExpandedBody
from blocklens.core.methods.method import Method
from blocklens.core.methods.regions.stages import RUNNING_TEXT, TITLE, around_body, running_text_if_used
from blocklens.core.stage import Context, Stage


def _find_body(context: Context) -> ExpandedBody:
    title = context.result(TITLE).nodes
    return ExpansionWithAdditions(context.page, title, context, running_text_if_used(context)).run()


BODY = Stage(
    "expansion",
    _find_body,
    role="body",
    settings=SECTION.settings,
    uses=[TITLE],
    uses_for={RUNNING_TEXT: [RUNNING_TEXT_ONLY]},
    is_patent=True,
)
METHOD = Method(
    "Patent: takes the HTML elements from the first <p> or <br> to the last.", around_body(BODY), needs_layout=False
)
