"""Text that a page has twice, and the reviews of a product."""

import pytest
from stories import BEFORE, story

from blocklens.core import Settings, extract, parse

TOLLS = "Tolls will be waived for walkers and cyclists until the end of March, the council has decided."
LANES = "Drivers should expect single lanes at night while the last of the lamps are being wired in."
BOTH = f"<p>{TOLLS}</p><p>{LANES}</p>"


def body(html, method="auto", **values):
    return extract(parse("page.html", html=html), method, Settings(values)).body


@pytest.mark.parametrize("method", ["auto", "expansion"])
@pytest.mark.parametrize(
    "twice",
    [
        f"<div class=wide>{BOTH}</div><div class=narrow>{BOTH}</div>",
        f"{BOTH}<section>{BOTH}</section>",
        f"<blockquote>{TOLLS}</blockquote>{BOTH}",
    ],
)
def test_a_second_copy_is_left_out(method, twice):
    text = body(story(twice), method)
    assert (text.count(TOLLS), text.count(LANES)) == (1, 1)


def test_a_setting_keeps_the_copy():
    html = story(f"<div class=wide>{BOTH}</div><div class=narrow>{BOTH}</div>")
    assert body(html, **{"mend.copies": False}).count(TOLLS) == 2


def test_a_pull_quote_goes_and_the_paragraph_keeps_its_place():
    text = body(story(f"<blockquote>{LANES}</blockquote>{BOTH}"))
    assert text.index(TOLLS) < text.index(LANES)


def test_a_refrain_is_no_copy():
    verses = "".join(f"<div class=verse><p>{first}</p><p>{TOLLS}</p></div>" for first in (LANES, BEFORE))
    assert body(story(verses)).count(TOLLS) == 2


def test_code_may_be_shown_twice():
    code = "<pre>for lamp in bridge.lamps: lamp.switch_on(after=dusk)</pre>"
    assert body(story(f"{code}<p>{TOLLS}</p><div class=example>{code}</div>")).count("bridge.lamps") == 2


ABOUT = (
    "This kettle is spun from one sheet of copper and lined with tin, so it has no seam to leak. It holds two litres, "
    "sits flat on gas and on electric rings, and has a beech handle that stays cool. The lid locks with a quarter turn."
)
OPINION = "I have used it every morning for a year now, and it still looks as it did on the day that it came. " * 2


def product(below):
    return (
        "<title>Copper kettle, 2 l</title><meta property=og:type content=product>"
        '<script type=application/ld+json>{"@type": "Product", "name": "Copper kettle, 2 l"}</script>'
        "<main class=product-page><h1 class=product-title>Copper kettle, 2 l</h1><div class=price>€89.00</div>"
        "<form class=product-form><input name=quantity><button class=add-to-cart>Add to cart</button></form>"
        f"<div class=product-description><p>{ABOUT}</p>{below}</div></main>"
    )


@pytest.mark.parametrize("names", ["customer-reviews", "productReviews", "kunden bewertungen"])
def test_the_reviews_of_a_product_are_left_out(names):
    result = extract(parse("page.html", html=product(f"<div class='{names}'><p>{OPINION}</p></div>")), "auto")
    assert result.page_kind == "product"
    assert ABOUT in result.body
    assert "every morning" not in result.body


def test_a_review_that_is_an_article_is_kept():
    assert TOLLS in body(story(f"<div class=review-body>{BOTH}</div>"))
