"""What there is to say beside the fields: the kind of page, and its posts or comments."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.trace import Verdict
from blocklens.core.base.wording import capitalised, counted, quoted
from blocklens.core.kinds.stage import KIND, PageKind
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.signals.posts import Discussion


@dataclass(frozen=True)
class Remark:
    heading: str
    sentence: str
    working: str = ""
    """This says how it was found. It is one click further."""

    def __str__(self) -> str:
        return f"{self.heading}: {self.sentence}"


def remarks_on(result: Analysis, node: int | None) -> list[Remark]:
    if node is not None:
        return [remark] if (remark := _about_node(result.discussion, node)) else []
    kind = result.by_stage.get(KIND)
    about_kind = [Remark("Page", kind.verdict, kind.reason)] if isinstance(kind, PageKind) else []
    return [*about_kind, _about_discussion(result)]


def _about_discussion(result: Analysis) -> Remark:
    found = result.discussion
    told = [step for step in found.steps if step.subject is None]
    if not found.posts:
        reason = told[0].sentence if told[0].verdict == Verdict.REFUSED else "the site's rules drop them all."
        return Remark("Comments", "none found", capitalised(reason))
    in_body = sum(bool(np.isin(post.nodes, result.findings["body"].nodes).any()) for post in found.posts)
    if in_body == 0:
        place = "kept out of the body"
    else:
        place = "in the body" if in_body == len(found.posts) else f"{in_body} of them in the body"
    working = " ".join(capitalised(step.sentence) for step in told)
    return Remark(f"{found.noun}s".capitalize(), f"{counted(len(found.posts), found.noun)}, {place}", working)


def _about_node(found: Discussion, node: int) -> Remark | None:
    step, post = found.step_about(node), found.post_around(node)
    if step and step.verdict == Verdict.TAKEN:
        return Remark(found.noun.capitalize(), step.sentence)
    if step:
        return Remark(f"Not in a {found.noun}", step.sentence)
    if post is None:
        return None
    for name, fact in (("Author", post.author), ("Date", post.date)):
        if fact and node in fact.nodes:
            return Remark(f"{name} of {post.name}", f"{quoted(fact.value)}. {capitalised(fact.reason)}")
    return Remark(f"Not in a {found.noun}", f"it stands beside {post.name}, but is not part of its message.")
