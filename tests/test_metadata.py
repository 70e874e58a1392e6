import json

import pytest

from blocklens.core import Settings, extract
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine

TEXT = "<p>" + "The bridge reopened on Saturday after eleven months of repairs, and children crossed first. " * 3
BODY = f"<article><h1>Bridge reopens</h1>{TEXT * 3}</article>"
TITLE = "<title>Bridge reopens | Gazette</title><meta property=og:site_name content=Gazette>"


def linked(**data):
    return f"<script type='application/ld+json'>{json.dumps(data)}</script>"


def read(head="", byline="", language="en"):
    return extract(parse_html(f"<html lang={language}>{TITLE}{head}<h1>Bridge reopens</h1>{byline}{TEXT}"), "expansion")


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Module lock_gate_timer</title>", "Module lock_gate_timer"),
        ("<title>船闸人行桥重新开放_江畔网</title>", "船闸人行桥重新开放"),
        ("<title>Crate locks</title><h1>Crate locks <button>Copy path</button></h1>", "Crate locks"),
    ],
)
def test_a_title_keeps_its_own_words_and_no_others(html, title):
    assert extract(parse_html(html + TEXT), "expansion").title == title


def test_the_title_says_where_it_came_from(measure):
    result = extract(measure(BODY, TITLE + "<meta property=og:title content='Bridge reopens'>"))
    assert (result.title, result.origins["title"]) == ("Bridge reopens", ["h1", "og:title", "<title>"])
    declared = extract(measure(TEXT * 3, TITLE))
    assert (declared.title, declared.origins["title"], declared.blocks["title"]) == ("Bridge reopens", ["<title>"], [])


@pytest.mark.parametrize(
    ("head", "keywords", "origins"),
    [
        ("", [], []),
        ("<meta name=keywords content='大桥 重建'>", ["大桥", "重建"], ["meta keywords"]),
        ("<meta name=Keywords content='iron, Gazette,,oak，Iron'>", ["iron", "oak"], ["meta keywords"]),
        (
            "<meta property=article:tag content=a1><meta property=article:tag content=b2>",
            ["a1", "b2"],
            ["meta article:tag"],
        ),
        (linked(**{"@type": "NewsArticle", "keywords": ["iron", "oak"]}), ["iron", "oak"], ["JSON-LD keywords"]),
        (linked(**{"@type": "Article", "keywords": ["Day: Friday", "Type: Post", "x"]}), [], []),
        ("<script type='application/ld+json'>{broken</script>", [], []),
    ],
)
def test_declared_keywords(measure, head, keywords, origins):
    result = extract(measure(BODY, TITLE + head))
    assert (result.keywords, result.origins["keywords"]) == (keywords, origins)


@pytest.mark.parametrize("host", ["python.example.org", "python.example.co.uk", "example.github.io"])
def test_a_subdomain_is_no_name_of_the_site(measure, host):
    head = f"<link rel=canonical href=https://{host}/a><meta name=keywords content='python, example, wheels'>"
    assert extract(measure(BODY, head)).keywords == ["python", "wheels"]


def test_keywords_on_the_page_go_before_those_for_search_engines(measure):
    tags = "<div><a rel=tag href=/a>iron</a> <a rel=tag href=/b>oak</a></div>"
    result = extract(measure(BODY + tags, TITLE + "<meta name=keywords content='news, best news'>"))
    assert (result.keywords, result.origins["keywords"]) == (["iron", "oak"], ["rel=tag links"])


@pytest.mark.parametrize(
    ("head", "byline", "author"),
    [
        (
            linked(
                **{
                    "@graph": [
                        {"@type": "Article", "author": [{"@id": "#a"}, "City desk"]},
                        {"@id": "#a", "name": "News desk"},
                    ]
                }
            ),
            "",
            "News desk; City desk",
        ),
        (
            "<meta property=article:author content='https://example.org/a'><meta name=author content='News desk'>",
            "",
            "News desk",
        ),
        ("", "<div>By News desk, 2 May 2025</div>", "News desk"),
        ("", "<div>Story by News desk May 2, 2025</div>", "News desk"),
        (
            "<meta property=og:site_name content=Gazette><meta name=author content=Gazette>",
            "<p>By News desk",
            "News desk",
        ),
        ("<meta property=og:site_name content=Gazette><meta name=author content=Gazette>", "", "Gazette"),
        ("", "<div>By <a href=/author/desk>News desk</a></div>", "News desk"),
        ("", "<div>By News desk on 3 May 2024</div>", "News desk"),
        ("", "<div>作者：编辑部</div>", "编辑部"),
        ("", "<div>2024年3月2日 来源：本报 作者：编辑部 阅读：12</div>", "编辑部"),
        ("", "<div>Автор: Редакция, 02.03.2024</div>", "Редакция"),
        ("", "<div>By News desk · Updated 5 March 2024 · Published 2 March 2024 · 4 min read</div>", "News desk"),
        ("", "<div>By the end of the year</div>", None),
    ],
)
def test_author(head, byline, author):
    assert read(head, byline).author == author


@pytest.mark.parametrize(
    ("head", "byline", "language", "date"),
    [
        (linked(**{"@type": "Article", "datePublished": "2024-05-03T23:30:00-08:00"}), "", "en", "2024-05-03"),
        ("<meta name=date content='Fri, 03 May 2024 10:00:00 GMT'>", "", "en", "2024-05-03"),
        ("", "<time datetime=2024-05-03>yesterday</time>", "en", "2024-05-03"),
        ("", "<div>2024年5月3日 09:15</div>", "zh", "2024-05-03"),
        ("", "<div>Posted May 3rd, 2024</div>", "en", "2024-05-03"),
        ("", "<div>Updated 5 May 2024 · Published 3 May 2024</div>", "en", "2024-05-03"),
        ("", "<div>Updated <time datetime=2024-05-05>Sunday</time></div>", "en", "2024-05-05"),
        ("", "<div>Joined: <b>Jan 3, 2011</b></div><div>May 3, 2024</div>", "en", "2024-05-03"),
        ("", "<div>3. März 2024</div>", "de", "2024-03-03"),
        ("", "<div>03/05/2024</div>", "en-GB", "2024-05-03"),
        ("", "<div>05/03/2024</div>", "en-US", "2024-05-03"),
        ("", "<div>05/03/2024</div>", "en", None),
        ("", "<div>2024-13-45, or May 2024</div>", "xx", None),
    ],
)
def test_date(head, byline, language, date):
    assert read(head, byline, language).date == date


DESK = {"@type": "Person", "name": "News desk"}
ARTICLE_DATA = {"@type": "Article", "author": DESK, "datePublished": "2022-09-14"}
REVIEW_DATA = {"@type": "Review", "author": "A customer", "datePublished": "2020-01-01"}


@pytest.mark.parametrize(
    "data",
    [
        [REVIEW_DATA, ARTICLE_DATA],
        [REVIEW_DATA, {"@type": "Article"}, ARTICLE_DATA | {"@type": "WebPage"}],
        ARTICLE_DATA | {"author": {"givenName": "News", "familyName": "desk"}},
        ARTICLE_DATA | {"author": {"name": [{"@value": "News desk", "@language": "en"}]}},
        ARTICLE_DATA | {"author": {"@list": [DESK]}, "datePublished": [{"@value": "2022-09-14"}]},
        ARTICLE_DATA | {"author": {"@type": "Role", "roleName": "Reporter", "author": DESK}},
        ARTICLE_DATA | {"author": ["https://example.org/desk"], "editor": DESK | {"@id": "https://example.org/desk"}},
        {"type": "schema:Article", "schema:creator": DESK, "http://schema.org/datePublished": "2022-09-14"},
        {"@type": "VideoObject", "author": DESK, "uploadDate": "2022-09-14T10:00"},
        f"/*<![CDATA[*/{json.dumps(ARTICLE_DATA)}/*]]>*/",
        f"//<![CDATA[\n{json.dumps(ARTICLE_DATA)}\n//]]>",
        f"<!-- {json.dumps(REVIEW_DATA)},\n{json.dumps(ARTICLE_DATA)}; -->",
        json.dumps(ARTICLE_DATA).replace("}", ",\n}"),
        json.dumps(ARTICLE_DATA).replace('"', "&quot;"),
    ],
)
def test_forms_of_linked_data(data):
    script = data if isinstance(data, str) else json.dumps(data)
    result = read(f"<script type='application/ld+json'>{script}</script>")
    assert (result.author, result.date) == ("News desk", "2022-09-14")


RELATED = ARTICLE_DATA | {"headline": "Ten walks for a wet day", "url": "https://example.org/walks"}
CANONICAL = "<link rel=canonical href=https://example.org/bridge>"


@pytest.mark.parametrize("canonical", [CANONICAL, ""])
def test_linked_data_about_another_story_is_not_the_pages_own(canonical):
    result = read(canonical + linked(**RELATED), "<p>By Ada Fenn")
    assert (result.author, result.date) == ("Ada Fenn", None)


@pytest.mark.parametrize("item", [RELATED, {"@type": "ListItem", "item": RELATED}])
def test_the_date_of_a_story_in_a_list_is_not_the_pages_own(item):
    assert read(CANONICAL + linked(**{"@type": "ItemList", "itemListElement": [item]})).date is None


@pytest.mark.parametrize("own", [{"url": "http://example.org/bridge/#story"}, {"headline": "At last, bridge reopens"}])
def test_linked_data_with_the_pages_address_or_headline_is_its_own(own):
    assert read(CANONICAL + linked(**RELATED | own)).author == "News desk"


def test_a_circle_of_references_gives_no_author():
    circle = {"@id": "#a", "familyName": "", "author": "#a"}
    assert read(linked(**{"@type": "Article", "author": circle})).author is None


LONG_STORY = TEXT * 4


@pytest.mark.parametrize(
    ("head", "byline", "author"),
    [
        (
            "",
            "<p>By <a href=/a>Ada Fenn</a>, <i>Transport Editor</i> and <a href=/b>Bram Oake</a>",
            "Ada Fenn; Bram Oake",
        ),
        ("", "<p class=authors><a href=#1>Ada Fenn</a><sup>1</sup>, <a href=#2>Bram Oake</a>", "Ada Fenn; Bram Oake"),
        ("<meta name=author content='Ada Fenn'>", "<p>By Ada Fenn and Bram Oake", "Ada Fenn; Bram Oake"),
        ("<meta name=author content='Ada Fenn'>", "<p>By Ada Fenn, River Trust", "Ada Fenn"),
        ("<meta name=author content=admin>", f"{LONG_STORY}<p>Autorin: Ada Fenn", "Ada Fenn"),
        ("", "<p><span>Ada Fenn</span> <span>3 May 2024</span>", "Ada Fenn"),
        ("", "<p>Photo <i>by</i> Ada Fenn", None),
        ("", f"{LONG_STORY}<div class=comments><p class=author>Ada Fenn</p></div>", None),
    ],
)
def test_a_byline_is_weighed_against_what_the_page_declares(head, byline, author):
    assert read(head, byline).author == author


PUBLISHED = "<meta property=article:published_time content=2024-05-04T02:30:00Z>"


@pytest.mark.parametrize(
    ("head", "byline", "date"),
    [
        (PUBLISHED, "<p>May 3, 2024, 7:30 pm", "2024-05-03"),
        (PUBLISHED, "<p>Updated May 5, 2024", "2024-05-04"),
        (PUBLISHED + "<meta property=article:modified_time content=2024-06-01>", "<p>June 1, 2024", "2024-05-04"),
        (PUBLISHED, "<p>9 March 2021<p>Published: 2 June 2024", "2024-06-02"),
        (f"<nav>{'<p><a href=/walks>Ten walks <i>2 October 2016</i></a>' * 20}</nav>", "", None),
        ("<div class=nav><a href=/>Home</a> <i>3 May 2024</i></div>", "", "2024-05-03"),
        ("", "<ul><li>Received: 2 January 2024<li>Published: 3 May 2024</ul>", "2024-05-03"),
        ("", f"{LONG_STORY}<p class=post-date>3 May 2024", "2024-05-03"),
        ("<script>page = {'datePublished': '2024-05-03'}</script>", "", "2024-05-03"),
        ("", f"{LONG_STORY}<div class=sidebar><p class=date>3 May 2024</p></div>", None),
    ],
)
def test_the_day_of_publication_is_told_from_other_days(head, byline, date):
    assert read(head, byline).date == date


def test_the_author_and_the_date_have_their_nodes_and_reasons():
    html = f"{TITLE}{PUBLISHED}<h1>Bridge reopens</h1><p>By <b>Ada Fenn</b>, <i>4 May 2024</i>{TEXT}"
    result = Engine(parse_html(html)).run(Settings(method="expansion"))
    author, date = result.findings["author"], result.findings["date"]
    assert (result.page.flow.text(author.nodes), result.page.flow.text(date.nodes)) == ("Ada Fenn", "4 May 2024")
    assert author.steps[-1].sentence == "“Ada Fenn”. It is labelled as the author, near the title."
    assert date.steps[-1].sentence.endswith("declares it, as meta article:published_time. The byline shows it too.")


def test_what_a_page_declares_about_itself():
    head = "<meta name=description content=' Carts &amp;amp;\n bicycles '><link rel=canonical href=../bridge>"
    html = f"<html lang=EN_gb>{TITLE}{head}{BODY}"
    result = extract(parse_html(html, url="https://example.org/news/1?from=feed"), "expansion")
    found = result.language, result.site_name, result.description, result.canonical
    assert found == ("en-GB", "Gazette", "Carts & bicycles", "https://example.org/bridge")


def test_what_a_page_does_not_declare_well_is_null():
    result = extract(
        parse_html(f"<html lang='{{lang}}'><link rel=canonical href='javascript:go()'>{BODY}"), "expansion"
    )
    assert (result.language, result.site_name, result.description, result.canonical) == (None,) * 4
