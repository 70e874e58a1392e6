"""What stands beside the article that the title heads: the next articles, and boxes of links."""

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page.page import Page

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
