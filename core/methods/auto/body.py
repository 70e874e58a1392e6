"""From the paragraphs' scores to the body."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from blocklens.core.base.setting import Values
from blocklens.core.base.trace import MARGIN, Finding, Leeway, Span, Step, Test, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.auto.confidence import best_effort_factor, confidence
from blocklens.core.methods.auto.outline import Column
from blocklens.core.methods.auto.pictures import pictures_among
from blocklens.core.methods.auto.reasons import reasons
from blocklens.core.methods.auto.scores import SCORES, ScoredPage
from blocklens.core.methods.auto.settings import AROUND_POSTS, BEST_EFFORT, IN_POSTS, MIN_SCORE
from blocklens.core.methods.auto.threads import shifts_by_posts
from blocklens.core.page.page import Page
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Context, Stage


@dataclass(frozen=True, eq=False)
class Decision:
    scores: Column
    shifts: Column
    """These have been added to the scores, for a paragraph's place in a thread."""
    asked: float
    needed: float
    """This is what was asked, lowered on a page where the scores are unsure."""
    kept: Column


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredBody(Finding):
    page: Page
    scored: ScoredPage
    decision: Decision

    def step_about(self, node: int) -> Step | None:
        """The steps tell of runs of paragraphs. This gives the reasons for one."""
        decision = self.decision
        if not self.page.flow.pieces[node]:
            return Step("pictures", Verdict.NOTED, None, "a picture is taken only if the text around it is.")
        at = self.page.flow.paragraphs[node] - 1
        score, is_kept = float(decision.scores[at]), bool(decision.kept[at])
        sentence = _against_needed(score, decision.needed)
        if shift := decision.shifts[at]:
            change = "bonus for being in a post" if shift > 0 else "penalty for being outside the thread's posts"
            sentence += f" That includes a {percent(abs(shift))} {change}."
        if percent(decision.needed) != percent(decision.asked):
            asked = f"“{MIN_SCORE.title}” is {percent(decision.asked)}"
            sentence += f" {asked}, but is lowered here because the model is not fully sure."
        lines = [sentence, *reasons(self.page, self.scored, at, is_kept=is_kept)]
        verdict = Verdict.TAKEN if is_kept else Verdict.REFUSED
        return Step("threshold", verdict, None, "\n".join(lines), Test(MIN_SCORE, score, decision.needed))


def _against_needed(score: float, needed: float) -> str:
    side = "above" if score >= needed else "under"
    if percent(score) == percent(needed):
        return f"it scores just {side} the {percent(needed)} that this page needs."
    return f"it scores {percent(score)}, {side} the {percent(needed)} that this page needs."


def _find_body(context: Context) -> Finding:
    page = context.page
    if not len(page.text_nodes):
        return Finding(steps=[Step("result", Verdict.REFUSED, None, "the page shows no text.")], confidence=0.0)
    scored = context.result(SCORES)
    outline = scored.description.outline
    decision = _decide(scored, shifts_by_posts(page, context.result(POSTS), context), context)
    texts = page.text_nodes[decision.kept[page.paragraph_of(page.text_nodes)]]
    nodes = np.sort(np.concatenate([texts, pictures_among(page, outline, decision.kept)]))
    sure = confidence(scored.model.calibration, scored.scores, decision.kept, outline.sizes, scored.description.kinds)
    steps = _steps(page, decision) if context.is_traced else []
    leeway = _leeway(decision, is_thread=context.result(POSTS).is_thread)
    return ScoredBody(nodes, steps, confidence=sure, leeway=leeway, page=page, scored=scored, decision=decision)


BODY = Stage(
    "the model's scores",
    _find_body,
    role="body",
    settings=[MIN_SCORE, BEST_EFFORT, IN_POSTS, AROUND_POSTS],
    uses=[SCORES, POSTS],
)


def _decide(scored: ScoredPage, shifts: Column, settings: Values) -> Decision:
    scores, needed = scored.scores, settings[MIN_SCORE]
    if settings[BEST_EFFORT]:
        needed *= best_effort_factor(scores, scored.description.outline.sizes)
    scores = np.clip(scores + shifts, 0, 1)
    return Decision(scores, shifts, settings[MIN_SCORE], needed, scores >= needed)


def _leeway(decision: Decision, *, is_thread: bool) -> Leeway:
    """The same paragraphs are kept until the score needed passes one of theirs. Only a thread has posts to favour."""
    leeway = {} if is_thread else dict.fromkeys([IN_POSTS.name, AROUND_POSTS.name], (-math.inf, math.inf))
    if decision.needed:
        highest_refused = decision.scores[~decision.kept].max(initial=-math.inf)
        lowest_kept = decision.scores[decision.kept].min(initial=math.inf)
        scale = decision.asked / decision.needed
        leeway[MIN_SCORE.name] = float(highest_refused * scale + MARGIN), float(lowest_kept * scale - MARGIN)
    return leeway


def _steps(page: Page, decision: Decision) -> list[Step]:
    """There is one step for each run of paragraphs with the same verdict."""
    paragraphs, needed = page.paragraphs, decision.needed
    steps = [Step("scores", Verdict.NOTED, None, f"the model has scored {len(paragraphs):,} paragraphs.")]
    if needed < decision.asked:
        fall = f"from {percent(decision.asked)} to {percent(needed)}"
        sentence = f"the model is not fully sure of this page, so the score needed falls {fall}."
        steps.append(Step("scores", Verdict.NOTED, None, sentence, Test.switched_on(BEST_EFFORT)))
    edges = [0, *(np.flatnonzero(np.diff(decision.kept)) + 1).tolist(), len(paragraphs)]
    for start, stop in pairwise(edges):
        scores = decision.scores[start:stop]
        low, high = percent(scores.min()), percent(scores.max())
        name = f"¶{start + 1}–{stop}" if stop > start + 1 else f"¶{stop}"
        span = Span(name, np.arange(paragraphs[start].nodes[0], paragraphs[stop - 1].nodes[-1] + 1))
        sentence = f"it scores {low if low == high else f'{low} to {high}'}, and {percent(needed)} is needed."
        verdict = Verdict.TAKEN if decision.kept[start] else Verdict.REFUSED
        steps.append(Step("threshold", verdict, span, sentence, Test(MIN_SCORE, scores.max(), needed)))
    return steps
