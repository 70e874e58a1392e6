"""What stands in or beside an article's text: embedded posts, links to other stories, recipes and the like."""

import json

import pytest
from stories import AFTER, BEFORE, middle, story

from blocklens.core import extract, parse
from blocklens.core.export import FORMATS
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings


def read(html):
    return extract(parse("https://example.org/bridge", html=html), "auto")


SAID = "Forty years I have waited for this, and I may cry."
TWEET = f"<blockquote class=twitter-tweet><p>{SAID}</p>— Al (@al) <a href=/al/status/1>May 1</a></blockquote>"


@pytest.mark.parametrize(
    "post",
    [
        TWEET,
        f"<blockquote class=instagram-media><a href=/p/1>View this post on Instagram</a><p><a href=/p/1>{SAID}</a></p>"
        "<p>A post shared by <a href=/al>Al</a> (@al)</p></blockquote>",
        f"<blockquote><p>{SAID}</p><footer><a href=https://m.example/@al/11>Al, 1. Mai</a></footer></blockquote>",
        f"<div class=tweet><div>Al</div><div>{SAID}</div><div><a href=/al/status/1>May 1</a></div></div>",
    ],
)
def test_the_words_of_an_embedded_post_are_body(post):
    assert SAID in read(story(f"<aside class=social>{post}</aside>")).body


def test_a_run_of_posts_may_end_the_article():
    assert read(story("").replace("</article>", f"<div class=social>{TWEET * 3}</div>")).body.count(SAID) == 3


def test_a_post_in_a_sidebar_is_not_body():
    assert SAID not in read(story("", f"<aside class=sidebar><h3>Follow us</h3>{TWEET}</aside>")).body


LINK = "<a href=/ferry>Why the ferry fares are going up again</a>"


@pytest.mark.parametrize(
    "html",
    [
        f"<p><b>READ MORE: {LINK}</b></p>",
        f"<p>[Lire aussi {LINK}]</p>",
        f"<p>相关阅读：{LINK}</p>",
        f"<p>&gt;&gt; {LINK}</p>",
        f"<p>Te puede interesar:</p><ul><li>{LINK}<li>{LINK}</ul>",
        f"<div><span>Mehr zum Thema</span><h4>{LINK}</h4><p>Die Reederei nennt gestiegene Kosten als Grund.</p></div>",
    ],
)
def test_a_line_that_only_points_to_another_story_is_not_body(html):
    assert middle(read(story(html)).body) == ""


def test_a_sentence_may_start_with_read_more():
    assert "ferry fares" in read(story(f"<p>Read more about the costs in {LINK}, which lists each one.</p>")).body


OWN, OTHER = f"<p>{BEFORE}</p>" * 4, f"<p>{AFTER}</p>" * 6


@pytest.mark.parametrize(
    "html",
    [
        f"<div class=story><h1>Bridge</h1>{OWN}</div><div class=story><h1>Ferry</h1>{OTHER}</div>",
        f"<h1>Bridge</h1><p>By Ann Lee</p>{OWN}<h1>Ferry</h1><p>By Bo Chan</p>{OTHER}",
        f"<h1>Bridge</h1>{OWN}<div class=infinite-scroll><h2>Ferry</h2>{OTHER}</div>",
        f"<main><h1>Bridge</h1>{OWN}</main><main><h1>Ferry</h1>{OTHER}</main>",
        f"<h1>Bridge</h1>{OWN}<p>Nächster Artikel</p><h2>Ferry</h2>{OTHER}",
        f"<div><article><h1>Bridge</h1>{OWN}</article></div><article><h2>Ferry</h2><time>1 May 2025</time>{OTHER}",
    ],
)
def test_a_preloaded_next_article_is_not_body(html):
    assert read(f"<title>Bridge</title>{html}").body.endswith(BEFORE)


@pytest.mark.parametrize(
    "html",
    [
        f"<section><h1>Bridge</h1>{OWN}</section><section><h1>The deck</h1>{OTHER}</section>",
        f"<article><div class=post><h1>Bridge</h1>{OWN}</div><div class=post><h2>The deck</h2>{OTHER}</div></article>",
    ],
)
def test_a_chapter_or_a_slide_is_no_next_article(html):
    assert AFTER in read(f"<title>Bridge</title>{html}").body


INGREDIENTS, STEPS = ["2 leeks", "150 g cheese"], ["Wash the leeks.", "Bake for 25 minutes."]
RECIPE = json.dumps({"@type": "Recipe", "recipeIngredient": INGREDIENTS})
DECLARED = f"<script type=application/ld+json>{RECIPE}</script>"


@pytest.mark.parametrize(
    ("start", "ingredient", "steps"),
    [
        (DECLARED, "<li><a href=/i>{}</a>", "ol"),
        ("", "<li itemprop=recipeIngredient><a href=/i>{}</a>", "ul itemprop=recipeInstructions"),
        ("", "<li class=p-ingredient>{}", "ul class=e-instructions"),
    ],
)
def test_a_recipes_card_is_body(start, ingredient, steps):
    card = f"<ul>{''.join(map(ingredient.format, INGREDIENTS))}</ul><{steps}><li>{'<li>'.join(STEPS)}"
    assert read(story(start, f"<aside class=sidebar>{card}</aside>")).body.split("\n")[-4:] == INGREDIENTS + STEPS


@pytest.mark.parametrize(
    "html",
    [
        "<h2>History <small>[<a href='/w?action=edit&section=1'>edit</a>]</small></h2>",
        "<h2>History<a class=edit-icon href='javascript:;'>编辑</a></h2>",
        "<h2>History <a href=/wiki/bridge/edit/2>editar esta sección del artículo</a></h2>",
        "<h2>History <button>Bearbeiten</button></h2>",
    ],
)
def test_a_wikis_edit_link_is_not_body(html):
    assert middle(read(story(html)).body) == "History"


@pytest.mark.parametrize(
    ("block", "line"),
    [
        ("<pre>{}</pre>", "<span>{} | </span>{}\n"),
        ("<pre>{}</pre>", "<div><div>{}</div><div>{}</div></div>"),
        ("<table class=highlight>{}</table>", "<tr><td>{}<td><code>{}</code>"),
    ],
)
def test_a_number_inside_each_line_of_code_is_not_body(block, line):
    html = block.format(line.format(9, "total = 0") + line.format(10, "print(total)"))
    assert middle(read(story(html)).body) == "total = 0\nprint(total)"


def test_a_footnote_that_is_only_a_tooltip_is_noted():
    result = read(story(f"<p>{BEFORE}<a href=# title='By the ledger.'><sup>1</sup></a> It is open.</p>"))
    assert result.note_codes == ["not-carried"]


@pytest.mark.parametrize(
    ("attributes", "address"),
    [
        ("src='data:image/gif;base64,R0lGOD' data-original-src=/deck.jpg", "deck.jpg"),
        ("src=/grey.gif data-url=/deck.jpg", "deck.jpg"),
        ("src=/deck.jpg data-thumbnail=/small.jpg", "deck.jpg"),
    ],
)
def test_a_lazy_picture_may_have_its_address_in_any_attribute(attributes, address):
    engine = Engine(parse("https://example.org/bridge", html=story(f"<img {attributes}>")))
    assert f"(https://example.org/{address})" in FORMATS["markdown"].page(engine.run(Settings()))
