"""`sampling`: `patent` has the patent's steps, and our one addition follows them here."""

import numpy as np

from blocklens.core.base.trace import Finding, Step, Test, Verdict
from blocklens.core.methods.method import Method
from blocklens.core.methods.regions.stages import around_body
from blocklens.core.methods.sampling import patent
from blocklens.core.stage import Context, Stage
from blocklens.core.vips.stage import BLOCKS


def _find_body(context: Context) -> patent.SampledBody:
    return patent.find_body(context.page.snapshot, context.result(BLOCKS), context)


BODY = Stage("sampling", _find_body, role="body", settings=[*patent.SECTION.settings], uses=[BLOCKS], is_patent=True)
TEXT_ONLY = patent.SECTION.addition(
    "text_only", "Leave out a block that has no text, such as a banner.", title="Leave out blocks with no text"
)


def _keep_texts(context: Context) -> Finding:
    body = context.result(BODY)
    wordless = [block for block in body.taken if not block.length]
    if not context[TEXT_ONLY] or not wordless:
        return Finding(body.nodes)
    steps = [Step("cut", Verdict.REFUSED, block, "it has no text.", Test.switched_on(TEXT_ONLY)) for block in wordless]
    return Finding(np.setdiff1d(body.nodes, np.concatenate([block.nodes for block in wordless])), steps)


_TEXTS = Stage("the clean-up", _keep_texts, role="body", settings=[TEXT_ONLY], uses=[BODY])
METHOD = Method(
    "Patent: picks cells of a grid at random, and takes the blocks that are hit most.", around_body(BODY, _TEXTS)
)
