"""The stages of `auto`, in the order in which they run."""

from blocklens.core.methods.auto.body import BODY
from blocklens.core.methods.auto.evidence import RUNNING_TEXT
from blocklens.core.methods.auto.keywords import keywords_around
from blocklens.core.methods.auto.title import TITLE
from blocklens.core.methods.method import Method
from blocklens.core.methods.policy.stage import Policy
from blocklens.core.signals.posts import POSTS

_POLICY = Policy(is_for_auto=True, title=TITLE, running_text=RUNNING_TEXT)
_CLEAN_BODY = _POLICY.applied_to(BODY)
_KEYWORDS = keywords_around(_CLEAN_BODY)
METHOD = Method(
    "Our own: a trained model scores each paragraph. This is the default.",
    [TITLE, RUNNING_TEXT, BODY, _CLEAN_BODY, _KEYWORDS, _POLICY.after_keywords(_CLEAN_BODY, _KEYWORDS), POSTS],
    needs_layout=False,
    heeds_page_kind=True,
)
