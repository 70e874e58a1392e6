"""Pages that show only a part of their article: behind a paywall, over several pages, or in the data of scripts."""

import json

import pytest
from failure_pages import bare, in_site

from blocklens.core import Settings, extract, parse
from blocklens.core.export import FORMATS
from blocklens.core.pipeline.engine import Engine

ADDRESS = "https://heron.example/news/ferry"
TITLE = "The island keeps its ferry"
LINES = [
    "The council voted on Tuesday to keep the island ferry running through the winter, after a year of doubt.",
    "Fares will rise by a tenth, and the late crossing on Sundays will go, which the crew had asked for themselves.",
    "A new boat has been ordered from a yard up the coast, though it will not be ready for another three years.",
    "Until then the old one must pass an inspection every spring, and its engine is older than its captain.",
]
TEASER = f"<h1>{TITLE}</h1><p>{LINES[0]}</p>"
WHOLE = f"<h1>{TITLE}</h1>" + "".join(f"<p>{line} {line}</p>" for line in LINES)


def read(content, address="page.html", method="auto", settings=None):
    return extract(parse(address, html=in_site(TITLE, content)), method, settings)


def linked_data(**properties):
    thing = {"@type": "NewsArticle", "headline": TITLE, **properties}
    return "<script type=application/ld+json>" + json.dumps(thing).replace("</", r"<\/") + "</script>"


OFFERS = {
    "english, in a box": "<section><h2>Subscribe to continue reading</h2><p>OFFER Get every story from the coast, "
    "with the crossword and our weekend magazine, on any device you own.</p><a href=/join>See plans</a></section>",
    "english, flat": "<h3>This post is for paying subscribers only</h3><p>OFFER Already have an account?</p>",
    "a limit": "<div><b>You have reached your free article limit.</b><p>OFFER Register for more.</p></div>",
    "french": "<div><p>Il vous reste 82 % de cet article à lire. La suite est réservée aux abonnés. OFFER</p></div>",
    "spanish": "<div><p>OFFER Un año de periodismo sin límites por solo 4 € al mes, en la web y en la aplicación.</p>"
    "<a href=/alta>Suscríbete para seguir leyendo</a></div>",
    "dutch": "<div><h2>Verder lezen?</h2><p>OFFER Neem een abonnement en lees al onze verhalen.</p></div>",
    "japanese": "<div><p>この記事は有料会員限定です。残り1820文字 OFFER</p></div>",
    "chinese": "<div><p>订阅后继续阅读全文 OFFER</p></div>",
    "finnish, by its name": "<div class=c-paywall><p>OFFER Tilaa lehti, vain 9,90 € kuukaudessa.</p></div>",
}


@pytest.mark.parametrize("offer", OFFERS)
def test_a_teaser_before_an_offer_is_the_body_and_is_noted(offer):
    result = read(TEASER + OFFERS[offer])
    assert result.note_codes == ["paywalled"]
    assert result.body == LINES[0]


@pytest.mark.parametrize("marked", [False, "False", "https://schema.org/False"])
def test_an_article_that_is_not_free_is_never_read_from_linked_data(marked):
    result = read(TEASER + linked_data(isAccessibleForFree=marked, articleBody=" ".join(LINES * 2)))
    assert result.note_codes == ["paywalled"]
    assert LINES[1] not in json.dumps(result.record())


def test_an_article_behind_an_offer_is_not_read_from_linked_data():
    assert LINES[1] not in read(TEASER + OFFERS["french"] + linked_data(articleBody=" ".join(LINES * 2))).body


NOT_CUT = {
    "marked as not free": WHOLE + linked_data(isAccessibleForFree=False, articleBody=" ".join(LINES * 2)),
    "inside an element named paywall": f"<div class=paywall>{WHOLE}<p>Subscribe to our letter.</p></div>",
    "with a newsletter": TEASER + "<div><h3>Subscribe</h3><p>Sign up for our morning email.</p></div>",
    "with a link to another post": TEASER + "<a href=/other>Continue reading</a><p>Log in to comment.</p>",
    "long, under a script's paywall": WHOLE + "".join(f"<p>{one}</p>" for one in LINES * 4) + OFFERS["french"],
}


@pytest.mark.parametrize("page", NOT_CUT)
def test_a_whole_article_is_not_called_cut(page):
    assert read(NOT_CUT[page]).note_codes == []


NEXT_PAGES = {
    "a query": (ADDRESS, "<b>1</b> <a href='?page=2'>2</a>", f"{ADDRESS}?page=2"),
    "a folder": (f"{ADDRESS}/", f"Pages: 1 <a href={ADDRESS}/2/>2</a>", f"{ADDRESS}/2/"),
    "a file's name": (f"{ADDRESS}.html", "<a href=ferry_2.html>下一页</a>", f"{ADDRESS}_2.html"),
    "a later page": (f"{ADDRESS}/seite-2", "<a rel=next href=seite-3>Weiter</a>", f"{ADDRESS}/seite-3"),
    "a bare next": (ADDRESS, "Page 1 of 3 <a href='?page=2'>Next »</a>", f"{ADDRESS}?page=2"),
    "the head alone": (ADDRESS, "<link href='?page=2' rel=next>", f"{ADDRESS}?page=2"),
    "no address": ("page.html", "<a class=active href=a.htm>1</a><a href=a-2.htm>2</a>", "a-2.htm"),
}


@pytest.mark.parametrize("case", NEXT_PAGES)
def test_an_article_that_goes_on_says_where(case):
    address, pager, following = NEXT_PAGES[case]
    result = read(f"{WHOLE}<div>{pager}</div>", address)
    assert result.note_codes == ["continues"]
    assert result.notes[0].endswith(following)
    assert result.body.endswith(LINES[-1])


LAST_PAGES = {
    "the next post": (ADDRESS, "<a rel=next href=/news/bridge>The bridge opens</a>"),
    "the next post by number": ("https://heron.example/?p=1", "<a rel=next href='/?p=2'>Next</a>"),
    "the next part": (f"{ADDRESS}-1", "<a rel=next href=ferry-2>Next</a>"),
    "the next chapter": (f"{ADDRESS}.html", "<link rel=next href=bridge.html><a href=bridge.html>Next page</a>"),
    "more comments": (ADDRESS, "<div class=comment-pager>1 <a href='?page=2'>2</a></div>"),
    "the site's front page": (ADDRESS, "1 <a href=/page/2>2</a>"),
    "a calendar": ("page.html", "<table><tr><td>1<td><a href=/2024/03/02/>2</a></table>"),
    "a footnote": (ADDRESS, "1 <a href=#note-2>2</a>"),
    "the last page": (f"{ADDRESS}?page=3", "<a href='?page=1'>1</a> <a href='?page=2'>2</a> 3"),
}


@pytest.mark.parametrize("case", LAST_PAGES)
def test_other_links_are_no_continuation(case):
    address, links = LAST_PAGES[case]
    assert "continues" not in read(f"{WHOLE}<div>{links}</div>", address).note_codes


CHINESE = [
    "议会周二投票决定，岛上的渡轮今冬照常开行，结束了长达一年的争论，居民们都松了一口气。",
    "票价将上涨一成。" * 12,
]
DECLARED = {
    "lines": ("\r\n\r\n".join(LINES), LINES),
    "markup": ("".join(f"<p>{line}</p>" for line in LINES) + "<script>alert(1)</script>", LINES),
    "escaped markup": ("".join(f"&lt;p&gt;{line}&lt;/p&gt;" for line in LINES), LINES),
    "a list": (LINES, LINES),
    "chinese": ("\n".join(CHINESE), CHINESE),
}


@pytest.mark.parametrize("case", DECLARED)
def test_a_free_article_is_read_from_linked_data(case):
    written, lines = DECLARED[case]
    result = read(f"<h1>{TITLE}</h1><div id=app></div>{linked_data(articleBody=written)}")
    assert result.body.splitlines() == lines
    assert result.note_codes == ["declared-body"]


ONLY_DECLARED = TEASER + linked_data(articleBody="\n".join(LINES))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_carries_a_declared_article(name):
    result = Engine(parse("page.html", html=in_site(TITLE, ONLY_DECLARED))).run(Settings())
    assert LINES[-1] in FORMATS[name].page(result)


@pytest.mark.parametrize("options", [{"method": "expansion"}, {"settings": {"auto.declared_body": False}}])
def test_a_declared_article_that_is_not_read_is_noted(options):
    result = read(ONLY_DECLARED, **options)
    assert LINES[-1] not in result.body
    assert result.note_codes == ["in-script-data"]


def test_an_article_that_is_shown_is_read_from_the_page():
    result = read(WHOLE + linked_data(articleBody=" ".join(LINES * 6)))
    assert result.body.count("\n") == len(LINES) - 1
    assert result.note_codes == []


POST = {"title": TITLE, "blocks": [f"<p>{line}</p>" for line in LINES]}
SCRIPTS = {
    "json": f"<script type=application/json>{json.dumps(POST)}</script>",
    "an assignment": f"<script>window.state = {json.dumps(POST)};</script>",
    "json in a string": f"<script>parts.push({json.dumps(json.dumps(POST))})</script>",
    "escaped chinese": f"<script>var data = {json.dumps({'t': TITLE, 'p': CHINESE})}</script>",
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_an_article_in_script_data_is_noted_and_the_furniture_is_not_taken(case):
    result = read(f"<div id=root>Loading…</div>{SCRIPTS[case]}")
    assert result.note_codes == ["in-script-data"]
    assert result.body == ""


def test_a_dialogs_words_in_a_script_are_no_article():
    script = f"<script>var words = {json.dumps(LINES)}</script>"
    assert extract(parse("page.html", html=bare(TITLE, TEASER + script))).note_codes == []
