"""The stage that tells the kind of page. It runs first, under every method."""

from dataclasses import dataclass

from blocklens.core.base.trace import Finding, Step, Verdict
from blocklens.core.base.wording import capitalised, counted, percent
from blocklens.core.kinds.guess import KINDS, guess_kind
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Context, Stage

NOUNS = {
    "article": "an article",
    "thread": "a thread",
    "product": "a product page",
    "listing": "a listing",
    "other": "another kind of page, such as a home page",
    "error": "an error page",
    "wall": "a wall, such as a bot check, a consent form or a login",
}
_WORTH_TELLING = 0.1
_THREAD = "looks like a thread"


@dataclass(frozen=True, eq=False, kw_only=True)
class PageKind(Finding):
    kind: str
    verdict: str
    """This reads as "looks like an article (98% likely)"."""
    reason: str
    """This is the verdict with the signs that led to it."""


def _find_kind(context: Context) -> PageKind:
    guess = context.page.once(guess_kind)
    if guess.kind == "article" and (discussion := context.at_defaults(POSTS)).is_thread:
        # The classifier knows many forums, but the search for posts has read this one.
        reason = f"{_THREAD}: it has {counted(len(discussion.posts), 'post')}."
        step = Step("kind", Verdict.NOTED, None, f"it {reason}")
        return PageKind(steps=[step], texts=["thread"], kind="thread", verdict=_THREAD, reason=capitalised(reason))
    chance = min(guess.chances[guess.kind], 0.99)
    verdict = f"looks like {NOUNS[guess.kind]} ({percent(chance)} likely)"
    reason = f"{verdict}: {'; '.join(guess.signs)}." if guess.signs else f"{verdict}, from many small signs."
    steps = [Step("kind", Verdict.NOTED, None, f"it {reason}")]
    for kind in KINDS:
        if kind != guess.kind and guess.chances[kind] >= _WORTH_TELLING:
            rival = f"it could also be {NOUNS[kind]} ({percent(guess.chances[kind])} likely)."
            steps.append(Step("kind", Verdict.NOTED, None, rival))
    return PageKind(steps=steps, texts=[guess.kind], kind=guess.kind, verdict=verdict, reason=capitalised(reason))


KIND = Stage("the kind of page", _find_kind)
