"""Posts from social networks that an article embeds: as a network's own `blockquote`, or as a card that is one link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from blocklens.core.page import class_names
from blocklens.core.page.page import Page

_POST_ADDRESS = re.compile(r"/status(es)?/\d|/profile/[^/]+/post/|/@[^/]+/(post/|\d)|//t\.me/\w+/\d")
# The networks add lines such as "— Al (@al) May 1", "View this post on Instagram" and the name of a video's music.
_NETWORKS_LINE = re.compile(r"^[—–♬]|\(@[\w.]+\)|^.{0,40}\b(?:Instagram|Threads|Mastodon)\b.{0,20}$")
_SHORTEST_POST = 20
"""It is in characters."""
_MOST_LEVELS = 3


@dataclass(frozen=True)
class EmbeddedPost:
    words: list[int]
    """These texts are what its writer wrote."""
    texts: list[int]
    """These are all of its texts, with the writer's name and the day."""
    is_quotation: bool
    """It is otherwise a linked card, as a teaser may be too."""


def find_embedded_posts(page: Page, span: range) -> list[EmbeddedPost]:
    """Cards are sought only within the span of nodes, and among the quotations."""
    quotations = list(_quotations(page))
    taken = {text for post in quotations for text in post.texts}
    links = page.flow.links[min([span.start, *taken]) : max([span.stop, *taken])]
    return quotations + [card for card in _cards(page, sorted(set(links) - {-1})) if card.words[0] not in taken]


def _quotations(page: Page) -> Iterator[EmbeddedPost]:
    snapshot, flow = page.snapshot, page.flow
    for node in snapshot.with_tag("blockquote"):
        lines = flow.by_paragraph(range(node, snapshot.ends[node]))
        if not lines:
            continue
        ends_in_address = _POST_ADDRESS.search(snapshot.attribute(max(flow.links[lines[-1][-1]], 0), "href"))
        if not (ends_in_address or class_names.EMBEDDED_POST.search(page.names[node])):
            continue
        # The last line credits the writer, with a link.
        has_credit = len(lines) > 1 and any(flow.links[text] >= 0 for text in lines[-1])
        own = [line for line in (lines[:-1] if has_credit else lines) if not _NETWORKS_LINE.search(flow.line(line))]
        words = [text for line in own if " " in flow.line(line) or page.prose[line].any() for text in line]
        if words and (len(lines) > 1 or page.prose[words].any()):
            yield EmbeddedPost(words, [text for line in lines for text in line], is_quotation=True)


def _cards(page: Page, links: list[int]) -> Iterator[EmbeddedPost]:
    snapshot, flow, is_named = page.snapshot, page.flow, cache(class_names.EMBEDDED_POST.search)
    for link in links:
        leads_to_post = _POST_ADDRESS.search(snapshot.attribute(link, "href"))
        is_long = max(map(len, flow.pieces[link : snapshot.ends[link]])) >= _SHORTEST_POST
        if not (leads_to_post or is_long):
            continue
        around = [link, *islice(snapshot.ancestors(link), _MOST_LEVELS if leads_to_post else 1)]
        named = [box for box in around if is_named(page.names[box])]
        boxes = {*around[:2], *named} if is_long and (named or leads_to_post) else named
        for lines in (flow.by_paragraph(range(box, snapshot.ends[box])) for box in sorted(boxes, reverse=True)):
            if len(lines) < 2:
                continue
            longest = max(lines, key=lambda line: int(page.sizes[line].sum()))
            if not _NETWORKS_LINE.search(flow.line(longest)):
                yield EmbeddedPost(longest, [text for line in lines for text in line], is_quotation=False)
