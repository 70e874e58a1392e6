"""The posts of a thread, or the comments on an article. They are found from repeated structure, for every method.

1. `forum_signs` reads what the page says of itself: whether it is a forum's, and where its comments are.
2. `cues` marks the texts that look like a time, a writer's name or a word of the template.
3. `series` finds the kind of element that holds each message. `frames` gives each its time and writer.
4. `thread` tells a thread from an article's comments, and finds an opening post that has another template.
5. `post` reads each item's message, writer and day.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.setting import Section
from blocklens.core.base.trace import Finding, Span, Step, Test, Verdict
from blocklens.core.base.wording import counted, percent
from blocklens.core.signals.posts.frames import Item
from blocklens.core.signals.posts.post import Post, PostReader
from blocklens.core.signals.posts.series import Series, find_series
from blocklens.core.signals.posts.thread import comments_among, opening_post, sign_of_thread
from blocklens.core.stage import Context, Stage

SECTION = Section("posts", "Posts and comments")
MIN_SIGNED = SECTION.share(
    "min_signed",
    0.5,
    "The score that repeated items need to count as posts. It is 100% if each has an author and a date.",
    title="Score needed for posts",
)
SKIP_SIGNATURES = SECTION.switch(
    "skip_signatures", True, "Leave the author's signature out of each post.", title="Leave out signatures"
)
SKIP_QUOTES = SECTION.switch("skip_quotes", False, "Leave quoted text out of each post.", title="Leave out quotations")


@dataclass(frozen=True, eq=False)
class Discussion(Finding):
    """The nodes are the texts of all the messages."""

    posts: Sequence[Post] = ()
    is_thread: bool = False
    """The posts are otherwise comments on the page's own content."""
    quoted: Nodes = field(default_factory=no_nodes)
    """These nodes are what the posts quote."""

    @property
    def noun(self) -> str:
        return "post" if self.is_thread else "comment"

    @property
    def comments(self) -> Sequence[Post]:
        return () if self.is_thread else self.posts

    def post_around(self, node: int) -> Post | None:
        return next((post for post in reversed(self.posts) if node in post.frame), None)

    def without(self, cuts: Sequence[Step]) -> "Discussion":
        """Take out what each of these steps refuses. A post with no text left goes too."""
        lost = np.concatenate([no_nodes(), *(step.subject.nodes for step in cuts if step.subject)])
        posts = [replace(post, nodes=np.setdiff1d(post.nodes, lost)) for post in self.posts]
        left = [post for post in posts if len(post.nodes)]
        return replace(self, nodes=np.setdiff1d(self.nodes, lost), steps=[*self.steps, *cuts], posts=left)


def _find_discussion(context: Context) -> Discussion:
    page = context.page
    series = page.once(find_series)
    if series is None:
        sentence = "the page has no repeated items with an author and a date."
        return Discussion(steps=[Step("series", Verdict.REFUSED, None, sentence)])
    items, sign = series.items, sign_of_thread(page, series)
    found = _found_step(series, Test(MIN_SIGNED, series.signedness, context[MIN_SIGNED]))
    if found.verdict == Verdict.REFUSED:
        return Discussion(steps=[found])
    if sign and (opening := opening_post(page, series)):
        items = [opening, *items]
    if not sign:
        items = comments_among(page, series)
    sentence = (
        f"they are a thread, since {sign}."
        if sign
        else "they are comments, since nothing marks the page as a forum thread."
    )
    steps = [found, Step("thread", Verdict.NOTED, None, sentence)]
    reader, posts = PostReader(page, series.cues, items), list[Post]()
    for item in items:
        # In a thread, each post's heading only repeats the thread's.
        texts = reader.message(item) if sign else reader.subject_line(item) + reader.message(item)
        post, told = _read(context, reader, item, texts, f"{'post' if sign else 'comment'} {len(posts) + 1}")
        steps += told
        if len(post.nodes):
            posts.append(post)
    if not posts:
        steps = [Step("series", Verdict.REFUSED, None, "no repeated item on the page has a message.")]
    nodes = np.concatenate([no_nodes(), *(post.nodes for post in posts)])
    quoted = np.concatenate([no_nodes(), *map(reader.quotations, items)])
    return Discussion(nodes, steps, posts=posts, is_thread=bool(sign and posts), quoted=quoted)


POSTS = Stage("the search for posts", _find_discussion, settings=SECTION.settings)


def _found_step(series: Series, test: Test) -> Step:
    sentence = (
        f"the page has {counted(len(series.items), f'{series.kind} element')} that may be messages. "
        f"The score for showing authors and dates is {percent(test.value)}; {percent(test.threshold)} is needed."
    )
    return Step("series", Verdict.NOTED if test.value >= test.threshold else Verdict.REFUSED, None, sentence, test)


def _read(context: Context, reader: PostReader, item: Item, texts: list[int], name: str) -> tuple[Post, list[Step]]:
    nodes = np.array(texts, dtype=np.intp)
    cuts = []
    for switch, find, what in (
        (SKIP_SIGNATURES, reader.signatures, "a signature"),
        (SKIP_QUOTES, reader.quotations, "a quotation"),
    ):
        if context[switch] and len(cut := find(item)):
            nodes = np.setdiff1d(nodes, cut)
            cuts.append(Step("message", Verdict.REFUSED, Span("cut", cut), f"it is {what}.", Test.switched_on(switch)))
    post = Post(name, nodes, item.frame, reader.author(item), reader.date(item))
    if not len(nodes):
        return post, cuts
    by, on = f" by {post.author.value}" if post.author else "", f" of {post.date.value}" if post.date else ""
    return post, [Step("message", Verdict.TAKEN, post, f"it is the message of {name}{by}{on}."), *cuts]
