"""A listing does not come out empty, and a long article is not cut short."""

import pytest

from blocklens.core import extract, parse

TOPICS = [
    f"{job} {thing}" for job in ("How to mend", "The best finish for") for thing in ("a chair", "a bench", "a box")
]
NOTICES = [
    f"关于{place}{work}的通知" for place in ("市图书馆", "老城区", "社区食堂") for work in ("延长开放时间", "封闭施工")
]


def page(title, content):
    menu = "<header><nav><a href=/>Home</a> <a href=/a>About</a> <a href=/c>Contact</a></nav></header>"
    return f"<title>{title}</title>{menu}{content}<footer><a href=/p>Privacy</a> © 2025 Example</footer>"


def rows(markup, texts):
    return "".join(markup.format(number, text) for number, text in enumerate(texts, 1))


def weeks(start, stop):
    sentence = "In week {} the survey team walked another stretch of the canal, and noted every crack and culvert."
    return "".join(f"<p>{sentence.format(number)} The towpath was dry.</p>" for number in range(start, stop))


LISTINGS = {
    "a forum's table": (
        "<h1>Woodworking</h1><table>"
        + rows("<tr><td><a href=/viewtopic.php?t={0}>{1}</a><br>by <a href=/u/{0}>al{0}</a><td>{0}<td>3 May", TOPICS)
        + "</table>",
        TOPICS,
    ),
    "cards with no summaries": (
        "<main><h1>Workshop</h1>"
        + rows(
            "<article class=teaser><a href=/{0}><img src=a.jpg><h2>{1}</h2></a><time>{0} May</time></article>", TOPICS
        ),
        TOPICS,
    ),
    "a bare list of links": (
        "<div class=main><h2>通知公告</h2><ul class=news-list>"
        + rows("<li><a href=/tzgg/{0}.html>{1}</a><span>2025-05-0{0}</span></li>", NOTICES)
        + "</ul><div class=page>共3页 <a href=index_2.html>下一页</a></div></div>",
        NOTICES,
    ),
}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_has_its_entries(name):
    content, entries = LISTINGS[name]
    body = extract(parse("page.html", html=page("Index", content)), "auto").body
    assert [entry for entry in entries if entry not in body] == []
    assert "Privacy" not in body


@pytest.mark.parametrize(
    "content",
    [
        f"<article><h1>Canal</h1>{weeks(0, 5)}</article><form></form><section><div>{weeks(5, 30)}</div></section>",
        f"<article><h1>Canal</h1>{weeks(0, 10)}<h2>Reviews</h2>{weeks(10, 20)}<h2>Related work</h2>{weeks(20, 30)}",
        "<h1>Canal</h1>"
        + "".join(f"<div class={n}>{weeks(i * 10, i * 10 + 10)}</div><hr>" for i, n in enumerate("abc")),
    ],
    ids=["two wrappers", "headings that sound like furniture", "unlike parts"],
)
def test_a_long_article_is_whole(content):
    body = extract(parse("page.html", html=page("Canal", content)), "auto").body
    assert [number for number in range(30) if f"week {number} " not in body] == []
