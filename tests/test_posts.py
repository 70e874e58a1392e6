"""Posts and comments, found from repeated structure."""

import pytest
from conftest import ARTICLE, FORUM
from hypothesis import given, settings, strategies

from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.explain.account import give_account
from blocklens.core.explain.why import explain
from blocklens.core.methods import OWN_METHODS
from blocklens.core.pipeline.engine import Engine

FORUM_ADDRESS, BLOG_ADDRESS = "https://example.org/forum/chain-slips", "https://example.org/chain-slips"
TOP = "<title>My chain slips</title><nav><a href=/>Home</a> <a href=/about>About</a></nav><h1>My chain slips</h1>"
SENTENCE = "A worn chain rides up on the smallest cog, and lets go under load. "
STORY = f"<article>{f'<p>{SENTENCE * 3}</p>' * 4}</article>"
SAID = [
    ("ada", "2024-03-05", "It jumps on every hill since I fitted a new chain.\nThe cogs are the old ones."),
    ("bram", "2024-03-06", "Old cogs have worn to fit the old chain, so you need a new cassette too."),
    ("ada", "2024-03-08", "Thanks!"),
]
EXPECTED = [{"text": text, "author": name, "date": day} for name, day, text in SAID]
TEMPLATES = {
    "a column for the writer": """<div class='item bg{number}'><div class=side><a href=/members/{name}>{name}</a>
        <dl><dt>Joined<dd>2019-01-0{number}<dt>Posts<dd>{number}7</dl></div><div class=main><span>{day} 09:15</span>
        <div class=words>{text}</div><div class=signature>Riding since I could walk, says {name}</div>
        <a href=/reply>Reply</a></div></div>""",
    "rows with no names": """<table><tr><td><a href='/profile?u={number}'>{name}</a> {day} 09:15</td></tr>
        <tr><td>{text}</td></tr></table>""",
    "a row above": "<div class=head><b class=author>{name}</b> <i>{day}</i></div><div class=said>{text}</div>",
    "the writer below": """<section class=answer><div class=prose>{text}</div>
        <div><a href=/users/{name}>{name}</a> <time datetime={day}>last week</time></div></section>""",
    "no element for the message": """<div class=entry><div><cite>{name}</cite> says:</div><div>{day}</div>{text}
        <div><a href=#respond>Answer this</a></div></div>""",
}
USUAL = TEMPLATES["a column for the writer"]


def items(template, said=SAID):
    def paragraphs(text):
        return "".join(f"<p>{line}</p>" for line in text.split("\n"))

    return "".join(
        template.format(number=number, name=name, day=day, text=paragraphs(text))
        for number, (name, day, text) in enumerate(said, 1)
    )


def read(html, address=FORUM_ADDRESS, values=None):
    return extract(parse(address, html=TOP + html), "expansion", values)


@pytest.mark.parametrize("address", [FORUM_ADDRESS, BLOG_ADDRESS])
@pytest.mark.parametrize("template", TEMPLATES)
def test_a_thread_has_posts(template, address):
    result = read(f"<div>{items(TEMPLATES[template])}</div>", address)
    assert (result.posts, result.comments) == (EXPECTED, [])
    assert (result.author, result.date) == ("ada", "2024-03-05")


@pytest.mark.parametrize("names", ["id=comments", ""])
@pytest.mark.parametrize("template", TEMPLATES)
def test_an_article_has_comments(template, names):
    result = read(f"{STORY}<div {names}>{items(TEMPLATES[template])}</div>", BLOG_ADDRESS)
    assert (result.posts, result.comments) == ([], EXPECTED)


def test_a_reply_is_no_part_of_the_comment_that_it_answers():
    opening = "<li class=comment><cite>{name}</cite><div>{day}</div><div class=text>{text}</div><ol>"
    assert read(f"{STORY}<ol>{items(opening)}", BLOG_ADDRESS).comments == EXPECTED


def test_one_comment_is_found_where_the_markup_calls_it_one():
    form = "<form><label class=author>Name</label><input><textarea></textarea></form>"
    result = read(f"{STORY}<div id=comments>{items(USUAL, SAID[:1])}{form}</div>", BLOG_ADDRESS)
    assert result.comments == EXPECTED[:1]


def test_a_comment_keeps_its_subject_line():
    template = "<div class=comment><cite>{name}</cite> <time>{day}</time><h4>Take number {number}</h4><div>{text}"
    html = f"{STORY}{items(template + '</div></div>')}"
    assert read(html, BLOG_ADDRESS).comments[2]["text"] == "Take number 3\nThanks!"


def test_a_heading_may_say_that_comments_follow():
    html = f"{STORY}<div><h3>1 comment</h3>{items(USUAL, SAID[:1])}</div>"
    assert read(html, BLOG_ADDRESS).comments == EXPECTED[:1]


def test_an_opening_post_may_have_a_template_of_its_own():
    html = items(TEMPLATES["the writer below"], SAID[:1]) + f"<div>{items(USUAL, SAID[1:])}</div>"
    assert read(html).posts == EXPECTED


@pytest.mark.parametrize(
    "template",
    [
        "<div class=card><h3><a href=/{number}>{text}</a></h3>"
        "<a href=/author/{name}>{name}</a> <time>{day}</time>{text}</div>",
        "<div class=update><time>{day} 10:0{number}</time>{text}</div>",
    ],
)
def test_teasers_and_live_updates_are_neither(template):
    result = read(STORY + items(template), BLOG_ADDRESS)
    assert (result.posts, result.comments) == ([], [])


def test_a_time_with_no_day_gives_no_date():
    result = read(items(USUAL, [(name, "Yesterday", text) for name, _, text in SAID]))
    assert [(post["author"], post["date"]) for post in result.posts] == [("ada", None), ("bram", None), ("ada", None)]


def test_quotations_stay_unless_asked_for():
    said = [*SAID[:2], ("cleo", "2024-03-09", "</p><blockquote>you need a new cassette</blockquote><p>And chainrings.")]
    html = items(USUAL, said)
    assert read(html).posts[2]["text"] == "you need a new cassette\nAnd chainrings."
    assert read(html, values={"posts.skip_quotes": True}).posts[2]["text"] == "And chainrings."


def test_the_body_of_a_thread_follows_its_posts(measure):
    page = measure(TOP + items(USUAL))
    body = extract(page, "auto", {"auto.in_posts": 1, "auto.around_posts": 1}).body
    assert body == "\n".join(text for _, _, text in SAID)


def test_a_rule_drops_text_from_posts_too():
    rules = Settings(method="expansion", rules=[Rule("example.org", "drop", ".words p:first-child")])
    assert [post["text"] for post in read(items(USUAL), values=rules).posts] == ["The cogs are the old ones."]


@pytest.mark.parametrize("method", OWN_METHODS)
def test_every_method_has_the_same_posts_as_a_page_that_was_not_rendered(captured, method):
    posts = extract(captured(FORUM), method).posts
    assert posts == extract(parse(FORUM), "expansion").posts
    assert [(post["author"], post["date"]) for post in posts[:2]] == [
        ("crumb_shot", "2025-02-08"),
        ("rye_not", "2025-02-08"),
    ]
    assert extract(captured(ARTICLE), method).posts == []


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("Thanks!", "Post: it is the message of post 3 by ada of 2024-03-08."),
        ("bram", "Author of post 2: “bram”. It is the name beside the message."),
        ("ada", "The author: “ada”. It comes from the thread's first post."),
        ("Reply", "Not in a post: it stands beside post 1, but is not part of its message."),
    ],
)
def test_why(measure, text, remark):
    engine = Engine(measure(TOP + items(USUAL)))
    account = give_account(engine, engine.run(Settings(method="expansion")))
    told = explain(account, engine.page.flow.pieces.index(text))
    assert remark in map(str, [*told.answers, *told.remarks])
    assert account.chapters[-1].outcome == "3 posts"
    assert explain(account, None).remarks[-1].sentence.startswith("3 posts, ")


PARTS = [
    "<div class=comment>",
    "<div>",
    "</div>",
    "<ul><li>",
    "</ul>",
    "<p>",
    "<blockquote>",
    "<h1>My chain slips</h1>",
]
PARTS += ["<cite>ada</cite>", "<a href=/u/2>bram</a>", "<time>2024-03-05</time>", "Some words. ", "And other words. "]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    strategies.lists(strategies.sampled_from(PARTS), max_size=40),
    strategies.sampled_from([FORUM_ADDRESS, BLOG_ADDRESS]),
)
def test_posts_are_in_order_and_share_no_text(parts, address):
    engine = Engine(parse(address, html="<title>My chain slips</title>" + "".join(parts)))
    nodes = [node for post in engine.run(Settings(method="expansion")).discussion.posts for node in post.nodes.tolist()]
    assert nodes == sorted(set(nodes))
