"""The kind of page in the window, and rendered pages that show only a part of their article."""

import pytest
from driving import body
from failure_pages import ERRORS, in_site
from test_partial_pages import LINES, OFFERS, ONLY_DECLARED, SCRIPTS, TEASER, TITLE, WHOLE

from blocklens.core import extract


@pytest.fixture
def saved(tmp_path):
    def save(html):
        (path := tmp_path / "page.html").write_text(html, "utf-8")
        return path

    return save


def test_the_result_gives_the_kind_with_its_reason(make_window, saved):
    window = make_window(saved(ERRORS["teasers"]), "auto")
    assert window.result.kind.text().startswith("Looks like an error page")
    assert "“page”" in window.result.kind.toolTip()
    assert body(window) == ""


def test_the_result_shows_a_declared_article(make_window, saved, qtbot):
    window = make_window(saved(in_site(TITLE, ONLY_DECLARED)), "auto")
    qtbot.waitUntil(lambda: LINES[-1] in window.result.body.toPlainText())
    assert "JSON-LD" in window.result.remark.text()


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (TEASER + OFFERS["french"], "paywalled"),
        (f"{WHOLE}<link rel=next href='?page=2'>", "continues"),
        (SCRIPTS["json"], "in-script-data"),
    ],
    ids=lambda value: value[:14],
)
def test_a_browser_gives_the_same_notes(captured, saved, content, code):
    assert extract(captured(saved(in_site(TITLE, content)))).note_codes == [code]
