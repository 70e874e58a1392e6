"""The keywords: of the lists that the page shows and declares, the one that the others bear out best."""

import re
from dataclasses import replace

from blocklens.core.base.trace import Finding, Step, Test, Verdict
from blocklens.core.base.wording import quoted
from blocklens.core.methods.auto.settings import DECLARED_KEYWORDS, SECTION_AS_KEYWORD
from blocklens.core.methods.auto.title import TITLE
from blocklens.core.methods.regions import keywords as regions
from blocklens.core.methods.regions.keyword_additions import KeywordSearchWithAdditions
from blocklens.core.page.page import Page
from blocklens.core.signals.declared_keywords import declared_lists, declared_section
from blocklens.core.signals.headline import Headline, fold
from blocklens.core.stage import Context, Stage

# What an editor shows to readers is trusted most, and what is written for search engines least.
_TRUST = {"meta article:tag": 0.5, "meta keywords": 0.4, "meta news_keywords": 0.45, "JSON-LD keywords": 0.45}
_TRUST_IN_SHOWN, _TRUST_IN_OTHERS = 1.0, 0.2
_CODE = re.compile(r"[A-Z\d]{2,8}")


def keywords_around(body: Stage[Finding]) -> Stage[regions.Keywords]:
    def find(context: Context) -> regions.Keywords:
        title = context.result(TITLE)
        search = KeywordSearchWithAdditions(context.page, None, context, title.nodes, context.result(body).nodes)
        return _best_list(context, title, search.run(is_traced=context.is_traced))

    of_search = [setting for setting in regions.SECTION.settings if setting is not regions.GAP_TOLERANCE]
    return Stage(
        "the keyword search",
        find,
        role="keywords",
        settings=[*of_search, DECLARED_KEYWORDS, SECTION_AS_KEYWORD],
        uses=[TITLE, body],
    )


def _best_list(context: Context, heading: Finding, shown: regions.Keywords) -> regions.Keywords:
    if not context[DECLARED_KEYWORDS]:
        return shown
    lists, test = _without_names(context, context.page.once(declared_lists)), Test.switched_on(DECLARED_KEYWORDS)
    if not lists and not shown.texts and context[SECTION_AS_KEYWORD]:
        lists, test = _without_names(context, declared_section(context.page)), Test.switched_on(SECTION_AS_KEYWORD)
    if not lists:
        return shown
    trust = {origin: _TRUST.get(origin, _TRUST_IN_OTHERS) for origin in lists}
    if shown.texts:
        lists, trust = {shown.origins[0]: list(shown.texts)} | lists, trust | {shown.origins[0]: _TRUST_IN_SHOWN}
    sets = {origin: frozenset(map(fold, words)) for origin, words in lists.items()}

    title = fold("".join(heading.texts))

    def support(origin: str) -> float:
        """Meta tags copy one another, so only the other list that agrees most counts."""
        own = sets[origin]
        others = [sets[name] for name in sets if name != origin and not (_is_meta(name) and _is_meta(origin))]
        agreement = max((2 * len(own & other) / (len(own) + len(other)) for other in others), default=0)
        return trust[origin] * _worth(lists[origin], title) + 0.7 * agreement

    best = max(lists, key=support)
    # A news page often shows only the first few of its tags. Elsewhere a longer list is padded for search engines.
    is_partial = bool(shown.texts) and best == shown.origins[0] and "news" in context.page.linked_data.types
    fuller = [one for one in lists if sets[best] < sets[one] and len(sets[one]) <= 4 * len(sets[best]) + 2]
    best = max((one for one in fuller if one in _TRUST and is_partial), key=support, default=best)
    origins = [best, *(origin for origin in lists if origin != best and sets[origin] == sets[best])]
    if shown.texts and best == shown.origins[0]:
        return replace(shown, origins=origins)
    sentence = f"they are {quoted(', '.join(lists[best]))}, which the page declares in {' and '.join(origins)}."
    steps = [*shown.steps, Step("declared", Verdict.NOTED, None, sentence, test)]
    # A list on the page that lost is still no part of the body.
    return replace(shown, steps=steps, texts=lists[best], origins=origins)


def _is_meta(origin: str) -> bool:
    return origin.startswith("meta ")


def _worth(words: list[str], title: str) -> float:
    """A lone word is worth less, as it is often a section or a name. What a machine has made up counts against."""
    is_title = len(words) > 3 and all(word.islower() and " " not in word for word in words)
    is_title = is_title and sum(fold(word) in title for word in words) >= 0.6 * len(words)
    is_codes = len(words) > 5 and sum(bool(_CODE.fullmatch(word)) for word in words) >= 0.8 * len(words)
    if is_title or is_codes:
        return -1
    return 0.4 if len(words) == 1 else 1


def _site_and_authors(page: Page) -> set[str]:
    authors = page.linked_data.values("author") + page.snapshot.head.declared("author")
    return {*page.once(Headline).sites, *map(fold, authors)}


def _without_names(context: Context, lists: dict[str, list[str]]) -> dict[str, list[str]]:
    """The names of the site and the author, and the whole title, are no keywords."""
    names = {fold("".join(context.result(TITLE).texts)), *context.page.once(_site_and_authors)}
    lists = {origin: [word for word in words if fold(word) not in names] for origin, words in lists.items()}
    return {origin: words for origin, words in lists.items() if words}
