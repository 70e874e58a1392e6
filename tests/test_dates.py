"""Days as pages write them."""

from datetime import date

import pytest
from hypothesis import given, strategies

from blocklens.core.signals.written_date import read_date

FIFTH_OF_MARCH = [
    ("de", "05.03.2024 - 10.30 Uhr"),
    ("de", "Di., 05.03.24, 10:30"),
    ("de", "10.30 Uhr, 5. März 2024"),
    ("fr", "le 05/03/2024 - 11/12"),
    ("fr", "mardi 5 mars 2024 à 10h30"),
    ("en", "March 5, 2024 - 10.11 am"),
    ("en", "Tue Mar 05 10:30:00 UTC 2024"),
    ("en", "05-Mar-2024"),
    ("en", "5th of March, 2024"),
    ("en", "10:12 March 5, 2024"),
    ("en", "20240305T103000Z"),
    ("en_US", "3/5/2024 10:30"),
    ("no", "5. mars 2024 kl. 10.30"),
    ("nb-NO", "tirsdag 5. mar. 2024"),
    ("nn", "5. mars 2024"),
    ("sv", "den 5 mars 2024"),
    ("fi", "5. maaliskuuta 2024"),
    ("cs", "5. 3. 2024"),
    ("pl", "5 marca 2024"),
    ("hu", "2024. március 5."),
    ("hu", "2024. 03. 05. 10:30"),
    ("lt", "2024 m. kovo 5 d."),
    ("lv", "2024. gada 5. marts"),
    ("ru", "5 марта 2024 г., 10:30"),
    ("uk", "5 березня 2024"),
    ("el", "5 Μαρτίου 2024"),
    ("tr", "5 Mart 2024 Salı"),
    ("es", "5 de marzo del 2024"),
    ("ca", "5 de març de 2024"),
    ("hi", "5 मार्च 2024"),
    ("hi", "मार्च 5, 2024 10:30"),
    ("mr", "५ मार्च २०२४"),
    ("bn", "৫ মার্চ ২০২৪"),
    ("ta", "5 மார்ச் 2024"),
    ("th", "5 มี.ค. 2567"),
    ("ar", "٥ مارس ٢٠٢٤"),
    ("ar", "5 آذار 2024"),
    ("he", "5 במרץ 2024"),
    ("vi", "ngày 5 tháng 3 năm 2024"),
    ("ko", "2024년 3월 5일"),
    ("ja", "２０２４年３月５日"),
    ("", "5 मार्च 2024"),
    ("en", "5. März 2024"),
]


@pytest.mark.parametrize(("language", "text"), FIFTH_OF_MARCH)
def test_a_day_is_read_in_its_language(language, text):
    assert read_date(text, language) == date(2024, 3, 5)


@pytest.mark.parametrize(
    ("language", "text", "month"),
    [
        ("pl", "5 listopada 2024", 11),
        ("hr", "5. listopada 2024.", 10),
        ("th", "5 ม.ค. 2567", 1),
        ("hi", "5 फरवरी 2024", 2),
        ("ar", "5 تشرين الأول 2024", 10),
        ("ca", "5 d'abril de 2024", 4),
        ("fr", "5 aout 2024", 8),
        ("", "5. mai 2024", 5),
    ],
)
def test_months_that_are_easy_to_mistake(language, text, month):
    assert read_date(text, language) == date(2024, month, 5)


@pytest.mark.parametrize(
    "text",
    [
        "01/02/2024 - 10-11",
        "Version 10.11.12",
        "Phone 15 Pro 2023",
        "12 comments 2024",
        "5 listopada 2024",
        "31.02.2024",
    ],
)
def test_no_day_is_guessed(text):
    assert read_date(text, "en") is None


@pytest.mark.parametrize("language", ["", "en", "English", "eng", "und", "x-default", "{lang}", "en-CA", "ja"])
def test_a_language_that_does_not_settle_the_order_gives_no_day(language):
    assert read_date("01/02/2024", language) is None


@pytest.mark.parametrize(
    ("language", "month"), [("en-AU", 2), ("pt-BR", 2), ("no", 2), ("en-PH", 1), ("fil", 1), ("tl", 1)]
)
def test_a_language_settles_the_order(language, month):
    assert read_date("01/02/2024", language).month == month


def test_a_year_of_two_digits_needs_a_known_language():
    assert read_date("05.03.24", "und") is None


@given(
    strategies.dates(date(1990, 1, 1), date(2040, 1, 1)),
    strategies.times(),
    strategies.sampled_from(["%d.%m.%Y", "%d/%m/%Y", "%Y-%m-%d", "%d %B %Y", "%b %d, %Y"]),
    strategies.sampled_from([" - %H.%M", " / %H:%M", ", %H:%M:%S", " %H.%M.%S", "-%H-%M"]),
)
def test_a_time_after_a_day_never_changes_it(day, time, day_form, time_form):
    assert read_date(day.strftime(day_form) + time.strftime(time_form), "en-GB") == day
