"""Warnings about a key that looks like a mistake. The user presses the key again to go through with it."""

from blocklens.core.workspace.entry import Entry
from blocklens.core.workspace.labels import Labels


def on_accepting(labels: Labels, answer: Labels | None) -> str:
    """`answer` is the engine's, or None for blind labels. A field may well be empty where the engine's is too."""
    if labels.status == "accepted":
        return ""
    if labels.text("body") == "" and (answer is None or answer.text("body")):
        return "The body is empty. Accept again to confirm that the page has no main content."
    if labels.text("title") == "" and (answer is None or answer.text("title")):
        found = ", though the engine finds one" if answer else ""
        return f"The title is empty{found}. Accept again to leave the page without one."
    return ""


def on_accepting_blocks(labels: Labels) -> str:
    return "" if labels.blocks else "No block has been made. Accept again to leave the page without blocks."


def on_approving(entry: Entry, answer: Labels) -> str:
    if entry.disputed:
        return "The annotators differ on this page. Approve it again to settle it with this result."
    saved = entry.agreed
    if differing := [name for name in saved.fields if saved.text(name) != answer.text(name)]:
        outcome = "overrule" if entry.is_labelled_by_others else "replace"
        return f"This page has other labels for its {', '.join(differing)}. Approve it again to {outcome} them."
    return ""


def on_emptying(saved: Labels) -> str:
    if saved.status == "accepted" and saved.text("body"):
        return "This page has an accepted body. Choose No content again to discard its labels."
    return ""


def on_skipping(saved: Labels) -> str:
    if saved.status == "accepted" or (saved.blocks_accepted and saved.status != "skipped"):
        return "This page has accepted labels. Skip it again to stop using them for scores."
    return ""
