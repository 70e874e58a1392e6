"""The line of the Labels panel that says how far the page on show is, and whose labels those are."""

from blocklens.core.fields import noun_of
from blocklens.core.workspace.entry import Entry, PageStatus
from blocklens.core.workspace.labels import Labels
from blocklens.gui.workspace.annotator import LABELLING, Annotator
from blocklens.gui.workspace.session import WorkspaceSession

_STATES = {
    PageStatus.NEW: "The engine’s answer, not yet accepted.",
    PageStatus.DRAFT: "A draft, not yet accepted.",
    PageStatus.ACCEPTED: "Accepted.",
    PageStatus.NO_CONTENT: "Accepted as having no main content.",
    PageStatus.SKIPPED: "Skipped.",
    PageStatus.ONLY_BLOCKS: "Only its blocks are accepted.",
}
_LONGEST_NAME = 40


def state_line(session: WorkspaceSession, annotator: Annotator) -> str:
    entry, name = session.entry, session.labeller[:_LONGEST_NAME]
    if session.workspace is None:
        return "Labels are kept in a workspace, which is a folder of pages."
    if entry is None:
        return "The page on show is not in the workspace."
    if entry.problem:
        return entry.problem
    if annotator.is_blind:
        return f"You are labelling blind, as {name}. {_own_state(entry, annotator)}"
    if annotator.mode not in LABELLING and (entry.is_labelled_by_others or annotator.mode == "settle"):
        return _state_of_all(entry)
    if entry.is_labelled_by_others:
        return f"Others have labelled this page too. Yours, as {name}: {_own_state(entry, annotator)}"
    return f"{_own_state(entry, annotator)} {_signature(entry.labels)}".strip()


def _own_state(entry: Entry, annotator: Annotator) -> str:
    status = entry.status
    if annotator.mode == "blocks" and status != PageStatus.SKIPPED:
        status = PageStatus.ACCEPTED if entry.labels.blocks_accepted else PageStatus.DRAFT
        status = status if entry.labels.blocks else PageStatus.NEW
    if status == PageStatus.NEW and (annotator.is_blind or annotator.mode not in LABELLING):
        return "Not labelled."
    return _STATES[status]


def _state_of_all(entry: Entry) -> str:
    names = ", ".join(name[:_LONGEST_NAME] for name in entry.annotators)
    settlers = ", ".join(one.annotator[:_LONGEST_NAME] for one in entry.settlements)
    if entry.disputed:
        since = " A label was changed or added after the page was settled." if len(entry.settlements) == 1 else ""
        return f"Labelled by {names}. In dispute: {', '.join(map(noun_of, entry.disputed))}.{since}"
    if settlers:
        return f"Labelled by {names}, and settled by {settlers}."
    return f"Labelled by {names}. Nothing is in dispute." if names else "Not labelled."


def _signature(labels: Labels) -> str:
    by = f" by {labels.made_by[:_LONGEST_NAME]}" if labels.made_by else ""
    return f"Changed{by} on {labels.made_at[:10]}." if labels.made_at else ""
