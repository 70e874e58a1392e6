"""Whether a series of messages is a thread of its own or the comments on an article, and where a thread opens."""

import re

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS, TEXT
from blocklens.core.signals.headline import fold
from blocklens.core.signals.metadata import declares_article
from blocklens.core.signals.posts.cues import between
from blocklens.core.signals.posts.forum_signs import ForumSigns
from blocklens.core.signals.posts.frames import Item
from blocklens.core.signals.posts.series import Series
from blocklens.core.signals.written_date import read_date

# These are in bytes of writing above the first message.
_ARTICLE, _LONG_ARTICLE = 400, 1500
_SHORT_POST, _SHORTEST_OPENING = 120, 30
_LONG_LISTING = 5000
"""This is in bytes of all the text there, with the links."""
_QUOTED_LETTERS = 30
_NODES_OF_HEADING = 5
_MEMBERS_FOLDER = re.compile(r"(?:^|/)(u|users?|members?|profiles?|people)[/?](?!log|regist|sign)|^/(~|@)")


def sign_of_thread(page: Page, series: Series) -> str:
    """Say what shows that these messages are the page's own content. Return nothing if they are comments."""
    signs, is_article = page.once(ForumSigns), declares_article(page)
    if signs.is_surely_forum:
        return signs.sign_of_forum
    first = _first_reply(page, series)
    above_first = range(signs.headline, first.frame.start)
    above = series.cues.writing(above_first.start, above_first.stop)
    has_own_article = _ends_before(page, signs.headline, first)
    if signs.sign_of_forum:
        # A blog may live at a community's address, or have "Forum" in its name.
        has_short_post = is_article and series.are_named_comments and _has_sentence(page, above_first, _SHORT_POST)
        is_blog = has_short_post or ((is_article or has_own_article) and above >= _ARTICLE)
        return "" if is_blog and not _is_opened_by_member(page, series) else signs.sign_of_forum
    longest_reply = max(series.cues.writing(one.message.start, one.message.stop) for one in series.items[1:] or [first])
    if first is not series.items[0] and above < max(_LONG_ARTICLE, 2 * longest_reply):
        return "the opening post has the same markup as the replies"
    if is_article:
        return ""
    if _is_named_as_topic(page, series):
        return "the markup calls the page a topic"
    is_short = above < _LONG_ARTICLE and series.cues.size(above_first.start, above_first.stop) < _LONG_LISTING
    if is_short and len(series.items) > 1 and _is_opened_by_member(page, series):
        return "the opening post names its author in the same way as the replies"
    is_headed = not HEADINGS.isdisjoint(page.snapshot.tags[first.frame.start - _NODES_OF_HEADING : first.frame.start])
    has_short_post = (series.are_named_comments or is_headed) and _has_sentence(page, above_first)
    is_set_apart = has_own_article or has_short_post
    return "" if is_set_apart or above >= _ARTICLE else "no article comes before them"


def comments_among(page: Page, series: Series) -> list[Item]:
    """The first comment's frame may have grown around a short article, which is taken out of it."""
    first, *others = series.items[series.items.index(_first_reply(page, series)) :]
    signs = page.once(ForumSigns)
    start = next((area.start for area in signs.comment_areas if first.message.start in area), first.message.start)
    if first.frame.start <= signs.headline or (not others and _has_sentence(page, range(first.frame.start, start))):
        times, writers = (between(nodes, start, first.frame.stop) for nodes in (first.times, first.writers))
        first = Item(first.message, range(start, first.frame.stop), times, writers)
    return [first, *others]


def _first_reply(page: Page, series: Series) -> Item:
    """A site may make an article by the same template as the comments under it."""
    signs = page.once(ForumSigns)
    named = (item for item in series.items if series.are_named_comments and signs.is_in_comments(item.message.start))
    return next(named, series.items[0])


def _ends_before(page: Page, headline: int, first: Item) -> bool:
    """Tell whether the headline is in an `article` element that has none of the messages."""
    article = page.snapshot.nearest("article", headline)
    return article >= 0 and page.snapshot.ends[article] <= first.frame.start


def _has_sentence(page: Page, part: range, least: int = _SHORTEST_OPENING) -> bool:
    tags = page.snapshot.tags
    return any(
        line.prose >= least and line.nodes[0] in part and tags[line.container] not in HEADINGS
        for line in page.paragraphs
    )


def _is_named_as_topic(page: Page, series: Series) -> bool:
    headline, start = page.once(ForumSigns).headline, series.items[0].message.start
    around = {headline, *page.snapshot.ancestors(headline), *page.snapshot.ancestors(start)}
    return any(class_names.TOPIC.search(class_names.MODIFIER.sub("", page.names[node])) for node in around)


def _is_opened_by_member(page: Page, series: Series) -> bool:
    """An article's author has a page among the authors. A member's is among those of the members who reply."""
    cues, first = series.cues, _first_reply(page, series)
    if first is not series.items[0]:
        return True

    def folders(writers: list[int]) -> set[str]:
        addresses = map(cues.address, writers)
        return {found[1] or found[2] for address in addresses if (found := _MEMBERS_FOLDER.search(address))}

    of_replies = folders([node for item in series.items for node in item.writers])
    return not of_replies.isdisjoint(folders(between(cues.writers, 0, first.frame.start)))


def opening_post(page: Page, series: Series) -> Item | None:
    """Some forums give the question another template than its answers. It stands between them and the headline."""
    snapshot, cues, first, signs = page.snapshot, series.cues, series.items[0], page.once(ForumSigns)
    headings = (node for node in reversed(range(first.frame.start)) if snapshot.tags[node] == "h1")
    headline = signs.headline or next(headings, 0)
    if not headline or first is not _first_reply(page, series):
        return None
    below = range(snapshot.ends[headline], first.frame.start)

    def purity(node: int) -> int:
        return cues.writing(node, snapshot.ends[node]) - 2 * cues.template(node, snapshot.ends[node])

    elements = [node for node in below if snapshot.tags[node] != TEXT and snapshot.ends[node] <= below.stop]
    message = max(reversed(elements), key=purity, default=None)
    if message is None or purity(message) < _SHORTEST_OPENING:
        return None
    is_notice = any(class_names.NOTICE.search(page.names[node]) for node in (message, snapshot.parents[message]))
    if is_notice or not _has_sentence(page, range(message, snapshot.ends[message])):
        return None
    frame = below
    if signs.headline and not between(cues.writers, below.start, below.stop):
        frame = range(signs.start_of_header, below.stop)
    times, writers = (between(nodes, frame.start, frame.stop) for nodes in (cues.times, cues.writers))
    opening = Item(range(message, snapshot.ends[message]), frame, times, writers)
    is_post = series.are_named_comments or _is_signed_apart(page, opening, first) or _is_question(page, opening, first)
    return opening if is_post else None


def _is_signed_apart(page: Page, opening: Item, first: Item) -> bool:
    """ "Started by" gives the writer and the day of the first item, where that is the opening post."""
    if not (opening.times and opening.writers):
        return False
    pieces, language = page.flow.pieces, page.snapshot.head.language
    if pieces[opening.writers[0]] not in [pieces[node] for node in first.writers]:
        return True
    own, others = ({read_date(pieces[node], language) for node in item.times} - {None} for item in (opening, first))
    return bool(own and others) and own.isdisjoint(others)


def _is_question(page: Page, opening: Item, first: Item) -> bool:
    """Its markup calls it one, or the page's description quotes it. A forum's notice stands in the same place."""
    start = fold(page.flow.line(opening.message))[:_QUOTED_LETTERS]
    if start in fold(page.flow.line(first.message)):
        return False
    around = [opening.message.start, *page.snapshot.ancestors(opening.message.start)]
    own = [node for node in around if not page.snapshot.holds(node, first.message.start)]
    is_named = any(class_names.QUESTION.search(page.names[node]) for node in own)
    return is_named or any(start in fold(one) for one in page.snapshot.head.declared("description", "og:description"))
