"""A score in plain words: the topics that moved it most, each told as a fact about the paragraph."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping

from blocklens.core.base.wording import counted, percent
from blocklens.core.methods.auto import lexicon
from blocklens.core.methods.auto.scores import ScoredPage
from blocklens.core.page.page import Page

_Row = Mapping[str, float]
_MOST = 3
# This is in log-odds. Less than this moves a score of one half by under four points.
_SLIGHT = 0.15


def _methods(row: _Row) -> str:
    takers = [name for name in ("regions", "sampling", "expansion") if row[f"methods_{name}"]]
    if len(takers) in (0, 3):
        return "all three other methods take it" if takers else "no other method takes it"
    return f"only {takers[0]} takes it" if len(takers) == 1 else f"only {' and '.join(takers)} take it"


def _running(row: _Row) -> str:
    if row["running"]:
        return "it is running text"
    if row["running_start"] < 0:
        return "it lies before the running text"
    return "it lies after the running text" if row["running_end"] > 0 else "it lies amid the running text"


def _title(row: _Row) -> str:
    if math.isnan(offset := row["title_offset"]):
        return "no title shows where the article starts"
    return f"it is {counted(round(abs(offset)), 'paragraph')} {'before' if offset < 0 else 'after'} the title"


def _inside(row: _Row) -> str:
    tags = [
        name.removeprefix("inside_")
        for name in row
        if name.startswith("inside_") and row[name] and name != "inside_another"
    ]
    return f"the elements around it ({', '.join(tags) or 'none with a meaning'})"


_FACTS: dict[str, Callable[[_Row], str]] = {
    "length": lambda row: f"its length ({row['length']:,.0f} bytes)",
    "links": lambda row: f"{percent(row['links'])} of it is links" if row["links"] else "it has no links",
    "methods": _methods,
    "running": _running,
    "place": lambda row: f"it is {percent(row['place_prose'])} of the way through the page's text",
    "title": _title,
    "neighbours": lambda row: "the length, links and words of its neighbours",
    "text": lambda row: "its punctuation, digits and last character",
    "declared": lambda row: "how it compares with the title and summary that the page declares",
    "inside": _inside,
    "furniture": lambda row: f"its markup {'calls' if row['furniture'] else 'does not call'} it furniture",
    "container": lambda row: f"its container holds {percent(row['container1_share'])} of the page's prose",
    "font": lambda row: f"its font ({percent(row['font_size'])} of the running text's size)",
    "box": lambda row: f"its box ({percent(row['box_width'])} of the running text's width)",
    "block": lambda row: f"its block holds {percent(row['block_share'])} of the page's prose",
    "section": lambda row: f"its section is {percent(row['section_links'])} links",
    "alike": lambda row: f"paragraphs marked up like it hold {percent(row['alike_kind_share'])} of the page's prose",
    "repeats": lambda row: (
        f"it is on the page {row['repeats']:.0f} times" if row["repeats"] > 1 else "it is not repeated"
    ),
    "picture": lambda row: f"it {'comes' if row['picture_before'] else 'does not come'} straight after a picture",
    "heading": lambda row: "the heading that it stands under",
    "page": lambda row: "the kind of page",
}


def reasons(page: Page, scored: ScoredPage, paragraph: int, score: float) -> str:
    row = {name: float(column[paragraph]) for name, column in scored.columns.items()}
    weights: dict[str, float] = defaultdict(float)
    for name, weight in scored.model.first.contributions(scored.columns, paragraph).items():
        weights[re.split(r"[_\d]", name)[0]] += weight
    weights["further"] = _log_odds(scored.first[paragraph]) - _log_odds(row["first"])
    weights["first"] = _log_odds(score) - _log_odds(scored.first[paragraph])

    def fact(topic: str) -> str:
        sign = math.copysign(1, weights[topic])
        if topic == "first":
            return f"the text around it scores {'higher' if sign > 0 else 'lower'}"
        if topic == "further":
            return "the labels that the model was trained further on"
        if topic == "tag":
            return f"its tag is {page.snapshot.tags[page.paragraphs[paragraph].container]}"
        if topic in ("words", "names"):
            return _telling_words(page, scored, paragraph, topic, sign)
        return _FACTS[topic](row)

    sides = []
    for side, sign in (("For", 1), ("Against", -1)):
        topics = sorted(
            (one for one in weights if sign * weights[one] >= _SLIGHT), key=lambda one: -sign * weights[one]
        )
        sides.append(f"{side}: {'; '.join(map(fact, topics[:_MOST])) or 'nothing of weight'}.")
    return "\n".join(sides)


def _telling_words(page: Page, scored: ScoredPage, paragraph: int, topic: str, sign: float) -> str:
    nodes = page.paragraphs[paragraph].nodes
    if topic == "words":
        subject, words = "its words", lexicon.text_hashes(page.flow.text(nodes))
    else:
        subject, words = "the class names around it", {}
        for node in list(page.snapshot.ancestors(nodes[0]))[:-2]:
            words |= lexicon.name_hashes(lexicon.names_of(page, node))
    pulls = {word: sign * float(scored.model.table[key].sum()) for key, word in words.items()}
    strongest = [f"“{word[:20]}”" for word in sorted(pulls, key=lambda word: -pulls[word])[:2] if pulls[word] > 0.05]
    return f"{subject}, such as {' and '.join(strongest)}" if strongest else subject


def _log_odds(score: float) -> float:
    score = min(max(score, 0.01), 0.99)
    return math.log(score / (1 - score))
