"""The keywords: of the lists that the page shows and declares, the one that the others bear out best."""

from dataclasses import replace

from blocklens.core.metadata.keywords import declared_lists, declared_section
from blocklens.core.methods.auto.thresholds import DECLARED_KEYWORDS, SECTION_AS_KEYWORD
from blocklens.core.methods.headline import Headline, fold
from blocklens.core.methods.method import Context, Finding
from blocklens.core.methods.regions import keywords as regions
from blocklens.core.thresholds import Values
from blocklens.core.trace import Step, Test, Verdict, quoted

# What an editor shows to readers is trusted most, and what is written for search engines least.
_TRUST = {"meta article:tag": 0.5, "meta keywords": 0.4, "meta news_keywords": 0.45, "JSON-LD keywords": 0.45}
_TRUST_IN_SHOWN, _TRUST_IN_OTHERS = 1.0, 0.2


def find_keywords(context: Context, body: Finding, settings: Values) -> Finding:
    shown = regions.find_keywords(context, body, settings)
    if not settings[DECLARED_KEYWORDS]:
        return shown
    lists, test = _without_names(context, declared_lists(context.page)), Test(DECLARED_KEYWORDS, True, True)
    if not lists and not shown.texts and settings[SECTION_AS_KEYWORD]:
        lists, test = _without_names(context, declared_section(context.page)), Test(SECTION_AS_KEYWORD, True, True)
    if not lists:
        return shown
    trust = {origin: _TRUST.get(origin, _TRUST_IN_OTHERS) for origin in lists}
    if shown.texts:
        lists, trust = {shown.origins[0]: list(shown.texts)} | lists, trust | {shown.origins[0]: _TRUST_IN_SHOWN}
    sets = {origin: frozenset(map(fold, words)) for origin, words in lists.items()}

    def support(origin: str) -> float:
        """Meta tags copy one another, so only the other list that agrees most counts."""
        own = sets[origin]
        others = (
            other for name, other in sets.items() if name != origin and (name[:4], origin[:4]) != ("meta", "meta")
        )
        return trust[origin] + 0.7 * max(
            (2 * len(own & other) / (len(own) + len(other)) for other in others), default=0
        )

    best = max(lists, key=support)
    origins = [best, *(origin for origin in lists if origin != best and sets[origin] == sets[best])]
    if shown.texts and best == shown.origins[0]:
        return replace(shown, origins=origins)
    sentence = f"they are {quoted(', '.join(lists[best]))}, which the page declares in {' and '.join(origins)}."
    steps = [*shown.steps, Step("keywords", "declared", Verdict.NOTED, None, sentence, test)]
    # A list on the page that lost is still no part of the body.
    return replace(shown, steps=steps, texts=lists[best], origins=origins)


def _without_names(context: Context, lists: dict[str, list[str]]) -> dict[str, list[str]]:
    """The site's name and the whole title are no keywords."""
    names = {fold("".join(context.title.texts)), *Headline(context.page).sites}
    lists = {origin: [word for word in words if fold(word) not in names] for origin, words in lists.items()}
    return {origin: words for origin, words in lists.items() if words}
