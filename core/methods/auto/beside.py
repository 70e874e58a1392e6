"""What stands beside the article that the title heads: the next articles, teasers, and boxes of links."""

import re

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.methods.auto.outline import Column, Columns
from blocklens.core.page.page import Page

_ARTICLE_TYPES, _LISTING_TYPES = re.compile("article|posting"), re.compile("collection|itemlist")
# These are in bytes.
_LONGEST_TEASER, _SENTENCE = 1500, 100
_MOST_TEASER_PARAGRAPHS = 8
_UNLIKELY, _SURE = 0.1, 0.7
_LEAST_LINKS = 3
_LEAST_SHARE_IN_LINKS = 0.7


def later_articles(page: Page, title: Nodes) -> list[int]:
    """A page that scrolls on for ever has more articles below its own, each made like it and with its own `h1`."""
    snapshot = page.snapshot
    around = list(snapshot.ancestors(int(title[0]))) if len(title) else []
    heading, article = (next((one for one in around if snapshot.tags[one] == tag), -1) for tag in ("h1", "article"))
    if heading < 0 or article < 0:
        return []
    found = []
    for node in range(snapshot.ends[article], len(snapshot)):
        if snapshot.tags[node] == "h1" and snapshot.attribute(node, "class") == snapshot.attribute(heading, "class"):
            holder = next((one for one in snapshot.ancestors(node) if snapshot.tags[one] == "article"), -1)
            if holder > article and page.names[holder].split()[:1] == page.names[article].split()[:1]:
                found.append(holder)
    return found


def teasers_below(page: Page, columns: Columns, scores: Column) -> Column:
    """Under a short article, a list of linked headlines with summaries can pass for the page's content.

    Only what the page declares tells it from a listing with an introduction.
    """
    types, sizes = page.linked_data.types, columns["length"]
    is_teaser = (columns["item_linked_headings"] > 0) & (columns["post_message"] <= 0)
    is_teaser &= (columns["item_size"] < _LONGEST_TEASER) & (columns["item_paragraphs"] <= _MOST_TEASER_PARAGRAPHS)
    is_teaser &= columns["item_list_share"] * sizes.sum() > 2 * columns["item_size"]
    is_own = (
        (scores > _UNLIKELY) & ~is_teaser & (columns["length_prose"] >= _SENTENCE) & ~(columns["title_offset"] <= 0)
    )
    is_article = (_ARTICLE_TYPES.search(types) or columns["page_dated"][0]) and not _LISTING_TYPES.search(types)
    if not is_article or not is_own.any():
        return np.zeros(len(sizes), dtype=bool)
    last = np.flatnonzero(is_own & (scores >= min(_SURE, scores[is_own].max())))[-1]
    return np.asarray(is_teaser & (np.arange(len(sizes)) > last))


def boxes_of_links(page: Page, title: Nodes) -> list[int]:
    """Those outside the main part that has the title, and a wiki's navigation boxes wherever they are."""
    snapshot = page.snapshot
    found = [node for node, names in enumerate(page.names) if "navbox" in names and "navbox" in names.split()]
    around = list(snapshot.ancestors(int(title[0]))) if len(title) else []
    main = next((one for one in around if "main" in (snapshot.tags[one], snapshot.attribute(one, "role"))), 0)
    for box in snapshot.children(snapshot.parents[main]) if main else ():
        inside = slice(box, snapshot.ends[box])
        links = np.unique(page.flow.links[inside])
        is_linked = page.prose[inside].sum() <= (1 - _LEAST_SHARE_IN_LINKS) * page.sizes[inside].sum()
        if box != main and is_linked and np.count_nonzero(links >= 0) >= _LEAST_LINKS:
            found.append(box)
    return found
