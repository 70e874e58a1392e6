"""The title: the best of the headlines that the page shows and declares."""

import math

import numpy as np

from blocklens.core.base.nodes import no_nodes
from blocklens.core.base.trace import MARGIN, Finding, Leeway, Span, Step, Test, Verdict
from blocklens.core.base.wording import percent, quoted
from blocklens.core.methods.auto.evidence import EVIDENCE, Evidence
from blocklens.core.methods.auto.headlines import Candidate, find_candidates
from blocklens.core.methods.auto.scores import evidence_for, model_in_use
from blocklens.core.methods.auto.settings import PREFER_SHOWN
from blocklens.core.signals.headline import fold
from blocklens.core.stage import Context, Stage


def _score(context: Context) -> dict[Candidate, float] | None:
    """A model that was trained with no titles gives no scores."""
    model = model_in_use(context)
    if model.title is None:
        return None
    candidates, columns = find_candidates(context.at_defaults(evidence_for(model)))
    return dict(zip(candidates, model.title.predict(columns).tolist(), strict=True)) if candidates else {}


_HEADLINES = Stage("the model", _score, reads_model=True)


def _find_title(context: Context) -> Finding:
    scores, by_regions = context.result(_HEADLINES), context.result(EVIDENCE).title
    if scores is None:
        return by_regions
    if not scores:
        sentence = "the page has no headline, either on show or in its metadata."
        return Finding(steps=[Step("result", Verdict.REFUSED, None, sentence)])
    bonus = context[PREFER_SHOWN]
    ranked = sorted(scores, key=lambda one: -(scores[one] + bonus if one.shown else scores[one]))
    best, top, steps = ranked[0], scores[ranked[0]], []
    # Where the declared wording wins, the page's own headline is still no part of the body.
    on_page = next((one for one in ranked if one.shown and (one is best or _is_headline(one, by_regions))), None)
    for one in reversed(ranked[1:]):
        if one is not on_page:
            sentence = f"{_told(one)} scores {percent(scores[one])}, and {quoted(best.text)} {percent(top)}."
            steps.append(Step("headlines", Verdict.REFUSED, one.shown.span if one.shown else None, sentence))
    rank = f", the best of {len(ranked)}" if len(ranked) > 1 else ""
    sentence, test = f"{_told(best)} scores {percent(top)}{rank}.", None
    if on_page and on_page is not best:
        sentence += f" The page's own heading is {quoted(on_page.text)}, which scores {percent(scores[on_page])}."
        test = Test(PREFER_SHOWN, top - scores[on_page], bonus)
    span = on_page.shown.span if on_page and on_page.shown else _plainly_shown(context.result(EVIDENCE), best.text)
    steps.append(Step("result", Verdict.TAKEN if span else Verdict.NOTED, span, sentence, test))
    nodes = span.nodes if span else no_nodes()
    return Finding(nodes, steps, [best.text], origins=best.origins, leeway=_leeway(scores, best))


def _leeway(scores: dict[Candidate, float], best: Candidate) -> Leeway:
    """The bonus only decides between the best headline that is shown and the best that is declared."""
    shown = max((score for one, score in scores.items() if one.shown), default=-math.inf)
    declared = max((score for one, score in scores.items() if not one.shown), default=-math.inf)
    gap = declared - shown
    return {PREFER_SHOWN.name: (gap + MARGIN, math.inf) if best.shown else (-math.inf, gap - MARGIN)}


TITLE = Stage(
    "the model's ranking of headlines", _find_title, role="title", settings=[PREFER_SHOWN], uses=[_HEADLINES, EVIDENCE]
)


def _plainly_shown(evidence: Evidence, title: str) -> Span | None:
    """Without its style sheet, a headline may look like any other line. It is the last of its words before the text."""
    page, running, size = evidence.page, evidence.running_text.nodes, len(title.encode(errors="replace"))
    before = [one for one in page.paragraphs if len(running) and one.nodes[0] <= running[0] and one.prose]
    for paragraph in reversed(before):
        if abs(paragraph.size - size) <= size / 4 and fold(page.flow.line(paragraph.nodes)) == fold(title):
            return Span("text", np.array(paragraph.nodes, dtype=np.intp))
    return None


def _is_headline(candidate: Candidate, by_regions: Finding) -> bool:
    return candidate.shown is not None and np.array_equal(candidate.shown.span.nodes, by_regions.nodes)


def _told(candidate: Candidate) -> str:
    return f"{quoted(candidate.text)}, from {', '.join(candidate.origins)},"
