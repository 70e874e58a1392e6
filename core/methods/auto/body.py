"""From the paragraphs' scores to the body."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from blocklens.core.base.setting import Values
from blocklens.core.base.trace import Span, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.auto import keywords, settings, title
from blocklens.core.methods.auto.barred import Bar, find_barred
from blocklens.core.methods.auto.model import load_model
from blocklens.core.methods.auto.outline import Column, by_group, ratio
from blocklens.core.methods.auto.reasons import reasons
from blocklens.core.methods.auto.scores import ScoredPage, score_page
from blocklens.core.methods.auto.settings import BEST_EFFORT, MAX_HOLE, MIN_SCORE, STRUCTURES, SURROUNDINGS
from blocklens.core.methods.auto.structure import Structure
from blocklens.core.methods.method import Context, Finding, Method

# On a page with no content at all, best effort must not end up taking the menus.
_LEAST_SURE = 0.2


@dataclass(frozen=True, eq=False)
class Heat:
    scores: Column
    """For each paragraph. One that is barred has 0."""


@dataclass(frozen=True, eq=False)
class _Decision:
    scores: Column
    """After a table's or a listing's paragraphs have been given their mean."""
    needed: float
    barred: dict[int, Bar]
    holes: Column
    kept: Column


def find_body(context: Context, settings: Values) -> Finding:
    page = context.page
    if not page.paragraphs:
        return Finding(steps=[Step("body", "result", Verdict.REFUSED, None, "the page shows no text.")], confidence=0.0)
    scored = score_page(context, load_model(settings.model))
    outline = scored.description.outline
    structure = context.remember("structure", None, lambda: Structure(page, outline))
    decision = _decide(context, scored, structure, settings)
    steps = _steps(context, decision, settings)
    texts = np.array(page.flow.texts, dtype=np.intp)
    texts = texts[decision.kept[np.searchsorted(outline.firsts, texts, "right") - 1]]
    nodes = np.union1d(np.setdiff1d(texts, context.title.nodes), structure.pictures_among(decision.kept))
    heat = decision.scores.copy()
    heat[list(decision.barred)] = 0
    return Finding(
        nodes,
        steps,
        figure=Heat(heat),
        confidence=_expected_f1(decision, outline.sizes),
        inspect=partial(_inspect, context, scored, decision, settings),
    )


def _decide(context: Context, scored: ScoredPage, structure: Structure, settings: Values) -> _Decision:
    sizes, share = scored.description.outline.sizes, settings[SURROUNDINGS]
    scores = share * scored.second + (1 - share) * scored.first
    barred = find_barred(context, scored, structure, settings)
    allowed = np.ones(len(sizes), dtype=bool)
    allowed[list(barred)] = False
    if settings[STRUCTURES]:
        weights = sizes * allowed + 1e-3
        scores = by_group(structure.wholes, scores * weights) / by_group(structure.wholes, weights)
    needed = settings[MIN_SCORE]
    if settings[BEST_EFFORT]:
        needed *= max(_best_f1(scores * allowed, sizes), _LEAST_SURE)
    passed = (scores >= needed) & allowed
    holes = structure.holes(passed, settings[MAX_HOLE]) & allowed
    return _Decision(scores, needed, barred, holes, passed | holes)


def _best_f1(scores: Column, sizes: Column) -> float:
    """The highest F1 to be expected of any threshold. The threshold that gives it is half of it."""
    order = np.argsort(-scores)
    found = np.cumsum((scores * sizes)[order])
    return float((2 * found / (np.cumsum(sizes[order]) + found[-1])).max())


def _expected_f1(decision: _Decision, sizes: Column) -> float:
    """The F1 that the body would have if each score were the chance that its paragraph is body."""
    mass = decision.scores * sizes
    mass[list(decision.barred)] = 0
    return round(float(ratio(2 * mass[decision.kept].sum(), sizes[decision.kept].sum() + mass.sum())), 3)


def _steps(context: Context, decision: _Decision, settings: Values) -> list[Step]:
    """One for each run of paragraphs with the same verdict."""
    paragraphs, needed = context.page.paragraphs, decision.needed
    steps = [Step("body", "scores", Verdict.NOTED, None, f"the model has scored {len(paragraphs):,} paragraphs.")]
    if needed < settings[MIN_SCORE]:
        sentence = f"on this page the score needed falls from {percent(settings[MIN_SCORE])} to {percent(needed)}."
        steps.append(Step("body", "scores", Verdict.NOTED, None, sentence, Test(BEST_EFFORT, True, True)))
    edges = [0, *(np.flatnonzero(np.diff(decision.kept)) + 1).tolist(), len(paragraphs)]
    for start, stop in pairwise(edges):
        scores = decision.scores[start:stop]
        low, high = percent(scores.min()), percent(scores.max())
        span = Span(
            f"¶{start + 1}" + f"–{stop}" * (stop > start + 1),
            np.arange(paragraphs[start].nodes[0], paragraphs[stop - 1].nodes[-1] + 1),
        )
        sentence = f"it scores {low if low == high else f'{low} to {high}'}, and {percent(needed)} is needed."
        if decision.kept[start] and scores.min() < needed:
            sentence += " Short lines between the others are taken with them."
        elif not decision.kept[start] and scores.max() >= needed:
            sentence += f" Where it scores enough, {decision.barred[start + int(scores.argmax())][0]}"
        verdict = Verdict.TAKEN if decision.kept[start] else Verdict.REFUSED
        steps.append(Step("body", "threshold", verdict, span, sentence, Test(MIN_SCORE, scores.max(), needed)))
    return steps


def _inspect(context: Context, scored: ScoredPage, decision: _Decision, settings: Values, node: int) -> Step | None:
    if not context.page.flow.pieces[node]:
        return Step("body", "pictures", Verdict.NOTED, None, "a picture goes with the text around it.")
    at = scored.paragraph_of(node)
    score, needed = float(decision.scores[at]), decision.needed
    asked, test = percent(settings[MIN_SCORE]), Test(MIN_SCORE, score, needed)
    scaled = f" ({asked}, scaled by the page's confidence)" * (asked != percent(needed))
    sentence = f"it scores {percent(score)}, and {percent(needed)} is needed{scaled}."
    if at in decision.barred:
        return Step("body", "threshold", Verdict.REFUSED, None, *decision.barred[at])
    if decision.holes[at]:
        sentence = f"it scores only {percent(score)}, but is a short line between paragraphs of the body."
        test = Test(MAX_HOLE, context.page.paragraphs[at].size, settings[MAX_HOLE])
    verdict = Verdict.TAKEN if decision.kept[at] else Verdict.REFUSED
    return Step("body", "threshold", verdict, None, f"{sentence}\n{reasons(context.page, scored, at, score)}", test)


METHOD = Method(
    "auto",
    "ScoredPage each paragraph with a learned model that also hears the other three methods.",
    settings.SECTION,
    find_body,
    is_trimmed=False,
    find_title=title.find_title,
    find_keywords=keywords.find_keywords,
)
