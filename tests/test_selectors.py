"""Scrapy's selectors give what parsel gives, and `ld:` selectors read JSON-LD and microdata."""

import json

import parsel
import pytest

from blocklens.core import Rule, Settings, SettingsError
from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_html
from blocklens.core.pipeline.engine import Engine
from blocklens.core.rules.selector import find_matches

HTML = """<html lang=en><head><title>Rope shop</title><meta property="og:type" content="product"></head><body>
<h1 class="name big">Tarred <b>rope</b>, ten metres<!-- sale -- ends --> long</h1>
<ul id=sizes><li class=item-1 data-mm=8>Thin</li><li class=item-2 hidden>Thick</li><li class=item-x>Thin</li></ul>
<table><tr><th>Weight</th><td>2 kg</td></tr><tr><th>Colour</th><td>Brown</td></tr></table>
<div class=pages @click=go :class=x>
<a href="?page=1">Back</a> <a rel=next href="/rope?page=3&amp;by=size">Next</a></div>
<p>First<br>second <o:p>part</o:p></p><script>var sku = "R-10";</script></body></html>"""
CSS = [
    "h1::text",
    "h1 ::text",
    "h1 *::text",
    "title::text, th::text",
    "li::text",
    "li:nth-child(2)::text",
    "a::attr(href)",
    "a[rel=next]::attr('href')",
    "div.pages ::attr(href)",
    "li::attr(data-mm)",
    "meta[property='og:type']::attr(content)",
    "a:contains('Next')::attr(href)",
    "a[rel!=next]::text",
    "table > tr > td::text",
    "p::text",
    "script::text",
    "nav::text",
]
XPATH = [
    "//h1/text()",
    "//h1//text()",
    "//h1/text()[last()]",
    r"//li[re:test(@class, 'item-\d$')]/text()",
    "//a[re:test(., 'NEXT', 'i')]/@href",
    "re:replace(//td, ' kg', '', '')",
    "//*[has-class('big', 'name')]/b/text()",
    "set:difference(//li, //li[@hidden])/@class",
    "//table/tr[th='Colour']/td/text()",
    "//th[.='Weight']/following-sibling::td/text()",
    "normalize-space(//h1)",
    "substring-after(//script, '= ')",
    "./body/p/text()[2]",
    "(//a)[last()]/@href",
]


def texts(page, selector):
    return [one if isinstance(one, str) else one.text for one in find_matches(page, selector).found]


@pytest.mark.parametrize("selector", CSS + XPATH)
def test_a_selector_gives_what_parsel_gives(selector):
    theirs = parsel.Selector(HTML)
    wanted = (theirs.css if selector in CSS else theirs.xpath)(selector).getall()
    assert texts(Page(parse_html(HTML)), Rule("*", "title", selector).selector) == wanted


def test_a_rendered_page_gives_the_same(measure):
    rendered, parsed = Page(measure(HTML)), Page(parse_html(HTML))
    for selector in CSS + XPATH:
        assert texts(rendered, selector) == texts(parsed, selector), selector


@pytest.mark.parametrize(
    "selector",
    [
        "//table/tbody/tr[1]/td",
        "//td[ends-with(lower-case(.), 'kg')]",
        "//td[matches(., '^2 KG', 'i')]",
        "td:is(:has(b), tr:first-child *)",
        "//tr[1]//node()[ends-with(., 'kg')][self::td]",
        "//node()[matches(., '^2 kg')][self::td]",
        "//td[matches(., 2)]",
        r"//td[replace(., '\d (KG)', '\$$0/$1', 'i') = '$2 kg/kg']",
    ],
)
def test_what_a_browser_or_later_xpath_takes_works_too(selector):
    assert texts(Page(parse_html(HTML)), selector) == ["2 kg"]


def test_characters_that_lxml_refuses_do_no_harm():
    assert texts(Page(parse_html("<p {a}=1 title='\x01'>a\x0bb</p><x{y}>c")), "//p/text()") == ["a\x0bb"]


@pytest.mark.parametrize(
    "selector", ["a::attr()", "a::attr(a b)", "//a[re:test(., '(')]", "//a[has-class()]", "ld:Product", "ld:"]
)
def test_a_wrong_selector_is_refused(selector):
    with pytest.raises(SettingsError):
        Rule("*", "title", selector)


def test_has_class_on_a_text_is_refused_with_the_cause():
    with pytest.raises(SettingsError, match="has-class can test only elements"):
        texts(Page(parse_html("<p>Rope")), "//p/text()[has-class('x')]")


def declaring(*things, body=""):
    scripts = "".join(f'<script type="application/ld+json">{json.dumps(thing)}</script>' for thing in things)
    return f"<html lang=de><title>Tarred rope</title>{scripts}<h1>Tarred rope</h1>{body}"


def product(name, price):
    return {"@type": "Product", "name": name, "offers": price and {"@type": "Offer", "price": price}}


STEPS = [
    {"@type": "HowToSection", "name": "Dough", "itemListElement": [{"name": "1", "text": "Mix &amp; <b>rest</b>."}]}
]
MICRODATA = (
    "<div itemscope itemtype=https://schema.org/Product><div itemprop=offers itemscope>"
    "<span itemprop=price content=7.5>7,50 €</span></div></div>"
)


@pytest.mark.parametrize(
    ("html", "selector", "wanted"),
    [
        (declaring(product("Tarred rope", 12.5)), "ld:Product.offers.price", ["12.5"]),
        (declaring(product("Tarred rope", "12")), "LD:product.Offers.PRICE", ["12"]),
        (declaring(product("Tarred rope", "12")), "ld:Offer.price", ["12"]),
        (declaring(body=MICRODATA), "ld:Product.offers.price", ["7.5"]),
        (declaring(product("Tarred rope", 12), body=MICRODATA), "ld:Product.offers.price", ["12"]),
        (declaring(product("Hook", 3), product("Tarred rope", 12)), "ld:Product.offers.price", ["12"]),
        (declaring(product("Hook", 3), product("Tarred rope", None)), "ld:Product.offers.price", []),
        (declaring(product("Hook", 3), product("Cleat", 4)), "ld:Product.name", ["Hook", "Cleat"]),
        (
            declaring(
                {"@graph": [{"@type": ["Thing", "Product"], "offers": [{"@id": "#o"}]}, {"@id": "#o", "price": 9}]}
            ),
            "ld:Product.offers.price",
            ["9"],
        ),
        (declaring({"@type": "Product", "brand": {"name": "Knot"}}), "ld:Product.brand", ["Knot"]),
        (declaring({"@type": "Product", "url": "/a?b=1&copy=2"}), "ld:Product.url", ["/a?b=1&copy=2"]),
        (declaring({"@type": "Product", "@id": "#p", "item": [{"@id": "#p"}] * 9}), "ld:Product.item", []),
        (declaring({"@type": "Recipe", "recipeInstructions": STEPS}), "ld:Recipe.recipeInstructions", ["Mix & rest."]),
    ],
)
def test_linked_data_is_read(html, selector, wanted):
    assert texts(Page(parse_html(html)), selector) == wanted


def test_a_declared_value_is_marked_where_the_page_shows_it():
    page = parse_html(declaring(product("Tarred rope", "1299.00"), body="<p>Nur <b>1.299,00 €</b></p>"))
    settings = Settings(method="expansion").with_field("price", "number")
    result = Engine(page).run(settings.with_rule(Rule("*", "price", "ld:Product.offers.price")))
    assert result.values["price"] == 1299
    assert result.page.flow.line(result.findings["price"].nodes) == "1.299,00 €"
