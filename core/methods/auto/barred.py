"""What is not body, whatever it scores. The corpora hold too few such pages, or disagree, for the model to learn it."""

from collections.abc import Iterable

import numpy as np

from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.trace import Test
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.methods.auto.settings import CAPTIONS, COMMENTS, FOOTER, LAYERS
from blocklens.core.methods.auto.structure import Structure
from blocklens.core.methods.method import Context

Bar = tuple[str, Test | None]
"""The reason, and the switch that lifts it."""
# In bytes of text that is likely to be body.
_NOTICE, _ARTICLE = 50, 200


def find_barred(context: Context, scored: ScoredPage, structure: Structure, settings: Values) -> dict[int, Bar]:
    page, columns, outline = context.page, scored.columns, scored.description.outline
    barred: dict[int, Bar] = {paragraph: (reason, None) for paragraph, reason in structure.barred.items()}
    mass = scored.second * outline.sizes

    def inside(elements: Iterable[int]) -> Column:
        marked = np.zeros(len(page.snapshot), dtype=bool)
        marked[list(elements)] = True
        return np.take(outline.from_ancestors(marked, np.logical_or), outline.firsts)

    def bar(switch: Setting[bool], paragraphs: Column, least_left: float, reason: str) -> None:
        """A page may be nothing but comments or captions, so enough has to be left."""
        if settings[switch] and mass[~paragraphs].sum() > least_left:
            barred.update(dict.fromkeys(np.flatnonzero(paragraphs).tolist(), (reason, Test(switch, True, True))))

    fixed = columns["box_placed"] == 3
    bar(LAYERS, fixed, mass[fixed].sum() / 4, "it is fixed over the page.")

    is_forum = columns["page_forum"][0] or columns["page_talk_address"][0]
    is_article = columns["page_has_article"][0] or columns["page_article"][0] or not columns["page_talk_names"][0]
    if is_article and not is_forum:
        bar(COMMENTS, columns["furniture_comments"] > 0, _ARTICLE, "its markup calls it comments on an article.")

    footers = inside(node for node, kind in context.running_text.furniture.items() if kind == "a footer")
    footers &= columns["inside_article"] + columns["inside_main"] == 0
    bar(FOOTER, footers, _NOTICE, "its markup calls it a footer.")

    captions = inside(structure.captions)
    bar(CAPTIONS, captions, 2 * mass[captions].sum(), "it is a picture's caption or credit.")

    title = context.title.nodes
    for paragraph in {scored.paragraph_of(node) for node in title.tolist()}:
        # A title may be only the bold start of a paragraph.
        if page.paragraphs[paragraph].size < 2 * page.sizes[title].sum():
            barred[paragraph] = "it is the title.", None
    return barred
