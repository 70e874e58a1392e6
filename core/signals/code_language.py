"""The language of a block of code, as its highlighter names it."""

import re
from itertools import islice

from blocklens.core.page.page import Page

_NAME = r"([a-z][\w+#.-]{0,19})"
_IN_CLASS = re.compile(
    rf"(?<!\S)(?:language-|lang[-:]|highlight-source-|highlight-|mw-highlight-lang-|brush: ?|src-){_NAME}(?![^\s;])"
    rf"|^(?:sourceCode|highlight|hljs|syntaxhighlighter(?: +nogutter)?) +([a-z][\w+#]{{0,19}})(?!\S)|^(\w+) hljs$",
    re.IGNORECASE,
)
_NO_LANGUAGES = frozenset(
    """default none plain plaintext undefined null nohighlight no-highlight notranslate highlight hljs code container
    wrap wrapper line-numbers chroma""".split()  # noqa: SIM905
)
_LEVELS_AROUND = 7


def language_of(page: Page, block: int) -> str:
    """It is named on the block, on the `code` inside it, or on a box around it that holds little else."""
    snapshot, lengths = page.snapshot, page.flow.lengths
    inside = [node for node in range(block + 1, min(block + 4, snapshot.ends[block])) if snapshot.tags[node] == "code"]
    most_text = 2 * lengths[block : snapshot.ends[block]].sum() + 60
    for node in (*inside, block, *islice(snapshot.ancestors(block), _LEVELS_AROUND)):
        if node < block and (snapshot.tags[node] == "body" or lengths[node : snapshot.ends[node]].sum() > most_text):
            break
        names = [snapshot.attribute(node, "data-language"), snapshot.attribute(node, "data-lang")]
        names += ["".join(groups) for groups in _IN_CLASS.findall(snapshot.attribute(node, "class"))]
        for name in map(str.lower, names):
            if re.fullmatch(_NAME, name) and name not in _NO_LANGUAGES and not name.startswith("highlight"):
                return name
    return ""
