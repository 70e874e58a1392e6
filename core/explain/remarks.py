"""What there is to say of the posts or comments, for a node or for the whole page."""

from dataclasses import dataclass

from blocklens.core.base.trace import Verdict
from blocklens.core.base.wording import capitalised, counted, quoted
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.signals.posts import Discussion


@dataclass(frozen=True)
class Remark:
    heading: str
    sentence: str

    def __str__(self) -> str:
        return f"{self.heading}: {self.sentence}"


def remarks_on(result: Analysis, node: int | None) -> list[Remark]:
    about_posts = _about_discussion(result.discussion) if node is None else _about_node(result.discussion, node)
    return [about_posts] if about_posts else []


def _about_discussion(found: Discussion) -> Remark:
    told = [step for step in found.steps if step.subject is None]
    sentence = " ".join([told[0].sentence, *(capitalised(step.sentence) for step in told[1:])])
    heading = counted(len(found.posts), found.noun) if found.posts else "No posts or comments"
    return Remark(heading, sentence)


def _about_node(found: Discussion, node: int) -> Remark | None:
    step, post = found.step_about(node), found.post_around(node)
    if step and step.verdict == Verdict.TAKEN:
        return Remark(found.noun.capitalize(), step.sentence)
    if step:
        return Remark(f"Not in a {found.noun}", step.sentence)
    if post is None:
        return None
    for name, fact in (("Writer", post.author), ("Day", post.date)):
        if fact and node in fact.nodes:
            return Remark(f"{name} of {post.name}", f"{quoted(fact.value)}. {capitalised(fact.reason)}")
    return Remark(f"Not in a {found.noun}", f"it belongs to the template around the message of {post.name}.")
