"""The notes on a page that has no content, or shows only a part of it."""

from collections.abc import Iterable, Iterator

from blocklens.core.base.notes import Note
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.kinds.next_page import find_next_page
from blocklens.core.kinds.paywall import find_paywall
from blocklens.core.kinds.stage import NOUNS
from blocklens.core.kinds.unshown import declared_article, is_in_script_data
from blocklens.core.page.page import Page

_MAY_GO_ON = {"article": "article", "thread": "thread", "listing": "list"}
_ONLY_DECLARED = "The article is only in the page's JSON-LD articleBody, which was not read."
_ONLY_IN_SCRIPTS = "The page's content is only in the data of its scripts; open its URL to load it with scripts on."


def code_of_missing_content(codes: Iterable[str]) -> str:
    return next((code for code in codes if code in ("error-page", "wall", "paywalled", "in-script-data")), "")


def notes_on_kind(page: Page, *, has_body: bool, is_declared_read: bool) -> Iterator[Note]:
    guess = page.once(guess_kind)
    if guess.is_failure:
        outcome = "Its text may not be the content that was wanted." if has_body else "Its body was left empty."
        sentence = f"This looks like {NOUNS[guess.kind]}. {outcome}"
        yield Note("error-page", sentence) if guess.kind == "error" else Note("wall", sentence)
        return
    if paywall := page.once(find_paywall):
        yield Note("paywalled", f"The article seems to be cut short by a paywall: {paywall.sign}.")
    elif is_declared_read:
        yield Note("declared-body", "The page does not show its article, so the body is its JSON-LD articleBody.")
    elif page.once(declared_article) or page.once(is_in_script_data):
        yield Note("in-script-data", _ONLY_DECLARED if page.once(declared_article) else _ONLY_IN_SCRIPTS)
    if guess.kind in _MAY_GO_ON and (following := page.once(find_next_page)):
        yield Note("continues", f"The {_MAY_GO_ON[guess.kind]} goes on at another page: {following.address}")
