"""Blocks of code, and what a highlighter puts in and around them: line numbers, a copy button, the language's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.signals.code_language import language_of

_BUTTON = re.compile(
    r"(copy|copied)( code| to clipboard)?!?|content_copy|view (raw|plain|source)|kopieren|copier|copiar|コピー"
    r"|(一键|登录后|点击)?复制(代码)?|複製",
    re.IGNORECASE,
)
_TEXTS_AROUND = 4


@dataclass(frozen=True)
class Listing:
    code: list[int]
    numbers: list[int]
    buttons: list[int]
    before: int
    """This is the text before all of those, or -1."""


def find_listings(page: Page) -> list[Listing]:
    flow = page.flow
    if max(flow.code) < 0:
        return []
    blocks, start = [], 0
    for block, run in groupby(flow.texts, flow.code.__getitem__):
        stop = start + len(list(run))
        if block >= 0:
            blocks.append((block, start, stop))
        start = stop
    gutters = {
        block for (block, start, stop), following in pairwise(blocks) if _is_gutter(page, start, stop, following[1:])
    }
    return [_listing(page, block, start, stop, gutters) for block, start, stop in blocks if block not in gutters]


def _is_gutter(page: Page, start: int, stop: int, following: tuple[int, int]) -> bool:
    """A block that only counts the lines of the next one stands in a cell beside it, or is named for it."""
    texts, snapshot = page.flow.texts[start:stop], page.snapshot
    if following[0] != stop or not _count_up(page, texts):
        return False
    around = [*snapshot.ancestors(texts[0])][:6]
    return any(snapshot.tags[one] == "td" or class_names.LINE_NUMBERS.search(page.names[one]) for one in around)


def _listing(page: Page, block: int, start: int, stop: int, gutters: set[int]) -> Listing:
    flow, texts = page.flow, page.flow.texts
    inside = texts[start:stop]
    numbers = _named_numbers(page, block) or _numbers_that_start_lines(page, inside)
    buttons = [
        text for text in {*inside[:2], *inside[-2:]} if _is_button(page, text) and _is_control(page, text, block)
    ]
    before = -1
    for at, step in ((start - 1, -1), (stop, 1)):
        beside = takewhile(lambda text: _is_number_beside(page, text, gutters), _texts_from(texts, at, step))
        counted = sorted(beside)
        is_column = len(counted) > 1 or (counted and flow.code[counted[0]] in gutters)
        if _count_up(page, counted) and (is_column or (flow.text(counted) == "1" and "\n" not in flow.text(inside))):
            numbers += counted
            at += step * len(counted)
        for _ in range(_TEXTS_AROUND):
            if 0 <= at < len(texts) and flow.code[texts[at]] < 0 and _is_label(page, texts[at], block, step):
                buttons.append(texts[at])
                at += step
        if step < 0 and at >= 0:
            before = texts[at]
    left_out = {*numbers, *buttons}
    return Listing([text for text in inside if text not in left_out], sorted(numbers), sorted(buttons), before)


def _texts_from(texts: list[int], at: int, step: int) -> Iterator[int]:
    return (texts[i] for i in range(at, len(texts) if step > 0 else -1, step))


def _is_number_beside(page: Page, text: int, gutters: set[int]) -> bool:
    flow = page.flow
    return flow.code[text] in gutters or (flow.code[text] < 0 and "".join(flow.pieces[text].split()).isdecimal())


def _count_up(page: Page, texts: list[int]) -> bool:
    words = " ".join(page.flow.pieces[text].rstrip(".:|│") for text in texts).split()
    if not words or not all(word.isdecimal() and len(word) < 7 for word in words):
        return False
    return all(int(second) == int(first) + 1 for first, second in pairwise(words))


def _named_numbers(page: Page, block: int) -> list[int]:
    snapshot, pieces = page.snapshot, page.flow.pieces
    found: list[int] = []
    node = block + 1
    while node < snapshot.ends[block]:
        held = range(node, snapshot.ends[node])
        if snapshot.attributes[node] and class_names.LINE_NUMBERS.search(page.names[node]):
            texts = [one for one in held if pieces[one]]
            if all("".join(pieces[one].split()).rstrip(".:").isdecimal() for one in texts):
                found += texts
                node = held.stop - 1
        node += 1
    return found


def _numbers_that_start_lines(page: Page, inside: list[int]) -> list[int]:
    """Every line starts with the next number, in an element of its own that is not styled as a number in the code."""
    flow, snapshot = page.flow, page.snapshot
    starts = [text for text in inside if text == inside[0] or "\n" in flow.gaps[text]]
    # Each line may be a row, with its number in the first of two boxes.
    if starts == inside or all(snapshot.tags[flow.containers[text]] == "td" for text in inside):
        starts = [text for text in inside if snapshot.places[flow.containers[text]] == 1]
    if not 1 < len(starts) < len(inside) or any("\n" in flow.pieces[text] for text in inside):
        return []
    parents = [snapshot.parents[text] for text in starts]
    is_alone = all(
        snapshot.ends[one] == one + 2 and not class_names.NUMBER_IN_CODE.search(page.names[one]) for one in parents
    )
    return starts if is_alone and _count_up(page, starts) else []


def _is_button(page: Page, text: int) -> bool:
    return _BUTTON.fullmatch(page.flow.pieces[text]) is not None


def _is_control(page: Page, text: int, block: int) -> bool:
    """Inside code, "copy" may as well be the name of a function."""
    around = takewhile(lambda one: one > block, page.snapshot.ancestors(text))
    is_named = any(
        page.snapshot.tags[one] == "button" or class_names.CODE_BUTTON.search(page.names[one]) for one in around
    )
    return is_named or not page.flow.pieces[text].isascii()


def _is_label(page: Page, text: int, block: int, step: int) -> bool:
    snapshot, piece = page.snapshot, page.flow.pieces[text]
    if len(piece) > 20 or snapshot.tags[page.flow.containers[text]] in ("p", "h2", "h3", "h4", "h5", "dt"):
        return False
    return _is_button(page, text) or (step < 0 and piece.lower() == language_of(page, block))
