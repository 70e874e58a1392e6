"""The columns that tell a list of teasers or products from an article: what repeats, and how it is made."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.markup import Kinds
from blocklens.core.methods.auto.outline import (
    Column,
    Columns,
    Outline,
    by_group,
    for_whole_page,
    numbered,
    ratio,
    running_sum,
    shifted,
)

# In bytes. A shorter link is a button or a name, and not another page's headline.
_HEADLINE = 20
_SENTENCE = 80
_MOST_CARD_PARAGRAPHS = 40


def columns(outline: Outline, kinds: Kinds, known: Columns, kind: Nodes, title: int) -> Columns:
    """`kind` numbers the paragraphs that are marked up alike, and `title` is the title's paragraph."""
    sizes, prose = outline.sizes, known["length_prose"]
    leads_away = (2 * prose < sizes) & (sizes >= _HEADLINE)
    found = _items(outline, kinds, known, leads_away) | _cards(outline, kinds, known, title)
    is_sentence = (prose >= _SENTENCE) & (known["tag_heading"] == 0)
    means = {
        "after_link": np.maximum(shifted(leads_away, -1), shifted(leads_away, -2)),
        "cut_off": known["text_cut_off"],
        "in_a_row": np.maximum(shifted(kind, -1) == kind, shifted(kind, 1) == kind),
        "stopped": known["text_last"] == 1,
        "teasers": found["item_leads_away"] > 0,
        "quoted": known["declared_summary"] >= 20,
    }
    total = by_group(kind, sizes)
    found |= {f"alike_kind_{name}": by_group(kind, sizes * values) / total for name, values in means.items()}
    # An article's kind of paragraph starts soon after the title, before any other kind has said much.
    at = np.arange(len(sizes))
    starts = np.full(kind.max() + 1, len(at) - 1)
    np.minimum.at(starts, kind[at > title], at[at > title])
    for name, values in (("sentences", prose * is_sentence), ("links", leads_away)):
        before = running_sum(values)
        found[f"alike_kind_{name}_before"] = before[starts[kind]] - before[title + 1]
    return found


def _items(outline: Outline, kinds: Kinds, known: Columns, leads_away: Column) -> Columns:
    """A paragraph's item is the nearest element around it that holds others too, and has two or more twins."""
    start, stop = outline.spans
    everything = np.arange(len(start))
    is_item = (stop - start > 1) & (kinds.twins > 2)
    items = outline.from_ancestors(np.where(is_item, everything, 0), np.maximum)[outline.firsts]
    is_heading = known["tag_heading"] > 0
    found = {
        "item_twins": kinds.twins[items],
        "item_paragraphs": stop[items] - start[items],
        "item_size": outline.sum_of_paragraphs(outline.sizes, items),
        "item_leads_away": outline.sum_of_paragraphs(leads_away, items),
        "item_linked_headings": outline.sum_of_paragraphs(leads_away & is_heading, items),
        "item_headings": outline.sum_of_paragraphs(is_heading, items),
        "item_prices": outline.sum_of_paragraphs(known["text_prices"] > 0, items),
        "item_pictures": outline.sum_of_nodes(kinds.having("img"), items),
        "item_place": np.arange(len(items)) - start[items],
        "item_list_share": by_group(kinds.paths[items], outline.sizes) / outline.sizes.sum(),
    }
    found["item_own_share"] = ratio(outline.sizes, found["item_size"])
    in_items = outline.sizes[(items > 0) & (found["item_leads_away"] > 0)].sum() / outline.sizes.sum()
    found = {name: np.where(items > 0, values, -1) for name, values in found.items()}
    return found | {"page_teasers": np.full(len(items), in_items)}


def _cards(outline: Outline, kinds: Kinds, known: Columns, title: int) -> Columns:
    """A card is a small element with a link, and two or more like it beside it. A listing has one large set of them."""
    start, stop = outline.spans
    nodes, count = np.arange(len(start)), stop - start
    alike = numbered((outline.parents * len(nodes) + kinds.own).tolist())
    siblings = np.bincount(alike)[alike]
    has_link, has_picture = (outline.sum_of_nodes(kinds.having(tag), nodes) > 0 for tag in ("a", "img"))
    is_card = (siblings > 2) & (count < _MOST_CARD_PARAGRAPHS) & has_link & (has_picture | (count > 1))
    outermost = outline.from_ancestors(np.where(is_card, nodes, len(nodes)), np.minimum)[outline.firsts]
    in_card = outermost < len(nodes)
    cards = np.where(in_card, outermost, 0)
    is_below_title, prose = np.arange(len(cards)) > title, known["length_prose"]
    counted = in_card & is_below_title & (known["inside_nav"] == 0) & (known["inside_footer"] == 0)
    set_sizes = by_group(kinds.paths[cards], outline.sizes * counted)
    page_wide = {
        "page_cards": set_sizes.max() / max(outline.sizes[is_below_title].sum(), 1),
        "page_prose_outside_cards": prose[is_below_title & ~in_card & (prose > _SENTENCE)].sum(),
    }
    return {
        "item_set_size": np.where(in_card, ratio(set_sizes, set_sizes.max()), -1),
        "place_cards_passed": np.cumsum(counted & (np.arange(len(cards)) == start[cards])),
        "item_siblings": np.where(in_card, siblings[cards], -1),
    } | for_whole_page(page_wide, len(cards))
