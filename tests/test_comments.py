"""Comments stay out of an article's body, author and date, and are told from the posts of a thread."""

import pytest

from blocklens.core import extract, parse

HEADLINE = "Harbour basin to be dredged at last"
H1 = f"<h1>{HEADLINE}</h1>"
SENTENCE = "The harbour board voted on Tuesday to dredge the inner basin, which the larger trawlers can hardly enter."
SHORT, LONG = f"<p>{SENTENCE}</p>", f"<p>{SENTENCE} {SENTENCE}</p>" * 4
NAMES = ["marlin7", "petra", "oldsalt"]
SAID = [
    "I keep a boat there, and nobody has told us anything. The outer moorings are not safe in a westerly.",
    "About time too. My father was grounding on that bar in the nineties, and it has only got worse.",
    "Where is the money coming from? The last grant was spent before a bucket of mud had been lifted.",
]
BLOG, FORUM = "https://example.org/harbour", "https://example.org/forum/t/1"
NEWS = '<script type=application/ld+json>{"@type": "NewsArticle"}</script>'
BY_MEMBER = "<a href=/user/zoe>zoe</a> <span>2025-04-01 08:00</span>"


def signed(template="<div class=r><div><a href=/user/{name}>{name}</a> <i>{day} 10:00</i></div><p>{text}</p></div>"):
    days = ("2025-04-11", "2025-04-12", "2025-04-13")
    return "".join(template.format(name=n, day=d, text=t) for n, d, t in zip(NAMES, days, SAID, strict=True))


def read(html, address=BLOG, method="auto", site="Courier"):
    return extract(parse(address, html=f"<html lang=en><title>{HEADLINE} | {site}</title>{html}"), method)


COMMENTED = {
    "named": f"{H1}{SHORT}<div id=comments>{signed()}</div>",
    "labelled for screen readers": f"{H1}{SHORT}<section aria-label=Commentaires>{signed()}</section>",
    "under a heading": f"<div>{H1}{SHORT}<h3>Leserstimmen</h3>{signed()}</div>",
    "under any heading": f"<div>{H1}{SHORT}</div><h3>Обсуждение</h3>{signed()}",
    "beside an article element": f"<article>{H1}{SHORT}</article><div>{signed()}</div>",
    "under a declared article": f"{NEWS}{H1}{SHORT}<div>{signed()}</div>",
    "in microdata": f"<article>{H1}{SHORT}"
    + signed(
        "<div itemtype=https://schema.org/Comment><meta itemprop=author content={name}>"
        '<b class=user>{name}</b> <time itemprop="datePublished" datetime="{day}">{day}</time><p>{text}</p></div>'
    ),
    "in details": f"{H1}<div>{LONG}"
    + signed("<details open><summary>Posted {day} by <a href=/u/{name}>{name}</a></summary><p>{text}</p></details>"),
}


@pytest.mark.parametrize("method", ["auto", "expansion"])
@pytest.mark.parametrize("markup", COMMENTED)
def test_comments_are_listed_and_are_not_in_the_body(markup, method):
    result = read(COMMENTED[markup], method=method)
    assert [comment["text"] for comment in result.comments] == SAID
    assert [text for text in SAID if text in result.body] == []


@pytest.mark.parametrize("markup", COMMENTED)
def test_a_commenter_and_a_comments_day_are_not_the_articles(markup):
    result = read(COMMENTED[markup])
    assert (result.author, result.date) == (None, None)


def test_a_browser_also_leaves_out_what_a_comment_declares(measure):
    assert extract(measure(COMMENTED["in microdata"]), "auto").author is None


def test_comments_do_not_take_the_place_of_a_short_post():
    html = f"{H1}<div>Only a picture of the basin today.<img src=a.jpg></div><div id=comments>{signed()}</div>"
    assert read(html).body == "Only a picture of the basin today."


@pytest.mark.parametrize(
    ("address", "site"),
    [
        (BLOG, "Coastal Policy Forum"),
        ("https://example.org/community/harbour", "Courier"),
        ("https://example.org/2025/forum-on-the-harbour", "Courier"),
        ("https://example.org/opinion/forum/harbour", "Courier"),
    ],
)
def test_an_article_is_no_thread_for_a_word_in_its_address_or_its_sites_name(address, site):
    assert len(read(f"{NEWS}{H1}{LONG}{signed()}", address, site=site).comments) == 3


@pytest.mark.parametrize(
    ("opening", "address"),
    [
        (f"{H1}<div class=question>{SHORT}</div>", FORUM),
        (f'<meta name=description content="{SENTENCE}">{H1}<div>{SHORT}</div>', FORUM),
        (f"{H1}<div>{BY_MEMBER.replace('zoe', NAMES[0])}<div>{SHORT}</div></div>", FORUM),
        (f"<div><div>{BY_MEMBER}</div>{H1}<div>{SHORT}</div></div>", FORUM),
        (f"<div>{H1}{BY_MEMBER}<div>{SHORT}</div></div><div class=comments>", BLOG),
        (f"<div class=topic-detail>{H1}<div>{SHORT}</div></div><div class=comments>", BLOG),
    ],
)
def test_a_thread_has_its_opening_post(opening, address):
    assert [post["text"] for post in read(opening + signed(), address).posts] == [SENTENCE, *SAID]


def test_a_forums_notice_is_no_opening_post():
    html = f"{H1}<div>Please keep to the subject, and be kind to the other members.</div>{signed()}"
    assert len(read(html, FORUM).posts) == 3


@pytest.mark.parametrize("label", ["Website", "Bezoek weblog"])
def test_a_link_to_the_writers_site_is_not_the_writer(label):
    link = f"<span class=user-links><a href=http://{{name}}.example>{label}</a></span>"
    html = H1 + signed(f"<div class=post><b>{{name}}</b> {link} <i>{{day}}</i><div class=text>{{text}}</div></div>")
    assert [post["author"] for post in read(html, FORUM).posts] == NAMES


@pytest.mark.parametrize("start", [f"{H1}{LONG}<div class=liveblog>", f"<h1>{HEADLINE}: live updates</h1>{LONG}<div>"])
def test_the_signed_entries_of_a_live_report_are_its_body(start):
    result = read(start + signed("<div class=e><b class=author>{name}</b> <time>{day}</time><p>{text}</p></div>"))
    assert result.comments == []
    assert SAID[1] in result.body
