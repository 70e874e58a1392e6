"""With no browser, a page shows the text that it shows in one."""

import re

import pytest
from stories import AFTER, BEFORE, story

from blocklens.browser import capture
from blocklens.core import parse
from blocklens.core.page.dom import Dom
from blocklens.core.page.snapshot import TEXT

WORD = "Cormorant"
SUBJECT = f"<div id=one class='bird sea'><p>{WORD}</p></div>"


def styled(sheet, html=SUBJECT):
    return f"<style>{sheet}</style>{html}"


def inline(style):
    return f"<div style='{style}'>{WORD}</div>"


HIDDEN = [
    f"<p hidden>{WORD}</p>",
    f"<dialog>{WORD}</dialog>",
    f"<template>{WORD}</template>",
    inline("DISPLAY : none"),
    inline("visibility:hidden"),
    inline("opacity:0"),
    inline("font-size:0"),
    inline("position:absolute;left:-9999px"),
    inline("text-indent:-9999px"),
    inline("height:0;overflow:hidden"),
    styled(".bird{position:absolute;width:1px;height:1px;clip:rect(0,0,0,0)}"),
    styled(".bird{clip-path:inset(50%)}"),
    styled("h6, .bird > p{display:none}"),
    styled("#one{display:none} .bird.sea{display:block}"),
    styled(".bird{display:none!important} #one{display:block}"),
    styled("@import 'a.css'; /* } */ @media screen and (min-width:600px){.bird{display:none}}"),
    styled("@media (width >= 40em){@supports (display:grid){.bird{display:none}}}"),
    styled("@media print{p{color:red}} .bird{display:none}"),
    styled(r".md\:hidden{display:none}", f"<p class=md:hidden>{WORD}</p>"),
]
SHOWN = [
    f"<dialog open>{WORD}</dialog>",
    f"<p aria-hidden=true>{WORD}</p>",
    f"<p class=hidden>{WORD}</p>",
    inline("opacity:0.05"),
    inline("height:0"),
    f"<style media=print>.bird{{display:none}}</style>{SUBJECT}",
    styled(".bird{display:none} .sea{display:block}"),
    styled(".bird{display:none}", f"<p class=bird style=display:block>{WORD}</p>"),
    styled(".bird{display:block}", f"<p class=bird hidden>{WORD}</p>"),
    styled(".bird{visibility:hidden} .bird p{visibility:visible}"),
    styled(".bird{font-size:0} p{font-size:14px}"),
    styled("@media (max-width:600px){.bird{display:none}}"),
    styled("@layer base{#one{display:none}} .bird{display:block}"),
    styled("@keyframes out{to{opacity:0}} .bird::before, .bird:hover, .land{display:none}"),
    styled(".bird:no-such-thing{display:none} }} .bird{"),
    styled(".wow{visibility:hidden}", f"<p class=wow>{WORD}</p>"),
]
STREAMED = (
    "<main><!--$?--><template id=B:0></template><p>Loading</p><!--/$--><p>Last</p></main>"
    f"<div hidden id=S:0><p class=late>{WORD}</p></div>"
)


def shown(snapshot):
    return " ".join(snapshot.texts).split()


@pytest.fixture
def both(qapp):
    def both(html):
        parsed = parse("page.html", html=html)
        assert shown(parsed) == shown(capture("page.html", html=html))
        return parsed

    return both


@pytest.mark.parametrize("html", HIDDEN + SHOWN)
def test_text_is_hidden_as_in_a_browser(both, html):
    assert (WORD in shown(both(story(html)))) == (html in SHOWN)


@pytest.mark.parametrize("sheet", ["body{display:none}", "html{visibility:hidden}", "article{opacity:0}"])
def test_an_article_that_waits_for_a_script_is_revealed(both, sheet):
    snapshot = both(story(f"<p hidden>{WORD}</p>", styled(sheet, "")))
    assert snapshot.revealed and {BEFORE, AFTER} <= set(snapshot.texts) and WORD not in snapshot.texts


LONG = f"<p>{WORD} {AFTER * 3}</p>" * 12
WITHHELD = {
    "a short article": f"<h1>Birds</h1><article hidden>{f'<p>{WORD} {AFTER}</p>' * 4}</article><p>{BEFORE}</p>",
    "each paragraph": f"<article><h1>Birds</h1><p>{BEFORE}</p>{LONG.replace('<p>', '<p hidden>')}</article>",
    "a box with no height": f"<article><p>{BEFORE}</p><div style='height:0;overflow:hidden'>{LONG}</div></article>",
    "such a box outside any article": f"<p>{BEFORE}</p><div style='height:0;overflow:hidden'>{LONG}</div>",
}


@pytest.mark.parametrize("html", WITHHELD.values(), ids=WITHHELD)
def test_a_body_that_the_page_withholds_is_revealed_unless_the_page_has_another(both, html):
    assert WORD in shown(both(html))
    assert WORD not in shown(both(html + f"<p>{BEFORE * 3}</p>" * 60))


def test_a_hidden_dialog_is_not_taken_for_the_article(both):
    snapshot = both(story("", f"<div role=dialog style=opacity:0><h1>{WORD}</h1>{f'<p>{AFTER}</p>' * 20}</div>"))
    assert not snapshot.revealed and WORD not in snapshot.texts


def test_streamed_parts_take_their_places_and_are_found_in_the_tree(both):
    snapshot = both(STREAMED)
    assert shown(snapshot) == [WORD, "Last"]
    assert Dom(snapshot).element_of(snapshot.with_tag(TEXT)[0]).matches("main > p.late")


def test_a_streamed_page_whose_comments_were_stripped_keeps_its_text(both):
    assert shown(both(re.sub("<!--.*?-->", "", STREAMED))) == [WORD, "Loading", "Last"]


def test_a_sheet_saved_beside_the_page_counts(tmp_path):
    (tmp_path / "page_files").mkdir()
    (tmp_path / "page_files" / "a b.css").write_text(".bird{display:none}")
    links = "".join(f"<link rel=stylesheet href='{href}'>" for href in ("gone.css", "//[", "page_files/a%20b.css"))
    (tmp_path / "page.html").write_text(story(links + SUBJECT))
    texts = parse(tmp_path / "page.html").texts
    assert BEFORE in texts and WORD not in texts


def test_a_page_is_not_blanked_for_a_reader_who_is_being_sent_elsewhere():
    detour = "<noscript><meta http-equiv=refresh content='0;url=plain'><style>div,p{display:none}</style></noscript>"
    assert WORD in parse("page.html", html=story(SUBJECT, detour)).texts


def test_fonts_follow_tags_and_style_attributes(both):
    snapshot = both("<h1>a</h1><h3>b</h3><p>c<b>d</b><small>e</small><span style='font-size:150%'>f</span>")
    fonts = [
        (snapshot.style_of[node].font_size, snapshot.style_of[node].font_weight) for node in snapshot.with_tag(TEXT)
    ]
    assert fonts == [(32, 700), (18.7, 700), (16, 400), (16, 700), (13.3, 400), (24, 400)]
