"""The mark of text that a page has twice, as it may for a wide screen and for a narrow one."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from blocklens.core.methods.policy.mark import Landmarks, Marked
from blocklens.core.page.class_names import first_class
from blocklens.core.page.page import Page, Paragraph

_SHORTEST_COPY = 40
"""It is in bytes, for a run of paragraphs."""


def second_copy(on: Landmarks) -> Iterator[Marked]:
    """A refrain is marked up as it was the first time, and a post may quote another. Neither is a copy."""
    paragraphs, originals = on.page.paragraphs, _originals(on)
    for is_copy, numbers in groupby(range(len(paragraphs)), originals.__contains__):
        run = list(numbers)
        if is_copy and sum(paragraphs[at].size for at in run) >= _SHORTEST_COPY:
            for at in run:
                yield Marked(paragraphs[at].nodes, "the body has this text already.", [originals[at].nodes])


def _originals(on: Landmarks) -> dict[int, Paragraph]:
    """Return the original of each paragraph that is a copy. It is the one in the running text, or else the first."""
    page, in_posts = on.page, set(on.discussion.nodes.tolist())
    with_text = defaultdict[str, list[int]](list)
    for at, paragraph in enumerate(page.paragraphs):
        with_text[page.flow.text(paragraph.nodes)].append(at)
    originals = {}
    for same in (numbers for numbers in with_text.values() if len(numbers) > 1):
        twins = {at: page.paragraphs[at] for at in same}
        original = next((one for one in twins.values() if on.running_text.sizes[one.nodes[0]]), twins[same[0]])
        for at, twin in twins.items():
            is_meant = twin.nodes[0] in in_posts or page.flow.code[twin.nodes[0]] >= 0
            if not is_meant and not _is_marked_up_alike(page, twin.container, original.container):
                originals[at] = original
    return originals


def _is_marked_up_alike(page: Page, one: int, other: int) -> bool:
    """Both have the same tags and first classes, all the way up to the element that they share."""
    snapshot = page.snapshot
    while one != other:
        kinds = {(snapshot.tags[node], first_class(snapshot.attribute(node, "class"))) for node in (one, other)}
        if len(kinds) > 1:
            return False
        one, other = snapshot.parents[one], snapshot.parents[other]
    return True
