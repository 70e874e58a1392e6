"""From the paragraphs' scores to the body."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.base.setting import Values
from blocklens.core.base.trace import Finding, Reason, Span, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.auto.barred import find_barred
from blocklens.core.methods.auto.evidence import EVIDENCE, Evidence
from blocklens.core.methods.auto.outline import Column, by_group, ratio
from blocklens.core.methods.auto.reasons import reasons
from blocklens.core.methods.auto.scores import SCORES, ScoredPage
from blocklens.core.methods.auto.settings import (
    AROUND_POSTS,
    BEST_EFFORT,
    CAPTIONS,
    COMMENTS,
    FOOTER,
    IN_POSTS,
    LATER_ARTICLES,
    LAYERS,
    LINK_BOXES,
    MAX_HOLE,
    MIN_SCORE,
    STRUCTURES,
    SURROUNDINGS,
)
from blocklens.core.methods.auto.threads import shifts_by_posts
from blocklens.core.methods.auto.title import TITLE
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Context, Stage

# On a page with no content at all, best effort must not end up taking the menus.
_LEAST_SURE = 0.2


@dataclass(frozen=True, eq=False)
class Decision:
    scores: Column
    """The paragraphs of a table, a list or a piece of code have been given their mean."""
    shifts: Column
    """These have been added to the scores, for a paragraph's place in a thread."""
    asked: float
    needed: float
    """This is what was asked, scaled by the page's confidence."""
    largest_hole: int
    barred: dict[int, Reason]
    holes: Column
    kept: Column


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredBody(Finding):
    page: Page
    scored: ScoredPage
    decision: Decision

    def score_of(self, paragraph: int) -> float:
        return 0.0 if paragraph in self.decision.barred else float(self.decision.scores[paragraph])

    def step_about(self, node: int) -> Step | None:
        """The steps tell of runs of paragraphs. This gives the reasons for one."""
        decision = self.decision
        if not self.page.flow.pieces[node]:
            return Step("pictures", Verdict.NOTED, None, "a picture goes with the text around it.")
        at = self.scored.paragraph_of(node)
        if at in decision.barred:
            return Step("threshold", Verdict.REFUSED, None, *decision.barred[at])
        if decision.kept[at] and node not in self.nodes:
            return Step("threshold", Verdict.REFUSED, None, "it is the title.")
        score = float(decision.scores[at])
        sentence = _against_needed(score, decision.needed)
        if shift := decision.shifts[at]:
            change = "more for being in a post" if shift > 0 else "less for standing outside a thread's posts"
            sentence += f" That is with {percent(abs(shift))} {change}."
        test = Test(MIN_SCORE, score, decision.needed)
        if decision.holes[at]:
            sentence = f"it scores only {percent(score)}, but is a short line between paragraphs of the body."
            test = Test(MAX_HOLE, self.page.paragraphs[at].size, decision.largest_hole)
        verdict = Verdict.TAKEN if decision.kept[at] else Verdict.REFUSED
        why = reasons(self.page, self.scored, at, score, is_kept=score >= decision.needed)
        return Step("threshold", verdict, None, "\n".join([sentence, *([] if decision.holes[at] else why)]), test)


def _against_needed(score: float, needed: float) -> str:
    side = "above" if score >= needed else "under"
    if percent(score) == percent(needed):
        return f"it scores just {side} the {percent(needed)} that this page needs."
    return f"it scores {percent(score)}, {side} the {percent(needed)} that this page needs."


def _find_body(context: Context) -> Finding:
    page = context.page
    if not page.paragraphs:
        return Finding(steps=[Step("result", Verdict.REFUSED, None, "the page shows no text.")], confidence=0.0)
    scored, title = context.result(SCORES), context.result(TITLE).nodes
    outline = scored.description.outline
    shifts = shifts_by_posts(page, context.result(POSTS), context)
    decision = _decide(context.result(EVIDENCE), scored, title, shifts, context)
    texts = np.array(page.flow.texts, dtype=np.intp)
    texts = texts[decision.kept[np.searchsorted(outline.firsts, texts, "right") - 1]]
    nodes = np.union1d(np.setdiff1d(texts, title), scored.structure.pictures_among(decision.kept))
    confidence = _expected_f1(decision, outline.sizes)
    return ScoredBody(nodes, _steps(page, decision), confidence=confidence, page=page, scored=scored, decision=decision)


BODY = Stage(
    "the model's scores",
    _find_body,
    role="body",
    settings=[
        MIN_SCORE,
        SURROUNDINGS,
        BEST_EFFORT,
        LAYERS,
        COMMENTS,
        FOOTER,
        LATER_ARTICLES,
        LINK_BOXES,
        CAPTIONS,
        STRUCTURES,
        MAX_HOLE,
        IN_POSTS,
        AROUND_POSTS,
    ],
    uses=[EVIDENCE, SCORES, TITLE, POSTS],
)


def _decide(evidence: Evidence, scored: ScoredPage, title: Nodes, shifts: Column, settings: Values) -> Decision:
    sizes, structure, share = scored.description.outline.sizes, scored.structure, settings[SURROUNDINGS]
    scores = share * scored.second + (1 - share) * scored.first
    barred = find_barred(evidence, scored, title, settings)
    allowed = np.ones(len(sizes), dtype=bool)
    allowed[list(barred)] = False
    if settings[STRUCTURES]:
        weights = sizes * allowed + 1e-3
        scores = by_group(structure.wholes, scores * weights) / by_group(structure.wholes, weights)
    needed = settings[MIN_SCORE]
    if settings[BEST_EFFORT]:
        needed *= max(_best_f1(scores * allowed, sizes), _LEAST_SURE)
    scores = np.clip(scores + shifts, 0, 1)
    passed = (scores >= needed) & allowed
    holes = structure.holes(passed, settings[MAX_HOLE]) & allowed
    return Decision(scores, shifts, settings[MIN_SCORE], needed, settings[MAX_HOLE], barred, holes, passed | holes)


def _best_f1(scores: Column, sizes: Column) -> float:
    """Returns the highest F1 to be expected of any threshold. The threshold that gives it is half of it."""
    order = np.argsort(-scores)
    found = np.cumsum((scores * sizes)[order])
    return float((2 * found / (np.cumsum(sizes[order]) + found[-1])).max())


def _expected_f1(decision: Decision, sizes: Column) -> float:
    """Returns the F1 that the body would have if each score were the chance that its paragraph is body."""
    mass = decision.scores * sizes
    mass[list(decision.barred)] = 0
    return round(float(ratio(2 * mass[decision.kept].sum(), sizes[decision.kept].sum() + mass.sum())), 3)


def _steps(page: Page, decision: Decision) -> list[Step]:
    """There is one step for each run of paragraphs with the same verdict."""
    paragraphs, needed = page.paragraphs, decision.needed
    steps = [Step("scores", Verdict.NOTED, None, f"the model has scored {len(paragraphs):,} paragraphs.")]
    if needed < decision.asked:
        sentence = f"on this page the score needed falls from {percent(decision.asked)} to {percent(needed)}."
        steps.append(Step("scores", Verdict.NOTED, None, sentence, Test.switched_on(BEST_EFFORT)))
    edges = [0, *(np.flatnonzero(np.diff(decision.kept)) + 1).tolist(), len(paragraphs)]
    for start, stop in pairwise(edges):
        scores = decision.scores[start:stop]
        low, high = percent(scores.min()), percent(scores.max())
        name = f"¶{start + 1}–{stop}" if stop > start + 1 else f"¶{stop}"
        span = Span(name, np.arange(paragraphs[start].nodes[0], paragraphs[stop - 1].nodes[-1] + 1))
        sentence = f"it scores {low if low == high else f'{low} to {high}'}, and {percent(needed)} is needed."
        if decision.kept[start] and scores.min() < needed:
            sentence += " Short lines between the others are taken with them."
        elif not decision.kept[start] and scores.max() >= needed:
            sentence += f" Where it scores enough, {decision.barred[start + int(scores.argmax())][0]}"
        verdict = Verdict.TAKEN if decision.kept[start] else Verdict.REFUSED
        steps.append(Step("threshold", verdict, span, sentence, Test(MIN_SCORE, scores.max(), needed)))
    return steps
