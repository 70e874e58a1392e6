"""The stages of `regions`, most of which the other methods share."""

from blocklens.core.base.trace import Finding
from blocklens.core.methods.policy.stage import Policy
from blocklens.core.methods.regions import body, keywords, placement, title
from blocklens.core.methods.regions.body_additions import READERS_OF_RUNNING_TEXT, BodySearchWithAdditions
from blocklens.core.methods.regions.keyword_additions import KeywordSearchWithAdditions
from blocklens.core.methods.regions.title_additions import TitleSearchWithAdditions
from blocklens.core.signals import running_text
from blocklens.core.signals.posts import POSTS
from blocklens.core.signals.running_text import RunningText
from blocklens.core.stage import Context, Stage
from blocklens.core.vips.stage import BLOCKS, blocks_if_rendered


def _find_title(context: Context) -> Finding:
    return TitleSearchWithAdditions(context.page, blocks_if_rendered(context), context).run()


TITLE = Stage(
    "the title search",
    _find_title,
    role="title",
    settings=[*title.SECTION.settings, *placement.SECTION.settings],
    uses=[BLOCKS],
    is_patent=True,
)


def running_text_under(title: Stage[Finding]) -> Stage[RunningText]:
    def find(context: Context) -> RunningText:
        nodes = context.result(title).nodes
        return running_text.find_running_text(context.page, nodes, context, is_traced=context.is_traced)

    return Stage("the running text", find, settings=running_text.SECTION.settings, uses=[title])


RUNNING_TEXT = running_text_under(TITLE)


def running_text_if_used(context: Context) -> RunningText:
    return context.result_if_used(RUNNING_TEXT) or RunningText.none_on(context.page)


def _find_body(context: Context) -> Finding:
    return BodySearchWithAdditions(context.page, context.result(BLOCKS), context, running_text_if_used(context)).run()


BODY = Stage(
    "regions",
    _find_body,
    role="body",
    settings=[*body.SECTION.settings, *placement.SECTION.settings],
    uses=[BLOCKS],
    uses_for={RUNNING_TEXT: READERS_OF_RUNNING_TEXT},
    is_patent=True,
)


_POLICY = Policy(is_for_auto=False, title=TITLE, running_text=RUNNING_TEXT)
CLEAN_BODY = _POLICY.applied_to(BODY)


def _find_keywords(context: Context) -> keywords.Keywords:
    tree = blocks_if_rendered(context)
    if tree is None:
        return keywords.declared_keywords(context.page)
    title, body = context.result(TITLE).nodes, context.result(CLEAN_BODY).nodes
    return KeywordSearchWithAdditions(context.page, tree, context, title, body).run(is_traced=context.is_traced)


KEYWORDS = Stage(
    "the keyword search",
    _find_keywords,
    role="keywords",
    settings=keywords.SECTION.settings,
    uses=[BLOCKS, TITLE, CLEAN_BODY],
    is_patent=True,
)


def around_body(*own: Stage[Finding]) -> list[Stage[Finding]]:
    """Returns all the stages of a method that only has a body of its own, and takes the rest from `regions`."""
    clean = CLEAN_BODY if own[-1] is BODY else _POLICY.applied_to(own[-1])
    return [TITLE, RUNNING_TEXT, *own, clean, KEYWORDS, _POLICY.after_keywords(clean, KEYWORDS), POSTS]
