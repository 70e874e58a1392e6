"""A user's field is read as text, a list, a number or a date, in the page's own conventions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blocklens.core import Rule, Settings, extract, parse
from blocklens.core.fields.numbers import read_number, unambiguous


def read(type_name, markup, language="en", selector=".x"):
    own = Settings(method="expansion").with_field("own", type_name).with_rule(Rule("*", "own", selector))
    return extract(parse("page.html", html=f"<html lang='{language}'><h1>Rope</h1>{markup}"), settings=own)


@pytest.mark.parametrize(
    ("language", "markup", "number"),
    [
        ("de", "1.299,00 €", 1299),
        ("en", "1.299,00 €", 1299),
        ("de", "1.299 €", 1299),
        ("de", "1.299,- €", 1299),
        ("de", "1,799 € je Liter", 1.799),
        ("de", "19.99 €", 19.99),
        ("de-CH", "CHF 1’299.50", 1299.5),
        ("fr", "1&#8239;299,50&nbsp;€", 1299.5),
        ("fr", "19€99", 19.99),
        ("fr", "1.299 €", 1299),
        ("pl", "1.299 zł", 1299),
        ("pt-PT", "19.99 €", 19.99),
        ("es-MX", "$1,299", 1299),
        ("en", "1,1111111111111111111111111111", None),
        ("en", "From $1,299.", 1299),
        ("en", "1.250 kg", 1.25),
        ("en", "Rs.1,29,999", 129999),
        ("en", "$.75", 0.75),
        ("en", "$0.00", 0),
        ("en", "−3.5 °C", -3.5),
        ("en", "-$20", -20),
        ("en", "Size - 12", 12),
        ("en", "Mark-2", 2),
        ("en", "20% off", 20),
        ("en", "4.5 out of 5", 4.5),
        ("en", "5km", 5),
        ("en", "$19<sup>99</sup>", 19.99),
        ("en", "$1,299.<sup>99</sup>", 1299.99),
        ("en", "$<b>19</b><small>99</small>", 19.99),
        ("de", "<b>19</b><b>,</b><b>99</b> €", 19.99),
        ("ar", "١٢٫٥", 12.5),
        ("", "1.299 €", 1299),
        ("", "1,299", 1299),
        ("no such language", "12,5", 12.5),
    ],
)
def test_a_number_is_read(language, markup, number):
    assert read("number", f"<p class=x>{markup}</p>", language).fields == {"own": number}


@pytest.mark.parametrize("selector", [".x", ".x::attr(content)"])
def test_a_declared_number_has_a_decimal_point_in_any_language(selector):
    assert read("number", "<meta class=x content=1.299>", "de", selector).fields == {"own": 1.299}


@settings(derandomize=True, deadline=None)
@given(st.decimals(-(10**7), 10**7, places=3).map(float), st.sampled_from(["", "en", "de", "fr", "hi"]))
def test_a_label_of_a_number_reads_the_same_in_every_language(number, language):
    assert read_number(unambiguous(number), language) == number


@pytest.mark.parametrize(("language", "day"), [("en-GB", "2025-04-03"), ("en-US", "2025-03-04"), ("fr", "2025-04-03")])
def test_a_date_is_read(language, day):
    assert read("date", "<p class=x>Ships on 03/04/2025</p>", language).fields == {"own": day}


@pytest.mark.parametrize(
    ("language", "text", "day"),
    [
        ("de", "3.4.25", "2025-04-03"),
        ("en-US", "3/4/25", "2025-03-04"),
        ("ja", "25/4/13", None),
        ("de", "3.4.98", None),
    ],
)
def test_a_short_year_is_read_where_the_language_puts_it_last(language, text, day):
    assert read("date", f"<p class=x>{text}</p>", language).fields == {"own": day}


@pytest.mark.parametrize(
    ("type_name", "text"),
    [("number", "On request"), ("number", "1.2k"), ("number", "1.2.3"), ("number", "9" * 99), ("date", "03/04/2025")],
)
def test_what_cannot_be_read_is_null_with_a_note(type_name, text):
    result = read(type_name, f"<p class=x>{text}</p>")
    assert result.fields == {"own": None}
    assert f"which cannot be read as a {type_name}" in result.notes[result.note_codes.index("unreadable")]


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li class=x>Salt, <a href=/>fine</a><li class=x>Oil<li class=x>Oil</ul>",
        "<ul class=x><li>Salt, fine<li>Oil</ul><ol class=x><li>Oil</ol>",
        "<div class=x>Salt, fine<br>Oil<p>Oil</p></div>",
    ],
)
def test_a_list_keeps_its_commas_and_its_repeats(markup):
    assert read("list", markup).fields == {"own": ["Salt, fine", "Oil", "Oil"]}
