"""An error page or a wall that is given no body has no author, date or keywords either: any found are the site's."""

from functools import lru_cache

from blocklens.core.base.trace import Finding, Role, Span, Step, Verdict
from blocklens.core.rules.stages import Ruled
from blocklens.core.stage import Context, Stage

_SENTENCE = "the page is an error page or a wall, so what was found belongs to the site around it."


@lru_cache(maxsize=64)
def left_empty(name: Role) -> Stage[Finding]:
    """What a site's rule gives is kept, and so is everything where a rule or a setting has given the page a body."""

    def empty(context: Context) -> Finding:
        found = context.answer(name)
        if len(context.answer("body").nodes) or not found.texts or (isinstance(found, Ruled) and found.effects):
            return Finding(found.nodes, texts=found.texts, origins=found.origins)
        return Finding(steps=[Step("cut", Verdict.REFUSED, Span("cut", found.nodes), _SENTENCE)])

    return Stage("the kind of page", empty, role=name, reads=[name, "body"])
