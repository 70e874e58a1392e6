"""`auto`: a learned model scores each paragraph, and what the page shows is combined with what it declares.

1. `features` describes each paragraph: its text, look, place, markup and blocks, and the other methods' verdicts.
2. `lexicon` adds what its words, and the names of the elements around it, have meant on other sites.
3. The `model`'s first `predictor` scores it. `surroundings` sums those scores up around it, for a second pass.
4. `body` applies the thresholds, which never rerun the model. `reasons` puts a score into words.
5. `title` ranks the shown and declared headlines. `keywords` takes the list that the others bear out best.

A page that was not rendered takes the same steps, with fewer columns and the model's part for markup.
"""

from blocklens.core.methods.auto.body import BODY
from blocklens.core.methods.auto.evidence import EVIDENCE
from blocklens.core.methods.auto.keywords import KEYWORDS
from blocklens.core.methods.auto.settings import SKIP_KEYWORDS
from blocklens.core.methods.auto.title import TITLE
from blocklens.core.methods.cleanup import without_keywords
from blocklens.core.methods.mending import mended
from blocklens.core.methods.method import Method
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Stage

_RUNNING_TEXT = Stage("the running text", lambda context: context.result(EVIDENCE).running_text, uses=[EVIDENCE])
_MENDED = mended(BODY, TITLE)
METHOD = Method(
    "Scores each paragraph with a learned model; needs no browser.",
    [TITLE, _RUNNING_TEXT, BODY, _MENDED, KEYWORDS, without_keywords(_MENDED, KEYWORDS, SKIP_KEYWORDS), POSTS],
    needs_layout=False,
)
