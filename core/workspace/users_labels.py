"""The label of a user's field, from the engine's answer or from the text that was picked."""

from collections.abc import Sequence

from blocklens.core.base.trace import Finding
from blocklens.core.fields import Field
from blocklens.core.page.alignment import Mark
from blocklens.core.rules.values import address_holder, wants_address
from blocklens.core.workspace.labels import GIVEN, Passage, Passages, joined
from blocklens.core.workspace.places import Loose, Placed, Places


def proposed(places: Places, field: Field, finding: Finding) -> Passages:
    """The label is the page's own text where that reads as the answer, and is otherwise written out."""
    shown = passages(places, field, Placed(tuple(places.marks_of(finding.nodes))))
    value = field.type.value_of_label(joined(shown), places.page.snapshot.head.language)
    if value == field.type.value(finding.texts):
        return shown
    return tuple(Passage(GIVEN, 0, field.type.label_of(text)) for text in finding.texts)


def picked(places: Places, field: Field, kept: Placed, pick: Sequence[Mark]) -> Passages:
    """A list grows by the pick, beside what is `kept` of it. A field that is named for a link takes the address."""
    page, new = places.page, Placed(tuple(pick))
    holders = dict.fromkeys(address_holder(page, mark.node) for mark in pick if page.snapshot.has_html)
    links = [one for one in holders if one is not None and wants_address(field, page, one)]
    if links and len(links) == len(holders) and not field.type.must_be:
        addresses = (page.dom.element_of(link).attr("href") or "" for link in links)
        new = Placed(loose=tuple(Loose(-1, Passage(GIVEN, 0, address.strip())) for address in addresses))
    if field.type.is_list:
        return passages(places, field, Placed((*kept.marks, *new.marks), tuple(dict.fromkeys(kept.loose + new.loose))))
    return passages(places, field, Placed(new.marks, new.loose[:1]))


def passages(places: Places, field: Field, placed: Placed) -> Passages:
    """An item of a list is a line of the page. Links side by side, and texts that do not touch, are items too."""
    if not field.type.is_list:
        return places.passages(placed)
    items: list[list[Mark]] = []
    for mark in sorted(placed.marks):
        if items and _is_one_item(places, items[-1][-1], mark):
            items[-1].append(mark)
        else:
            items.append([mark])
    shown = (passage for item in items for passage in places.passages(Placed(tuple(item))))
    return (*shown, *(one.passage for one in placed.loose))


def _is_one_item(places: Places, last: Mark, mark: Mark) -> bool:
    flow = places.page.flow
    links = {int(flow.links[last.node]), int(flow.links[mark.node])} - {-1}
    is_next = last.node != mark.node and flow.text_before(mark.node) == last.node
    return is_next and flow.paragraphs[last.node] == flow.paragraphs[mark.node] and len(links) < 2
