"""Some pages blank themselves for a reader with no scripts, by a style sheet in `noscript`, to ask for scripts."""

from turbohtml import Document

from blocklens.core.page.css.conditions import Viewport
from blocklens.core.page.css.declarations import may_hide
from blocklens.core.page.css.matching import ElementFinder, TooManyTriesError
from blocklens.core.page.css.sheets import SheetReader
from blocklens.core.page.selectors import ARTICLE_LENGTH
from blocklens.core.page.tags import prose_in


def undo_blanking(document: Document, viewport: Viewport) -> bool:
    """Take out such sheets if they hide most of the text, and the request with them. Return whether they did."""
    finder = ElementFinder(document)
    reader = SheetReader(lambda _: "", viewport, lambda _: True)
    try:
        hidden_by = {
            sheet: [
                element
                for rule in reader.rules_in(sheet)
                if may_hide(rule.declarations)
                for element in finder.matches(rule.selector)
            ]
            for sheet in document.select("noscript style")
        }
    except TooManyTriesError:
        return False
    hidden = {element for elements in hidden_by.values() for element in elements}
    if not any(element.text.strip() for element in hidden) or 2 * prose_in(document, hidden) >= prose_in(document, ()):
        return False
    for sheet in filter(hidden_by.get, hidden_by):
        sheet.clear()
        if (request := sheet.closest("noscript")) is not None and prose_in(request, ()) < 2 * ARTICLE_LENGTH:
            request.clear()
    return True
