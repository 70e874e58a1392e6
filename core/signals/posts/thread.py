"""Whether a series of messages is a thread of its own or the comments on an article, and where a thread opens."""

from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import TEXT
from blocklens.core.signals.posts.cues import between
from blocklens.core.signals.posts.forum_signs import ForumSigns
from blocklens.core.signals.posts.frames import Item
from blocklens.core.signals.posts.series import Series

# This many bytes of writing above the first message mean that the page has an article.
_ARTICLE = 400
_SHORTEST_OPENING = 30


def sign_of_thread(page: Page, series: Series) -> str:
    """Say what shows that these messages are the page's own content. Return nothing if they are comments."""
    signs = page.once(ForumSigns)
    # A blog may live at a community's address, but hardly at a forum's.
    is_surely_forum = signs.declares_thread or "forum" in page.address.lower()
    if series.are_named_comments and signs.declares_article and not is_surely_forum:
        return ""
    if signs.sign_of_forum or series.are_named_comments:
        return signs.sign_of_forum
    is_first = series.cues.writing(signs.headline, series.items[0].frame.start) < _ARTICLE
    return "no article comes before them" if is_first else ""


def opening_post(page: Page, series: Series) -> Item | None:
    """Some forums give the question another template than its answers. It stands between them and the headline."""
    snapshot, cues, first = page.snapshot, series.cues, series.items[0]
    headings = (node for node in reversed(range(first.frame.start)) if snapshot.tags[node] == "h1")
    headline = page.once(ForumSigns).headline or next(headings, 0)
    if not headline:
        return None
    frame = range(snapshot.ends[headline], first.frame.start)

    def purity(node: int) -> int:
        return cues.writing(node, snapshot.ends[node]) - 2 * cues.template(node, snapshot.ends[node])

    elements = [node for node in frame if snapshot.tags[node] != TEXT and snapshot.ends[node] <= frame.stop]
    message = max(reversed(elements), key=purity, default=None)
    if message is None or purity(message) < _SHORTEST_OPENING:
        return None
    times, writers = (between(nodes, frame.start, frame.stop) for nodes in (cues.times, cues.writers))
    pieces = page.flow.pieces
    # "Started by" names the writer of the first item, where that is the opening post.
    starts_series = writers and pieces[writers[0]] in [pieces[node] for node in first.writers]
    if not series.are_named_comments and (starts_series or not (times and writers)):
        return None
    return Item(range(message, snapshot.ends[message]), frame, times, writers)
