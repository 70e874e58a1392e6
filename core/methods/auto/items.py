"""The columns that tell a list of teasers or products from an article: what repeats, and how it is made."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.markup import Kinds
from blocklens.core.methods.auto.outline import Column, Columns, Outline, by_group, ratio, running_sum, shifted

# In bytes. A shorter link is a button or a name, and not another page's headline.
_HEADLINE = 20
_SENTENCE = 80


def columns(outline: Outline, kinds: Kinds, known: Columns, kind: Nodes, title: int) -> Columns:
    """`kind` numbers the paragraphs that are marked up alike, and `title` is the title's paragraph."""
    sizes, prose = outline.sizes, known["length_prose"]
    leads_away = (2 * prose < sizes) & (sizes >= _HEADLINE)
    found = _items(outline, kinds, known, leads_away)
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
