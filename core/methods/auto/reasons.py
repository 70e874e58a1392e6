"""A score in plain words: the topics that moved it most towards its verdict, each told as a fact."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from blocklens.core.base.wording import counted, percent
from blocklens.core.methods.auto import lexicon
from blocklens.core.methods.auto.predictor import chances, log_odds
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.page.page import Page

_Row = Mapping[str, float]
_MOST = 3
_IN_WORDS = {"inside_list": "a list", "inside_quote": "a quotation"}
_NO_TAGS = ("inside_another", "inside_fold")
# This is in log-odds. Less than this moves a score of one half by under four points.
_SLIGHT = 0.15


def _methods(row: _Row) -> str:
    takers = [name for name in ("regions", "sampling", "expansion") if row[f"methods_{name}"]]
    if len(takers) in (0, 3):
        return "All three other methods take it" if takers else "No other method takes it"
    return f"Of the other methods, only {' and '.join(takers)} {'takes' if len(takers) == 1 else 'take'} it"


def _running(row: _Row) -> str:
    if row["running"]:
        return "It has the same tags and classes as the page's main paragraphs"
    place = "before" if row["running_start"] < 0 else "after" if row["running_end"] > 0 else "among"
    return f"It lies {place} the page's main paragraphs"


def _title(row: _Row) -> str:
    if math.isnan(offset := row["title_offset"]):
        return "The page has no title to show where the article starts"
    return f"It is {counted(round(abs(offset)), 'paragraph')} {'before' if offset < 0 else 'after'} the title"


def _post(row: _Row) -> str:
    if row["post_message"]:
        return "It is the message of a thread's post" if row["post_message"] > 0 else "It is the message of a comment"
    if row["post_between"]:
        return "It is between two posts or comments"
    return "It is among or below the comments" if row["post_passed"] else ""


def _inside(row: _Row) -> str:
    names = [name for name in row if name.startswith("inside_") and row[name] and name not in _NO_TAGS]
    tags = [_IN_WORDS.get(name, f"<{name.removeprefix('inside_')}>") for name in names[:3]]
    return f"It is inside {' and '.join(tags)}" if tags else "It is not inside <article>, <nav> or the like"


_FACTS: dict[str, Callable[[_Row], str]] = {
    "length": lambda row: f"It is {'short' if row['length'] < 80 else 'long'}, at {row['length']:,.0f} bytes",
    "links": lambda row: f"{percent(row['links'])} of it is links" if row["links"] else "It has no links",
    "methods": _methods,
    "running": _running,
    "place": lambda row: f"It is {percent(row['place_prose'])} of the way through the page's text",
    "title": _title,
    "inside": _inside,
    "furniture": lambda row: (
        f"Its markup {'calls' if row['furniture'] else 'does not call'} it a menu, an advert or the like"
    ),
    "container": lambda row: f"The element around it holds {percent(row['container1_share'])} of the page's prose",
    "font": lambda row: f"Its font is {percent(row['font_size'])} of the main text's size",
    "box": lambda row: f"It is {percent(row['box_width'])} of the main text's width",
    "block": lambda row: f"Its block holds {percent(row['block_share'])} of the page's prose",
    "section": lambda row: f"Its section is {percent(row['section_links'])} links",
    "alike": lambda row: f"Paragraphs marked up like it hold {percent(row['alike_kind_share'])} of the page's prose",
    "repeats": lambda row: (
        f"It is on the page {row['repeats']:.0f} times" if row["repeats"] > 1 else "It is on the page only once"
    ),
    "item": lambda row: (
        f"It is in one of {row['item_twins']:,.0f} similar items"
        if row["item_twins"] > 0
        else "It is not in a list of similar items"
    ),
    "post": _post,
    "picture": lambda row: f"It {'comes' if row['picture_before'] else 'does not come'} straight after a picture",
}
# Each of these topics has one sentence for a pull towards the body, and one for a pull away from it.
_PULLS = {
    "first": ("The text around it scores high", "The text around it scores low"),
    "further": ("Your labels include similar text", "Your labels leave similar text out"),
    "neighbours": ("The text around it reads like content", "The text around it does not read like content"),
    "text": ("It is punctuated like prose", "It is not punctuated like prose"),
    "words": ("Its words are usual in a page's content", "Its words are more usual outside a page's content"),
    "heading": ("Its heading is usual over content", "Its heading is more usual outside a page's content"),
}


def reasons(page: Page, scored: ScoredPage, paragraph: int, *, is_kept: bool) -> list[str]:
    row = {name: float(column[paragraph]) for name, column in scored.columns.items()}
    weights: dict[str, float] = defaultdict(float)
    for name, weight in scored.model.first.contributions(scored.columns, paragraph).items():
        weights[re.split(r"[_\d]", name)[0]] += weight
    weights["further"] = scored.model.correction(scored.columns, slice(paragraph, paragraph + 1)).sum()
    if scored.model.second:
        corrected = chances(log_odds(scored.columns["first"][paragraph]) + weights["further"])
        weights["first"] = _bounded_log_odds(scored.scores[paragraph]) - _bounded_log_odds(float(corrected))
    sign = 1 if is_kept else -1

    def fact(topic: str) -> str:
        """A topic that cannot be told plainly gives no sentence."""
        if topic in _PULLS:
            return _PULLS[topic][0 if is_kept else 1]
        if topic == "tag":
            return f"It is a <{page.snapshot.tags[page.paragraphs[paragraph].container]}> element"
        if topic == "names":
            return _telling_name(page, scored, paragraph, sign)
        return _FACTS[topic](row) if topic in _FACTS else ""

    topics = sorted((one for one in weights if sign * weights[one] >= _SLIGHT), key=lambda one: -sign * weights[one])
    return [f"{sentence}." for sentence in map(fact, topics) if sentence][:_MOST]


def _telling_name(page: Page, scored: ScoredPage, paragraph: int, sign: int) -> str:
    words: dict[int, str] = {}
    outline = scored.description.outline
    around = np.array(list(page.snapshot.ancestors(page.paragraphs[paragraph].nodes[0]))[:-2], dtype=np.intp)
    if sign < 0:
        # An element that holds most of the body is no reason to leave a part of it out.
        mass = scored.scores * outline.sizes
        around = around[2 * outline.sum_of_paragraphs(mass, around) < mass.sum()]
    for node in around.tolist():
        words |= {lexicon.name_hash(word): word for word in lexicon.words_of_names(lexicon.names_of(page, node))}
    pulls = {word: sign * float(scored.model.table[key].sum()) for key, word in words.items() if len(word) > 2}
    strongest = max(pulls, key=pulls.__getitem__, default="")
    return f"An element around it has “{strongest[:20]}” in its name" if pulls.get(strongest, 0) > 0.05 else ""


def _bounded_log_odds(score: float) -> float:
    score = min(max(score, 0.01), 0.99)
    return math.log(score / (1 - score))
