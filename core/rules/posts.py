"""Mending a thread by rules: which elements are its posts, and who wrote each and when."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from blocklens.core.base.nodes import no_nodes
from blocklens.core.base.notes import Note
from blocklens.core.base.trace import Step, Verdict
from blocklens.core.base.wording import counted
from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.rules.rule import Rule
from blocklens.core.rules.selector import Matches
from blocklens.core.signals.byline import Fact
from blocklens.core.signals.posts import Discussion
from blocklens.core.signals.posts.post import Post


@dataclass(frozen=True, eq=False)
class RuledDiscussion(Discussion):
    misses: Mapping[Rule, Note] = field(default_factory=dict)


def with_posts(found: Discussion, rule: Rule, matches: Matches) -> Discussion:
    """Each match is the message of one post. It keeps the author and the date that the search had found for it."""
    page, ends = matches.page, matches.page.snapshot.ends
    messages = [node for node in sorted(matches.shown) if page.flow.lengths[node : ends[node]].any()]
    # A reply may stand inside the post that it answers, and its text is then its own.
    owners = np.full(len(ends), -1)
    for node in messages:
        owners[node : ends[node]] = node
    posts: list[Post] = []
    for number, node in enumerate(messages):
        inside = np.arange(node, ends[node])
        texts = inside[(owners[inside] == node) & (page.flow.lengths[inside] > 0)]
        if len(texts):
            old = found.post_around(int(texts[0]))
            frame = _frame(page, node, messages[max(number - 1, 0) : number + 2])
            author, date = (old.author, old.date) if old else (None, None)
            posts.append(Post(f"post {len(posts) + 1}", texts, frame, author, date))
    steps = [Step("rules", Verdict.NOTED, None, f"the rule {rule} gives {counted(len(posts), 'post')}.")]
    steps += [Step("rules", Verdict.TAKEN, post, f"it is {post.name}, by the rule {rule}.") for post in posts]
    nodes = np.concatenate([no_nodes(), *(post.nodes for post in posts)])
    return replace(found, nodes=np.sort(nodes), steps=steps, posts=posts, is_thread=bool(posts))


def with_credits(found: Discussion, rule: Rule, matches: Matches) -> Discussion | None:
    """Give each post the author or the date that stands with it. Return None where the rule gives none to any."""
    page, name = matches.page, rule.kind.removeprefix("post_")
    facts: dict[int, Fact] = {}
    for match in matches.found:
        where = Matches(page, [match]).with_owners
        if (texts := FIELDS[name].type.read(page, match)) and texts[0] and (node := _nearest_shown(where)) is not None:
            facts.setdefault(node, Fact(texts[0], f"rule {rule.selector}", f"the rule {rule} matches it.", where.nodes))
    given = {number: facts[node] for number, node in _shared_out(found.posts, sorted(facts)).items()}
    if not given:
        return None
    posts, steps = list(found.posts), list(found.steps)
    for number, fact in given.items():
        post = posts[number]
        posts[number] = replace(post, author=fact) if name == "author" else replace(post, date=fact)
        sentence = f"it is {post.name}, and the rule {rule} gives its {name} as “{fact.value}”."
        steps.append(Step("rules", Verdict.TAKEN, posts[number], sentence))
    return replace(found, posts=posts, steps=steps)


def _frame(page: Page, message: int, neighbours: Sequence[int]) -> range:
    """A post's frame is the largest element that holds its message and no other."""
    snapshot, frame = page.snapshot, message
    for ancestor in snapshot.ancestors(message):
        if any(other != message and snapshot.holds(ancestor, other) for other in neighbours):
            break
        frame = ancestor
    return range(frame, snapshot.ends[frame])


def _nearest_shown(where: Matches) -> int | None:
    """A hidden match, such as a `meta` element, stands where the element around it does."""
    around = (one for match in where.found if not isinstance(match, str) for one in (match, *match.ancestors))
    return next((node for one in around if (node := where.page.dom.node_of(one)) is not None), None)


def _shared_out(posts: Sequence[Post], nodes: list[int]) -> dict[int, int]:
    """Give posts their matches, by number: the first in the post's frame, or else the nearest between two frames."""
    starts = [post.frame.start for post in posts]
    given: dict[int, int] = {}
    gaps: dict[int, list[int]] = {}
    for node in nodes:
        before = bisect_right(starts, node) - 1
        if before >= 0 and node in posts[before].frame:
            given.setdefault(before, node)
        else:
            gaps.setdefault(before, []).append(node)
    if 2 * len(given) > len(posts):
        # The template has them inside, so the others, such as names in a sidebar, belong to no post.
        return given
    if -1 not in gaps and len(posts) - 1 in gaps:
        # They stand after their posts.
        return {before: found[0] for before, found in gaps.items()} | given
    return {before + 1: found[-1] for before, found in gaps.items() if before + 1 < len(posts)} | given
