"""The stage that leaves tables out of the body, whatever method or rule chose them."""

from functools import lru_cache

import numpy as np

from blocklens.core.article.nesting import Nesting
from blocklens.core.article.settings import TABLES
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.stage import Context, Stage


@lru_cache(maxsize=64)
def without_tables(body: Stage[Finding]) -> Stage[Finding]:
    def cut_out(context: Context) -> Finding:
        snapshot, found = context.page.snapshot, context.result(body)
        kept = snapshot.mask(found.nodes)
        nesting, steps = Nesting(context.page, kept, keeps_links=False), []
        for table in [] if context[TABLES] else snapshot.with_tag("table"):
            cut = table + np.flatnonzero(kept[table : snapshot.ends[table]])
            if len(cut) and nesting.is_data_table(table):
                kept[cut] = False
                test = Test(TABLES, False, False)
                steps.append(
                    Step("cut", Verdict.REFUSED, Span("cut", cut), "it is a table, and “Keep tables” is off.", test)
                )
        return Finding(np.flatnonzero(kept), steps, confidence=found.confidence)

    return Stage("the output settings", cut_out, role="body", settings=[TABLES], uses=[body])
