"""What is not body, whatever it scores. The corpora hold too few such pages, or disagree, for the model to learn it."""

from collections.abc import Iterable

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.trace import Reason, Test
from blocklens.core.methods.auto.beside import boxes_of_links, later_articles, teasers_below
from blocklens.core.methods.auto.evidence import Evidence
from blocklens.core.methods.auto.look import FIXED
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.methods.auto.settings import CAPTIONS, COMMENTS, FOOTER, LATER_ARTICLES, LAYERS, LINK_BOXES
from blocklens.core.signals.furniture import CAPTION_REASON, LAYER_REASON, Furniture

# These are in bytes of text that is likely to be body.
_NOTICE, _ARTICLE = 50, 200


def find_barred(evidence: Evidence, scored: ScoredPage, title: Nodes, settings: Values) -> dict[int, Reason]:
    page, columns, outline, structure = evidence.page, scored.columns, scored.description.outline, scored.structure
    barred: dict[int, Reason] = {paragraph: (reason, None) for paragraph, reason in structure.barred.items()}
    mass = scored.second * outline.sizes

    def inside(elements: Iterable[int]) -> Column:
        marked = np.zeros(len(page.snapshot), dtype=bool)
        marked[list(elements)] = True
        return np.take(outline.from_ancestors(marked, np.logical_or), outline.firsts)

    def bar(switch: Setting[bool], paragraphs: Column, least_left: float, reason: str) -> None:
        """A page may be nothing but comments or captions, so enough has to be left."""
        if settings[switch] and mass[~paragraphs].sum() > least_left:
            barred.update(dict.fromkeys(np.flatnonzero(paragraphs).tolist(), (reason, Test.switched_on(switch))))

    fixed = columns["box_placed"] == FIXED
    bar(LAYERS, fixed, mass[fixed].sum() / 4, LAYER_REASON)

    is_forum = columns["page_forum"][0] or columns["page_talk_address"][0]
    is_article = columns["page_has_article"][0] or columns["page_article"][0] or not columns["page_talk_names"][0]
    if is_article and not is_forum:
        bar(COMMENTS, columns["furniture_comments"] > 0, _ARTICLE, Furniture.COMMENTS.reason)

    footers = inside(node for node, kind in evidence.running_text.furniture.items() if kind == Furniture.FOOTER)
    footers &= columns["inside_article"] + columns["inside_main"] == 0
    # A post may have a footer of its own, with the replies to it inside.
    footers &= columns["post_message"] == 0
    bar(FOOTER, footers, _NOTICE, Furniture.FOOTER.reason)

    if later := later_articles(page, title):
        bar(LATER_ARTICLES, inside(later), _ARTICLE, "it is another article, below the page's own.")
    allowed = ~np.isin(np.arange(len(mass)), list(barred))
    teasers = teasers_below(page, columns, scored.second * allowed)
    bar(LATER_ARTICLES, teasers, 0, "it is a teaser for another page, below the article.")
    if boxes := boxes_of_links(page, title):
        bar(LINK_BOXES, inside(boxes), _ARTICLE, "it is a box of links to other pages.")

    captions = inside(structure.captions)
    bar(CAPTIONS, captions, 2 * mass[captions].sum(), CAPTION_REASON)

    for paragraph in {scored.paragraph_of(node) for node in title.tolist()}:
        # A title may be only the bold start of a paragraph.
        if page.paragraphs[paragraph].size < 2 * page.sizes[title].sum():
            barred[paragraph] = "it is the title.", None
    return barred
