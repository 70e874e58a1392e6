"""The title: the best of the headlines that the page shows and declares."""

import numpy as np

from blocklens.core.base.setting import Values
from blocklens.core.base.trace import Test, Trace, Verdict
from blocklens.core.base.wording import percent, quoted
from blocklens.core.methods.auto.headlines import Candidate, find_candidates
from blocklens.core.methods.auto.model import Model, load_model
from blocklens.core.methods.auto.settings import PREFER_SHOWN
from blocklens.core.methods.method import Context, Finding


def find_title(context: Context, settings: Values) -> Finding:
    model, by_regions = load_model(settings.model), context.at_defaults().title
    if model.title is None:
        return by_regions
    ranked = context.remember("headlines", model, lambda: _score(context, model))
    trace, bonus = Trace("title"), settings[PREFER_SHOWN]
    if not ranked:
        trace.add("result", Verdict.REFUSED, None, "the page neither shows a headline nor declares one.")
        return Finding(steps=trace.steps)
    ranked = sorted(ranked, key=lambda pair: -pair[1] - bonus * bool(pair[0].shown))
    best, top = ranked[0]
    # Where the declared wording wins, the page's own headline is still no part of the body.
    on_page = next((one for one, _ in ranked if one.shown and (one is best or _is_headline(one, by_regions))), None)
    for one, score in reversed(ranked[1:]):
        if one is not on_page:
            sentence = f"{_told(one)} scores {percent(score)}, and {quoted(best.text)} {percent(top)}."
            trace.add("headlines", Verdict.REFUSED, one.shown.span if one.shown else None, sentence)
    rank = f", the best of {len(ranked)}" if len(ranked) > 1 else ""
    sentence, test = f"{_told(best)} scores {percent(top)}{rank}.", None
    if on_page and on_page is not best:
        score = next(score for one, score in ranked if one is on_page)
        sentence += f" The page words it as {quoted(on_page.text)}, which scores {percent(score)}."
        test = Test(PREFER_SHOWN, top - score, bonus)
    span = on_page.shown.span if on_page and on_page.shown else None
    trace.add("result", Verdict.TAKEN if span else Verdict.NOTED, span, sentence, test)
    nodes = span.nodes if span else np.zeros(0, dtype=np.intp)
    return Finding(nodes, trace.steps, [best.text], origins=best.origins)


def _score(context: Context, model: Model) -> list[tuple[Candidate, float]]:
    candidates, columns = find_candidates(context.at_defaults())
    return (
        list(zip(candidates, model.title.predict(columns).tolist(), strict=True)) if model.title and candidates else []
    )


def _is_headline(candidate: Candidate, by_regions: Finding) -> bool:
    return candidate.shown is not None and np.array_equal(candidate.shown.span.nodes, by_regions.nodes)


def _told(candidate: Candidate) -> str:
    return f"{quoted(candidate.text)}, from {', '.join(candidate.origins)},"
