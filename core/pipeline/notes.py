"""What a user should know about a page before trusting its result."""

from blocklens.core.page.page import Page
from blocklens.core.pipeline.settings import Settings

# The second is the escape of ISO-2022-JP, which passes for UTF-8.
_SIGNS_OF_GARBLING = ("\ufffd", "\x1b$")


def find_notes(page: Page, settings: Settings, title: str, body: str) -> list[str]:
    snapshot, notes = page.snapshot, []
    if snapshot.revealed:
        notes.append("The article was waiting for a script to show it, and has been revealed.")
    if snapshot.lacks_styles:
        notes.append("The page's style sheets are missing, so this layout is not the site's own.")
    if snapshot.has_scripts and page.flow.lengths.sum() < 200 and len(body) < 20:
        notes.append("The page is nearly empty with its scripts off; open its URL to load it with scripts on.")
    if any(sign in title or sign in body for sign in _SIGNS_OF_GARBLING):
        notes.append("Some text could not be decoded: it has damaged bytes, or an encoding that was not recognised.")
    if warning := settings.warning:
        notes.append(warning)
    return notes
