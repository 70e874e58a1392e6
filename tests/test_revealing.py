"""The browser's script and the parser reveal the same articles, and open the same folds."""

# ruff: noqa: F811, since `both` and `read` are fixtures.
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import AFTER, BEFORE, both, read, shown, story  # noqa: F401

from blocklens.browser import capture
from blocklens.core import parse
from blocklens.core.page.dom import Dom
from blocklens.core.page.snapshot import TEXT

WORD = "Cormorant"
LONG = f"<p>{WORD} {AFTER * 3}</p>" * 12


@pytest.mark.parametrize("sheet", ["body{display:none}", "html{visibility:hidden}", "article{opacity:0}"])
def test_an_article_that_waits_for_a_script_is_revealed(both, sheet):
    snapshot = both(story(f"<p hidden>{WORD}</p>", f"<style>{sheet}</style>"))
    assert snapshot.revealed
    assert {BEFORE, AFTER} <= set(snapshot.texts)
    assert WORD not in snapshot.texts


WAITING = {
    "fades in": "<p>one</p><div data-aos=fade-up style='opacity:0'>two</div><div style='opacity:0'>secret</div>",
    "undefined element": "<style>:not(:defined) { visibility: hidden }</style><p>one</p><x-a><x-b>two</x-b></x-a>",
}


@pytest.mark.parametrize("html", WAITING.values(), ids=WAITING)
def test_a_part_that_waits_in_its_place_is_revealed(both, html):
    assert shown(both(html)) == ["one", "two"]


HIDDEN_BODIES = {
    "main": f"<p>Menu</p><main hidden><p>{WORD} {AFTER * 3}</p></main>",
    "a short article": f"<h1>Birds</h1><article hidden>{f'<p>{WORD} {AFTER}</p>' * 4}</article><p>{BEFORE}</p>",
    "each paragraph": f"<article><h1>Birds</h1><p>{BEFORE}</p>{LONG.replace('<p>', '<p hidden>')}</article>",
    "a box with no height": f"<article><p>{BEFORE}</p><div style='height:0;overflow:hidden'>{LONG}</div></article>",
    "such a box outside any article": f"<p>{BEFORE}</p><div style='height:0;overflow:hidden'>{LONG}</div>",
}


@pytest.mark.parametrize("html", HIDDEN_BODIES.values(), ids=HIDDEN_BODIES)
def test_a_body_that_the_page_hides_is_revealed_unless_the_page_has_another(both, html):
    assert WORD in shown(both(html))
    assert WORD not in shown(both(html + f"<p>{BEFORE * 3}</p>" * 60))


def test_a_hidden_dialog_is_not_taken_for_the_article(both):
    snapshot = both(story("", f"<div role=dialog style=opacity:0><h1>{WORD}</h1>{f'<p>{AFTER}</p>' * 20}</div>"))
    assert not snapshot.revealed
    assert WORD not in snapshot.texts


STREAMED = (
    "<main><!--$?--><template id=B:0></template><p>Loading<!--$--><!--/$--></p><!--/$--><p>Last</p></main>"
    f"<div hidden id=S:0><p class=late>{WORD}</p><template id=P:1></template></div><div hidden id=S:1><p>Next</div>"
)


def test_streamed_parts_take_their_places_and_are_found_in_the_tree(both):
    snapshot = both(STREAMED)
    assert shown(snapshot) == [WORD, "Next", "Last"]
    assert Dom(snapshot).element_of(snapshot.with_tag(TEXT)[0]).matches("main > p.late")


def test_a_streamed_page_whose_comments_were_stripped_keeps_its_text(both):
    assert shown(both(re.sub("<!--.*?-->", "", STREAMED))) == [WORD, "Next", "Loading", "Last"]


@pytest.mark.parametrize("selector", ["body", "article", "body > :not(noscript)"])
def test_a_sheet_in_noscript_does_not_blank_the_page(read, selector):
    result = read("", f"<noscript><style>{selector}{{display:none!important}}</style><p>Switch scripts on.</noscript>")
    assert result.body.splitlines() == [BEFORE] * 3 + [AFTER] * 3
    assert not result.notes


HIDINGS = ["display:none", "opacity:0", "visibility:hidden", "height:0;overflow:hidden", "content-visibility:hidden"]
BOXES = ["div", "main", "article", "div class=fade-in", "div class=tab-pane", "div role=dialog", "x-story", "details"]
AROUND = ["div", "article", "main", "nav", "aside", "a href=/"]
BESIDE = ["", "<h1>Birds</h1>", "<button aria-expanded=false>Birds</button>", "<p>Read more</p>"]


@st.composite
def pages_with_hidden_boxes(draw):
    def paragraphs(word):
        return f"<p>{word} {AFTER * 3}</p>" * draw(st.sampled_from([0, 1, 3, 7]))

    html = paragraphs("Plain")
    for word in ("First", "Second")[: draw(st.integers(1, 2))]:
        box, around, hiding = (draw(st.sampled_from(choices)) for choices in (BOXES, AROUND, HIDINGS))
        inside = draw(st.sampled_from(["", "<h1>Inner</h1>"])) + paragraphs(word)
        hidden = f"<{box} style='display:block;{hiding}'>{inside}</{box.split()[0]}>"
        html += f"<{around}>{draw(st.sampled_from(BESIDE))}{hidden}</{around.split()[0]}>"
    return f"<!DOCTYPE html>{html}"


@given(pages_with_hidden_boxes())
def test_any_hidden_box_gets_the_same_answer(qapp, html):
    parsed, rendered = parse("page.html", html=html), capture("page.html", html=html)
    assert shown(parsed) == shown(rendered)
    assert parsed.revealed == rendered.revealed
