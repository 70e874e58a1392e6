"""Warnings about a key that looks like a mistake. The user presses the key again to go through with it."""

from blocklens.core.workspace.labels import Labels


def on_accepting(labels: Labels, answer: Labels) -> str:
    """`answer` is the engine's. A field may well be empty where the engine has found nothing either."""
    if labels.status == "accepted":
        return ""
    if labels.text("body") == "" and answer.text("body"):
        return "The body is empty, which says that the page has no main content. Accept again if that is so."
    if labels.text("title") == "" and answer.text("title"):
        return "The title is empty, though the engine finds one. Accept again to leave the page without one."
    return ""


def on_approving(saved: Labels, answer: Labels) -> str:
    if differing := [name for name in saved.fields if saved.text(name) != answer.text(name)]:
        return f"This page has other labels for its {', '.join(differing)}. Approve it again to replace them."
    return ""


def on_emptying(saved: Labels) -> str:
    if saved.status == "accepted" and saved.text("body"):
        return "This page has an accepted body. Choose No content again to discard its labels."
    return ""


def on_skipping(saved: Labels) -> str:
    if saved.status == "accepted" or (saved.blocks_accepted and saved.status != "skipped"):
        return "This page has accepted labels. Skip it again to take it out of the truth."
    return ""
