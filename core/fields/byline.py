"""The stages for the author and the date. Each is sought around the title, or in a thread's first post."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Finding, Span, Step, Verdict
from blocklens.core.base.wording import capitalised, quoted
from blocklens.core.page.page import Page
from blocklens.core.signals.author import find_author
from blocklens.core.signals.byline import Fact
from blocklens.core.signals.date import find_date
from blocklens.core.signals.posts import Discussion
from blocklens.core.stage import Context, Stage


def _byline_stage(name: str, search: Callable[[Page, Nodes, Sequence[range]], Fact | None]) -> Stage[Finding]:
    def find(context: Context) -> Finding:
        discussion = context.answer("posts")
        comments = [one.frame for one in discussion.comments] if isinstance(discussion, Discussion) else []
        fact, steps = search(context.page, context.answer("title").nodes, comments), []
        first_post = _of_first_post(discussion, name)
        if first_post and not (fact and fact.is_declared):
            if fact:
                sentence = f"{quoted(fact.value)} is passed over, since the thread's first post has its own {name}."
                steps.append(_step(Verdict.REFUSED, fact, sentence))
            fact = first_post
        if fact is None:
            return Finding(
                steps=[Step("search", Verdict.NOTED, None, "the page's metadata has none, and no byline shows one.")]
            )
        steps.append(_step(Verdict.TAKEN, fact, f"{quoted(fact.value)}. {capitalised(fact.reason)}"))
        return Finding(np.unique(fact.nodes), steps, [fact.value], [fact.origin])

    return Stage(f"the search for the {name}", find, role=name, reads=["title", "posts"])


def _of_first_post(discussion: Finding, name: str) -> Fact | None:
    if not (isinstance(discussion, Discussion) and discussion.is_thread and discussion.posts):
        return None
    fact: Fact | None = getattr(discussion.posts[0], name)
    return fact and replace(fact, origin="first post", reason="it comes from the thread's first post.")


def _step(verdict: Verdict, fact: Fact, sentence: str) -> Step:
    if len(fact.nodes):
        return Step("search", verdict, Span(fact.origin, fact.nodes), sentence)
    return Step("search", Verdict.NOTED, None, sentence)


AUTHOR = _byline_stage("author", find_author)
DATE = _byline_stage("date", find_date)
