"""With no browser, a page shows the text that it shows in one."""

import json

import pytest
from stories import BEFORE, both, shown, story  # noqa: F401

from blocklens.core import parse
from blocklens.core.page.snapshot import TEXT

WORD = "Cormorant"
SUBJECT = f"<div id=one class='bird sea'><p>{WORD}</p></div>"
LINE = f"<div id=one class=sea>{WORD}</div>"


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
    styled(".land{content:'}'} .bird{display:none}"),
    styled("article{.bird{& > p{display:none}}}"),
    styled(".bird{@media (min-width:600px){display:none}}"),
    styled(":is(.land, .bird) p{display:none}"),
    styled("@layer a, b; @layer b{.bird{display:none}} @layer a{#one{display:block}}"),
    styled(":root{--shown:none} .bird{display:var(--shown)}"),
    styled(".bird{display:var(--unset, none)}"),
    f"<noscript><style>.bird{{display:none}}</style></noscript>{SUBJECT}",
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
    styled(".land{p{color:red} display:none}"),
    styled(".land:is(h6, p, h5){display:none}"),
    styled(".land{content:'} .bird{display:none}'}"),
    styled("@layer a, b; @layer b{.bird{display:block}} @layer a{#one{display:none}}"),
    styled("@container (width < 100px){.bird{display:none}}"),
    styled("@supports not (display:grid){.bird{display:none}}"),
    styled(":root{--shown:none} .sea{--shown:block} .bird{display:var(--shown)}"),
    styled(".bird, .land:no-such-thing{p{display:none}}"),
    styled(".bird{display:none} .sea{background:url(a{.png);display:block}"),
    styled("table{position:absolute;height:0;overflow:hidden}", f"<table><tr><td>{WORD}</table>"),
    styled(".bird{display:none} #one:defined{display:block}"),
    styled(".bird, .land::before p{display:none}"),
    styled("#one{width:0;overflow:hidden} #one:defined{display:inline} .sea:no-such-thing{position:absolute}", LINE),
    styled("table{height:0;overflow:hidden}", f"<table><tr><td>{WORD}</table>"),
    styled(".bird{text-indent:-9999px}", f"<p class=bird>First line<br>{WORD}</p>"),
    styled(".bird{text-indent:-9999px}", f"<div class=bird><table><tr><td>{WORD}</table></div>"),
    styled(".wow{visibility:hidden}", f"<p class=wow>{WORD}</p>"),
]


@pytest.mark.parametrize("html", HIDDEN + SHOWN)
def test_text_is_hidden_as_in_a_browser(both, html):  # noqa: F811
    assert (WORD in shown(both(story(html)))) == (html in SHOWN)


def test_a_sheet_saved_beside_the_page_counts(tmp_path):
    (tmp_path / "page_files").mkdir()
    (tmp_path / "page_files" / "a b.css").write_text(".bird{display:none}")
    links = "".join(f"<link rel=stylesheet href='{href}'>" for href in ("gone.css", "//[", "page_files/a%20b.css"))
    (tmp_path / "page.html").write_text(story(links + SUBJECT))
    texts = parse(tmp_path / "page.html").texts
    assert BEFORE in texts
    assert WORD not in texts


def test_a_saved_sheet_imports_others_by_their_addresses_from_it(tmp_path):
    (tmp_path / "page_files" / "parts").mkdir(parents=True)
    (tmp_path / "page_files" / "main.css").write_text("@import url(parts/birds.css) screen;")
    (tmp_path / "page_files" / "parts" / "birds.css").write_text("@import '../main.css'; .bird{display:none}")
    (tmp_path / "page.html").write_text(story(f"<link rel=stylesheet href=page_files/main.css>{SUBJECT}"))
    assert WORD not in parse(tmp_path / "page.html").texts


@pytest.mark.parametrize(("viewport", "is_shown"), [("desktop", True), ("phone", False)])
def test_the_viewport_counts_with_no_browser(call, tmp_path, viewport, is_shown):
    offer = f"<p class=bird>{WORD} {BEFORE.lower()}</p>"
    (tmp_path / "page.html").write_text(story(styled("@media (max-width:600px){.bird{display:none}}", offer)))
    _, output, _ = call("extract", tmp_path / "page.html", "--no-render", "--viewport", viewport)
    assert (WORD in json.loads(output)["body"]) == is_shown


def test_each_of_thousands_of_rules_hides_its_own_element():
    """So many rules are matched through an index."""
    sheet = "".join(f"#part{number} .note{{display:none}}" for number in range(0, 1500, 2))
    html = "".join(f"<section id=part{number}><p>Seen<p class=note>{number}</section>" for number in range(1500))
    numbers = [int(word) for word in shown(parse("page.html", html=styled(sheet, html))) if word.isdigit()]
    assert numbers == list(range(1, 1500, 2))


def test_a_page_is_not_blanked_for_a_reader_who_is_being_sent_elsewhere():
    detour = "<noscript><meta http-equiv=refresh content='0;url=plain'><style>div,p{display:none}</style></noscript>"
    assert WORD in parse("page.html", html=story(SUBJECT, detour)).texts


def test_fonts_follow_tags_and_style_attributes(both):  # noqa: F811
    snapshot = both("<h1>a</h1><h3>b</h3><p>c<b>d</b><small>e</small><span style='font-size:150%'>f</span>")
    fonts = [
        (snapshot.style_of[node].font_size, snapshot.style_of[node].font_weight) for node in snapshot.with_tag(TEXT)
    ]
    assert fonts == [(32, 700), (18.7, 700), (16, 400), (16, 700), (13.3, 400), (24, 400)]
