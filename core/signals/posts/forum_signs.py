"""What a page says about discussions on it: whether it is a forum's, and which of its parts are for comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.headline import Headline, fold
from blocklens.core.signals.links import link_addresses
from blocklens.core.signals.posts.cues import looks_like_time

_THREAD_TYPES = re.compile("discussionforumposting|qapage")
# The words of a headline in an address say nothing of the site.
_SLUG = re.compile(r"[^/]*[a-z]-[a-z]+-[a-z][^/]*")
_FORUM_ADDRESS = re.compile(
    r"forum|thread|showtopic|viewtopic|[/.](?:bbs|discuss(?:ions?)?|community|boards?)[/.]"
    r"|/(?:t|topics?|questions?)/(?:[^/?#]*/)?\d"
)
_SURELY_FORUM = re.compile(r"[/.]forums?\d?[/.]|showthread|showtopic|viewtopic")
_FORUM_TITLE = re.compile(r"forums?\b|\bforo\b|message board|论坛|論壇|форум")
_NEVER_AREAS = frozenset({"html", "body", "main", "a", "span"})
_COUNT_OF_COMMENTS = re.compile(
    r"(?:[1-9]\d*|one|eine?) ?(?:comment|response|answer|repl[yi]|thought|kommentar|antwort|gedanke|coment|条评论)"
    r"|(?:comments|kommentare|commentaires|comentarios|评论) ?\(?[1-9]",
    re.IGNORECASE,
)
_HEADING_OF_COMMENTS = re.compile(
    r"[\d\W]*(?:\w+ ){0,2}(?:comments|\w*kommentare|leser(?:stimmen|meinungen)|commentaires|r[ée]actions|coment[aá]rios"
    r"|commenti|reacties|komentarze|kommentarer|комментари\w+|\w{0,4}(?:评论|評論|留言)|コメント\w{0,2}|댓글)[\d\W]*",
    re.IGNORECASE,
)
_TEXTS_BEFORE_TIME = 6
_MOST_NODES_IN_HEADER = 40
# A page is a forum's if more than this share of its links lead to forums or threads.
_FORUM_LINKS = 0.3
_LIKE_TITLE = 0.3
_LINES_FOR_HEADLINE, _SHORTEST_HEADLINE = 400, 20


class ForumSigns:
    """This holds no reference to the page, which holds it. A cycle would keep both in memory for longer."""

    def __init__(self, page: Page) -> None:
        snapshot = page.snapshot
        self.declares_thread = _THREAD_TYPES.search(page.linked_data.types) is not None
        _, _, host, path = f"{page.address.lower()}///".split("/", 3)
        self._address = f"/{host}/{_SLUG.sub('', path)}"
        # A newspaper may call its pages of opinion a forum.
        is_at_forum = _SURELY_FORUM.search(self._address) and "newsarticle" not in page.linked_data.types
        self.is_surely_forum = self.declares_thread or bool(is_at_forum)
        self.sign_of_forum = self._sign_of_forum(page)
        """This clause says what shows that the page is a forum's. It is empty where nothing does."""
        self._headings = snapshot.with_tag(*HEADINGS)
        self.headline = self._headline(page)
        """This is the first heading that is like the page's `<title>`, or else such a line, or else the root."""
        near = (one for one in snapshot.ancestors(self.headline) if one > self.headline - _MOST_NODES_IN_HEADER)
        boxes = [one for one in near if snapshot.tags[one] not in _NEVER_AREAS]
        self.start_of_header = min(boxes, default=self.headline)
        """The name of whoever opened a thread may stand above the headline, from this node on."""
        self.comment_areas: list[range] = []
        for area in sorted(
            [*self._named_areas(page), *self._headed_areas(page)], key=lambda area: (area.start, -area.stop)
        ):
            if area.start > self.headline and not (self.comment_areas and area.start in self.comment_areas[-1]):
                self.comment_areas.append(area)
        self._starts = [area.start for area in self.comment_areas]

    def is_in_comments(self, node: int) -> bool:
        at = bisect_right(self._starts, node)
        return at > 0 and node in self.comment_areas[at - 1]

    def _named_areas(self, page: Page) -> list[range]:
        snapshot = page.snapshot
        named = [node for node in page.named(class_names.COMMENT_AREA) if _names_comments(page.names[node])]
        marked = {node for name in ("aria-label", "itemprop", "itemtype") for node in snapshot.with_attribute(name)}
        named += [node for node in marked if _is_marked_as_comment(snapshot.attributes[node] or {})]
        return [range(node, snapshot.ends[node]) for node in named if snapshot.tags[node] not in _NEVER_AREAS]

    def _headed_areas(self, page: Page) -> Iterator[range]:
        """Where the markup has no telling names, a heading such as "3 comments" may stand above them."""
        snapshot, flow = page.snapshot, page.flow
        for node in self._headings:
            end = snapshot.ends[node]
            words = " ".join(filter(None, flow.pieces[node:end]))
            is_bare = _HEADING_OF_COMMENTS.fullmatch(words) and not _names_comments(page.names[snapshot.parents[node]])
            if _COUNT_OF_COMMENTS.match(words) or (is_bare and _time_follows(page, end)):
                around = next(
                    (one for one in snapshot.ancestors(node) if any(flow.pieces[end : snapshot.ends[one]])), node
                )
                yield range(end, snapshot.ends[around])

    def _sign_of_forum(self, page: Page) -> str:
        if self.declares_thread:
            return "the page declares itself a discussion"
        if _FORUM_ADDRESS.search(self._address):
            return "the page's address is that of a forum"
        head = page.snapshot.head
        short_parts = sorted(re.split(" [|–—-] ", head.title), key=len)[:-1]
        if _FORUM_TITLE.search(" ".join([head.title[-40:], *short_parts, *head.declared("og:site_name")]).lower()):
            return "the site calls itself a forum"
        addresses = link_addresses(page).values()
        inner = len([one for one in addresses if "forum" in one or "thread" in one or "viewtopic" in one])
        return "the page's links are those of a forum" if inner > _FORUM_LINKS * len(addresses) + 2 else ""

    def _headline(self, page: Page) -> int:
        snapshot, title = page.snapshot, page.once(Headline)
        for wanted in ({"h1"}, {"h2", "h3"}):
            for node in [node for node in self._headings if snapshot.tags[node] in wanted][:10]:
                if title.distance(page.flow.line(snapshot.subtree(node))) < _LIKE_TITLE:
                    return node
        whole = fold(snapshot.head.title)
        for line in page.paragraphs[:_LINES_FOR_HEADLINE]:
            words = fold(page.flow.pieces[line.nodes[0]]) if line.size >= _SHORTEST_HEADLINE else ""
            if 2 * len(words) > len(whole) and words in whole:
                return snapshot.parents[line.nodes[0]]
        return 0


def _time_follows(page: Page, node: int) -> bool:
    """A manual may have a chapter on comments too."""
    at = bisect_right(page.flow.texts, node - 1)
    pieces = (page.flow.pieces[text] for text in page.flow.texts[at : at + _TEXTS_BEFORE_TIME])
    return any(len(piece) < 60 and looks_like_time(piece.lower()) for piece in pieces)


def _is_marked_as_comment(attributes: Mapping[str, str]) -> bool:
    if "aria-label" in attributes and _HEADING_OF_COMMENTS.fullmatch(attributes["aria-label"]):
        return " " not in attributes["aria-label"]
    return attributes.get("itemprop") == "comment" or attributes.get("itemtype", "").endswith(("Comment", "Comments"))


def _names_comments(names: str) -> bool:
    return bool(
        class_names.COMMENT_AREA.search(names)
        and class_names.COMMENT_AREA.search(class_names.NOT_COMMENT_AREA.sub("", names))
    )
