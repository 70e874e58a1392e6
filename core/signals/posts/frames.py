"""The frame around a message: the part of the page that belongs to it and to no other, with its writer and time."""

from collections import Counter
from typing import NamedTuple

from blocklens.core.page.page import Page
from blocklens.core.signals.posts.cues import Cues, between

# The most bytes of writing that a frame may have beside its message, such as the writer's rank and motto.
_MOST_BESIDE = 600
# The writer and time may be in rows above the message. These limit such rows' bytes of writing, and their number.
_MOST_IN_HEAD, _MOST_HEAD_ROWS = 150, 4


class Item(NamedTuple):
    message: range
    """These are the nodes of an element, up to the first reply that is nested in it."""
    frame: range
    times: list[int]
    writers: list[int]

    @property
    def is_signed(self) -> bool:
        return bool(self.times or self.writers)

    def outside_first(self, nodes: list[int]) -> list[int]:
        """A name or a day inside the message is usually part of a quotation."""
        return [node for node in nodes if node not in self.message] or nodes


def frame_all(page: Page, cues: Cues, messages: list[int]) -> list[Item]:
    """Frame each of some elements. Only the times and writers that have the same slot in several frames are kept."""
    items: list[Item] = []
    for before, message, after in zip([-1, *messages], messages, [*messages[1:], len(page.snapshot)], strict=False):
        items.append(_frame(page, cues, message, before, after, items[-1].frame.stop if items else 0))
    if len(items) == 1:
        return items
    times = _in_shared_slots(cues, [item.times for item in items])
    writers = _in_shared_slots(cues, [item.writers for item in items])
    return [Item(item.message, item.frame, *own) for item, *own in zip(items, times, writers, strict=True)]


def _frame(page: Page, cues: Cues, element: int, before: int, after: int, free_from: int) -> Item:
    snapshot = page.snapshot
    message = range(element, min(snapshot.ends[element], after))
    top, stop = element, message.stop

    def stands_outside(nodes: list[int]) -> bool:
        return bool(between(nodes, top, element) or between(nodes, message.stop, stop))

    most = cues.writing(message.start, message.stop) + _MOST_BESIDE
    while (parent := snapshot.parents[top]) > max(before, 0):
        end = snapshot.ends[parent]
        if end > after:
            end = _child_towards(page, parent, after)
            # The next message is in this one's frame only as a reply, in a list of its own.
            if end == after or snapshot.tags[end] not in ("ul", "ol") or snapshot.tags[top] in ("ul", "ol"):
                break
        if cues.writing(parent, end) > most or (stands_outside(cues.times) and stands_outside(cues.writers)):
            break
        if "textarea" in snapshot.tags[parent:top] or "textarea" in snapshot.tags[stop:end]:
            break
        top, stop = parent, end
    start = top
    if not stands_outside(cues.times) and not between(cues.writers, top, element):
        start = _start_of_head(page, cues, top, free_from)
    return Item(message, range(start, stop), between(cues.times, start, stop), between(cues.writers, start, stop))


def _start_of_head(page: Page, cues: Cues, top: int, free_from: int) -> int:
    """The writer and the time may have a row of their own, before the message's."""
    parent, row, start = page.snapshot.parents[top], top, top
    for _ in range(_MOST_HEAD_ROWS):
        if row - 1 <= parent:
            break
        row = _child_towards(page, parent, row - 1)
        if row < free_from or cues.writing(row, top) > _MOST_IN_HEAD:
            break
        if between(cues.times, row, start) or between(cues.writers, row, start):
            start = row
    return start


def _child_towards(page: Page, ancestor: int, node: int) -> int:
    parents = page.snapshot.parents
    while parents[node] > ancestor:
        node = parents[node]
    return node


def _in_shared_slots(cues: Cues, nodes_by_item: list[list[int]]) -> list[list[int]]:
    slots = {node: cues.slot(node) for nodes in nodes_by_item for node in nodes}
    uses = Counter(slot for nodes in nodes_by_item for slot in {slots[node] for node in nodes})
    # The opening post often has slots of its own, and a stray element of the same kind has other ones too.
    shared = [[node for node in nodes if uses[slots[node]] > 1] for nodes in nodes_by_item]
    if sum(map(bool, shared)) > 0.6 * len(shared) and not shared[0]:
        shared[0] = nodes_by_item[0]
    elif addresses := {cues.address(node) for node in shared[0]} - {""}:
        shared[0] = [node for node in nodes_by_item[0] if node in shared[0] or cues.address(node) in addresses]
    return shared
