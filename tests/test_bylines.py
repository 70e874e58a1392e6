"""A byline's roles are not names, and other days on the page are not the day of publication."""

import pytest

from blocklens.core import extract, parse

TEXT = "<p>The harbour board voted on Tuesday to dredge the inner basin, which the trawlers can hardly enter.</p>" * 4


def read(under_title="", above_title="", language="en"):
    html = f"<html lang={language}><title>Harbour</title>{above_title}<article><h1>Harbour</h1>{under_title}{TEXT}"
    return extract(parse("page.html", html=html), "expansion")


@pytest.mark.parametrize(
    ("byline", "author"),
    [
        ("By Chief Reporter Ann Lee", "Ann Lee"),
        ("By Ann Lee Political Editor", "Ann Lee"),
        ("By Ann Lee For The Courier", "Ann Lee"),
        ("By Ann Lee, Vice President, Acme Marine", "Ann Lee"),
        ("By Ann Lee, Head of Research, and Bo Chan, Data Scientist", "Ann Lee; Bo Chan"),
        ("Reviewed by <a href=/authors/bo>Bo Chan</a><br>Written by <a href=/authors/ann>Ann Lee</a>", "Ann Lee"),
        ("Von unserer Redakteurin Jana Roth", "Jana Roth"),
        ("Par Zoé Marin, Envoyée Spéciale", "Zoé Marin"),
        ("本报记者 王小明", "王小明"),
        ("<span class=form-author><label>Name</label><input></span>", None),
    ],
)
def test_the_author_has_no_role(byline, author):
    assert read(f"<p>{byline}</p>").author == author


@pytest.mark.parametrize(
    ("language", "history"),
    [
        ("de", "<p>Eingegangen: 3. Januar 2025</p><p>Angenommen: 9. März 2025</p><p>Online: 2. April 2025</p>"),
        ("fr", "<p>Soumis le 3 janvier 2025, accepté le 9 mars 2025, mis en ligne le 2 avril 2025</p>"),
        ("en", "<ul><li>3 January 2025 (received)<li>2 April 2025 (published)</ul>"),
        ("en", "<table><tr><th>Received<th>Published<tr><td>3 Jan 2025<td>2 Apr 2025</table>"),
        (
            "en",
            "<p>Manuscript received on 3 January 2025; revised manuscript received on 1 February 2025; accepted for "
            "publication on 9 March 2025; date of publication 2 April 2025.</p>",
        ),
    ],
)
def test_a_paper_is_dated_by_its_publication(language, history):
    assert read(history, language=language).date == "2025-04-02"


@pytest.mark.parametrize(
    "clock",
    [
        "<p>It is currently Tue Dec 29, 2026 4:10 pm</p>",
        "<div>今天是：2026年12月29日</div>",
        "<div id=current-date>29 December 2026</div>",
        "<header><time>December 29, 2026</time><a href=/>Home</a> <a href=/news>News</a></header>",
    ],
)
def test_the_sites_clock_is_no_date(clock):
    assert read(above_title=clock).date is None


def test_the_articles_own_day_may_stand_above_its_title():
    assert read(above_title="<div class=article-header-date>2 April 2025</div>").date == "2025-04-02"
