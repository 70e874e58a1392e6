"""What a user should know about a page before trusting its result."""

from collections.abc import Iterator

from blocklens.core.base.notes import Note
from blocklens.core.inputs.decoding import looks_damaged
from blocklens.core.page.page import Page
from blocklens.core.pipeline.settings import Settings

_SHELL_CHARACTERS = 200
_SHELL_BODY_CHARACTERS = 20


def has_damaged_text(title: str, body: str) -> bool:
    return looks_damaged(title) or looks_damaged(body)


def find_notes(page: Page, settings: Settings, title: str, body: str) -> Iterator[Note]:
    snapshot = page.snapshot
    if status := snapshot.status:
        yield Note("http-status", f"The crawl gives this page the status {status}, so it may be an error page.")
    if snapshot.is_cut_short:
        yield Note("cut-short", "The page's record in the archive is cut short, so the end of the page may be missing.")
    if snapshot.revealed:
        yield Note("revealed", "The article was hidden until a script would show it, so Blocklens has revealed it.")
    is_empty = page.flow.lengths.sum() < _SHELL_CHARACTERS and len(body) < _SHELL_BODY_CHARACTERS
    if is_empty and snapshot.has_scripts:
        cure = "Open its URL to load it with scripts on." if snapshot.rendered else "With no browser, no script runs."
        yield Note("needs-scripts", f"The page is an empty shell that its scripts would fill in. {cure}")
    elif is_empty and (snapshot.lacks_styles or not page.flow.texts):
        yield Note("empty", "The page is an empty shell: it has almost no text, and no scripts that could add any.")
    elif snapshot.lacks_styles:
        yield Note(
            "styles-missing", "The page's style sheets are missing, so it may look different from the real site."
        )
    if has_damaged_text(title, body):
        yield Note(
            "damaged-text",
            "Some text could not be decoded. The file is damaged, or is in another encoding. "
            "Name the encoding with --encoding, or under File > Encoding.",
        )
    if warning := settings.warning:
        yield Note("setting-ignored", warning)
