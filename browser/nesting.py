"""Refusing markup that would keep Chromium's parser busy for too long.

It flattens the tree at 512 elements, but its time still grows with the square of the tags that are open: a second
for 20,000, and 18 for 100,000.
"""

from collections import Counter

from turbohtml import TokenType, tokenize

from blocklens.core.base.errors import PageError

MOST_OPEN_TAGS = 20_000
# These have no content, or are closed by the next of their kind.
_NEVER_PILED_UP = """a area base body br button col colgroup dd dt embed form frame head hr html img input li link meta
    nobr optgroup option p param rp rt source tbody td tfoot th thead tr track wbr"""


def refuse_deep_markup(html: str, source: str) -> None:
    if html.count("<") <= MOST_OPEN_TAGS:
        return
    ignored, open_tags, depth = set(_NEVER_PILED_UP.split()), Counter[str](), 0
    for token in tokenize(html):
        tag = token.tag
        if tag is None or tag in ignored:
            continue
        # HTML ignores the slash in `<div/>`. Only SVG and MathML close a tag by it.
        is_closed = token.self_closing and (tag in ("svg", "math") or open_tags["svg"] or open_tags["math"])
        if token.type == TokenType.START_TAG and not is_closed:
            open_tags[tag] += 1
            depth += 1
        elif token.type == TokenType.END_TAG and open_tags[tag]:
            open_tags[tag] -= 1
            depth -= 1
        if depth > MOST_OPEN_TAGS:
            raise PageError(f"{source} is nested deeper than the limit of {MOST_OPEN_TAGS:,} open tags.")
