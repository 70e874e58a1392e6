"""What a page says about discussions on it: whether it is a forum's, and which of its parts are for comments."""

import re
from bisect import bisect_right
from functools import lru_cache

from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.headline import Headline

_THREAD_TYPES = re.compile("discussionforumposting|qapage")
_ARTICLE_TYPES = re.compile("article|blogposting|recipe|product")
_FORUM_ADDRESS = re.compile(
    r"forum|thread|showtopic|viewtopic|[/.](?:bbs|discuss(?:ions?)?|community|boards?)[/.]"
    r"|/(?:t|topics?|questions?)/(?:[^/?#]*/)?\d"
)
_FORUM_TITLE = re.compile(r"forums?\b|\bforo\b|message board|论坛|論壇|форум")
_COMMENTS = re.compile(
    r"(?<!has-)(?<!no-)(?<!with-)comment(?!ary|s?[-_](?:open|closed|count|enabled|link))"
    r"|kommentar|coment|disqus|pinglun|(?<![a-z])replies"
)
# So large a share of its links lead within a forum, on a forum's page.
_FORUM_LINKS = 0.3
_LIKE_TITLE = 0.3


class Venue:
    def __init__(self, page: Page) -> None:
        self._page = page
        snapshot = page.snapshot
        self.declares_thread = _THREAD_TYPES.search(page.linked_data.types) is not None
        self.declares_article = _ARTICLE_TYPES.search(page.linked_data.types) is not None
        self.sign_of_forum = self._sign_of_forum()
        """This clause says what shows that the page is a forum's. It is empty where nothing does."""
        self.headline = self._headline()
        """This is the first heading that is like the page's `<title>`, or else the root."""
        self.comment_areas: list[range] = []
        for node in [node for node, names in enumerate(page.names) if names and _names_comments(names)]:
            is_new = not self.comment_areas or node not in self.comment_areas[-1]
            if is_new and node > self.headline and snapshot.tags[node] not in ("html", "body", "main", "a", "span"):
                self.comment_areas.append(range(node, snapshot.ends[node]))
        self._starts = [area.start for area in self.comment_areas]

    def is_in_comments(self, node: int) -> bool:
        at = bisect_right(self._starts, node)
        return at > 0 and node in self.comment_areas[at - 1]

    def _sign_of_forum(self) -> str:
        page = self._page
        if self.declares_thread:
            return "the page declares itself a discussion"
        if _FORUM_ADDRESS.search(page.address.lower()):
            return "the page's address is that of a forum"
        head = page.snapshot.head
        if self.declares_article:
            return ""
        if _FORUM_TITLE.search(" ".join([head.title[-40:], *head.declared("og:site_name")]).lower()):
            return "the site calls itself a forum"
        addresses = [page.snapshot.attribute(link, "href") for link in set(page.flow.links) - {-1}]
        inner = sum("forum" in one or "thread" in one or "viewtopic" in one for one in addresses)
        return "the page's links are those of a forum" if inner > _FORUM_LINKS * len(addresses) + 2 else ""

    def _headline(self) -> int:
        page = self._page
        snapshot, title = page.snapshot, page.once(Headline)
        for wanted in ({"h1"}, HEADINGS - {"h1", "h4", "h5", "h6"}):
            for node in [node for node, tag in enumerate(snapshot.tags) if tag in wanted][:10]:
                if title.distance(page.flow.line(snapshot.subtree(node))) < _LIKE_TITLE:
                    return node
        return 0


@lru_cache(maxsize=4096)
def _names_comments(names: str) -> bool:
    return _COMMENTS.search(names) is not None
