"""The marks of text that a page has twice, as it may for a wide screen and for a narrow one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page.class_names import first_class
from blocklens.core.page.page import Page, Paragraph

_SHORTEST_COPY = 40


def second_copy(on: Landmarks) -> Iterator[Marked]:
    """A refrain is marked up as it was the first time, and a post may quote another. Neither is a copy."""
    texts = [on.page.flow.text(line.nodes) for line in on.lines().values()]
    if len(set(texts)) == len(texts):
        return
    paragraphs, originals = on.page.paragraphs, _originals(on)
    for is_copy, numbers in groupby(range(len(paragraphs)), originals.__contains__):
        run = list(numbers)
        if is_copy and sum(paragraphs[at].size for at in run) >= _SHORTEST_COPY:
            for at in run:
                yield Marked(paragraphs[at].nodes, "the body has this text already.", [originals[at].nodes])


def repeated_fold(on: Landmarks) -> Iterator[Marked]:
    """A page may have one text as tabs for a wide screen, and as folds for a narrow one."""
    page, flow = on.page, on.page.flow
    if not page.snapshot.unfolded:
        return
    folded = {node for fold in page.snapshot.unfolded for node in inside(page, fold)}
    places: dict[str, list[int]] = {}
    for paragraph in page.paragraphs:
        places.setdefault(flow.line(paragraph.nodes), []).append(paragraph.nodes[0])
    for fold in page.snapshot.unfolded:
        lines = [flow.line(texts) for texts in flow.by_paragraph(inside(page, fold))]
        twins = [[one for one in places.get(line, ()) if one < fold or one not in folded] for line in lines]
        if sum(map(len, lines)) >= _SHORTEST_COPY and all(twins):
            yield Marked(inside(page, fold), "it is folded, and the body has its text already.", twins)


def start_of_fold(on: Landmarks) -> Iterator[Marked]:
    page, snapshot = on.page, on.page.snapshot
    for fold in snapshot.unfolded:
        sibling = fold - 1
        while snapshot.parents[sibling] > snapshot.parents[fold]:
            sibling = snapshot.parents[sibling]
        if sibling <= snapshot.parents[fold] or sibling in snapshot.unfolded:
            continue
        opening = re.split(r"\.\.\.|…", page.flow.line(inside(page, sibling)))[0].strip()
        if len(opening) >= _SHORTEST_COPY and page.flow.line(inside(page, fold)).startswith(opening):
            reason = "it is only the start of the folded text after it."
            yield Marked(inside(page, sibling), reason, [inside(page, fold)])


def _originals(on: Landmarks) -> dict[int, Paragraph]:
    """Return the original of each paragraph that is a copy. It is the one in the running text, or else the first."""
    page, in_posts = on.page, set(on.discussion.nodes.tolist())
    with_text = defaultdict[str, list[int]](list)
    for at, paragraph in enumerate(page.paragraphs):
        with_text[page.flow.text(paragraph.nodes)].append(at)
    originals = {}
    for same in (numbers for numbers in with_text.values() if len(numbers) > 1):
        twins = {at: page.paragraphs[at] for at in same}
        original = next((one for one in twins.values() if _is_in_own_text(on, one)), twins[same[0]])
        for at, twin in twins.items():
            is_meant = twin.nodes[0] in in_posts or page.flow.code[twin.nodes[0]] >= 0
            if not is_meant and not _is_marked_up_alike(page, twin.container, original.container):
                originals[at] = original
    return originals


def _is_in_own_text(on: Landmarks, paragraph: Paragraph) -> bool:
    """A pull quote often comes before the paragraph that it is taken from."""
    first = paragraph.nodes[0]
    return bool(on.running_text.sizes[first]) and on.page.snapshot.nearest("blockquote", first) < 0


def _is_marked_up_alike(page: Page, one: int, other: int) -> bool:
    """Both have the same tags and first classes, all the way up to the element that they share."""
    snapshot = page.snapshot
    while one != other:
        kinds = {(snapshot.tags[node], first_class(snapshot.attribute(node, "class"))) for node in (one, other)}
        if len(kinds) > 1:
            return False
        one, other = snapshot.parents[one], snapshot.parents[other]
    return True
