"""Random edits, undos and reopenings, against a model that knows only which role each word has."""

import shutil
from dataclasses import dataclass, replace

import pytest
import shiboken6
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from blocklens.core import Settings, extract
from blocklens.core.inputs.loading import Loading
from blocklens.core.workspace.folder import Workspace, create_workspace
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.open_page import OpenPage
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.workspace import finishing
from blocklens.gui.workspace.annotator import Annotator
from blocklens.gui.workspace.pick_text import PickText
from blocklens.gui.workspace.picking import Picking
from blocklens.gui.workspace.session import WorkspaceSession

# No word is on the page twice. The last letter of each takes two units in UTF-16.
PARAGRAPHS = [[f"w{i}x{j}𝔞" for j in range(size)] for i, size in enumerate((3, 4, 30, 30, 30, 5))]
TAGS = ("h1", "nav", "p", "p", "p", "footer")
ROLES = ("title", "body", "keywords", "author", "date")
paragraphs = st.integers(0, len(PARAGRAPHS) - 1)


@dataclass(frozen=True)
class State:
    roles: dict
    status: str

    def given(self, words, role):
        """A word has one role, and a page has one title, author and date."""
        replaced = role if role in ("title", "author", "date") else None
        kept = {word: old for word, old in self.roles.items() if word not in words and old != replaced}
        return self.with_roles(kept | dict.fromkeys(words if role else (), role))

    def out_of_body(self, words):
        return self.given([word for word in words if self.roles.get(word) == "body"], None)

    def with_roles(self, roles):
        return State(roles, "accepted" if self.status == "accepted" and roles == self.roles else "draft")

    def words_of(self, role):
        return [word for words in PARAGRAPHS for word in words if self.roles.get(word) == role]


class MeasuredLoader(QObject):
    """This shows a page that was measured once, so that reopening costs no browser."""

    opened = Signal(str)
    busy, options, source = False, Loading(), ""

    def __init__(self, inspection, snapshot):
        super().__init__(inspection)
        self.inspection, self.snapshot = inspection, snapshot

    def open_page(self, page):
        self.source = page.source
        snapshot = replace(self.snapshot, source=page.source)
        self.inspection.show_page(OpenPage(snapshot, lambda: snapshot, 20))
        self.opened.emit(page.source)


class UnreadPages(ReviewSession):
    """Labelling needs no scores, so no worker is started to read the pages."""

    def _read(self):
        pass


class Labelling(RuleBasedStateMachine):
    def __init__(self, folder, snapshot):
        super().__init__()
        self.folder = folder
        shutil.rmtree(folder / "labels", ignore_errors=True)
        self.inspection = Inspection(Settings(), frozenset(), inline=True)
        loader = MeasuredLoader(self.inspection, snapshot)
        self.session = WorkspaceSession(self.inspection, loader, UnreadPages(self.inspection, loader))
        self.annotator = Annotator(self.inspection, self.session)
        self.picking = Picking(self.inspection, self.annotator)
        self.finishing = finishing.Finishing(self.inspection, self.session, self.annotator)
        self.pick_text = PickText(self.inspection, self.annotator)
        result = extract(snapshot)
        self.answer = dict.fromkeys(result.body.split(), "body") | dict.fromkeys(result.title.split(), "title")
        self.state = State(self.answer, "new")
        self.reopen()

    def teardown(self):
        self.session.close()
        shiboken6.delete(self.pick_text)
        shiboken6.delete(self.inspection)

    def expect(self, state, *, joins_last_step=False):
        """Return whether this was a change."""
        if state == self.state:
            return False
        if not joins_last_step:
            self.past.append(self.state)
        self.state, self.future = state, []
        return True

    def first_node(self, number):
        return self.inspection.scene.result.page.paragraphs[number].nodes[0]

    def is_body(self, number):
        """A click lands on the paragraph's first text, which has two words."""
        return any(self.state.roles.get(word) == "body" for word in PARAGRAPHS[number][:2])

    def select(self, words):
        document = self.pick_text.document()
        cursor = QTextCursor(document)
        cursor.setPosition(document.find(words[0]).selectionStart())
        cursor.setPosition(document.find(words[-1]).selectionEnd(), QTextCursor.MoveMode.KeepAnchor)
        self.pick_text.setTextCursor(cursor)

    @rule(number=paragraphs)
    def click(self, number):
        words = PARAGRAPHS[number]
        self.expect(self.state.out_of_body(words) if self.is_body(number) else self.state.given(words, "body"))
        self.picking.click(self.first_node(number))

    @rule(number=paragraphs, role=st.sampled_from(["title", "body", "author", "date", None]))
    def give_a_paragraph_a_role(self, number, role):
        before = self.state
        self.click(number)
        self.picking.give(role)
        self.expect(before.given(PARAGRAPHS[number], role), joins_last_step=True)

    @rule(number=paragraphs, data=st.data())
    def give_some_words_roles(self, number, data):
        before, was_body = self.state, self.is_body(number)
        self.click(number)
        for turn in range(data.draw(st.integers(1, 3))):
            role, start = data.draw(st.sampled_from([*ROLES, None])), data.draw(st.integers(0, 2))
            words = PARAGRAPHS[number][start : start + (1 if role == "keywords" else data.draw(st.integers(1, 4)))]
            self.select(words)
            self.picking.give(role)
            is_trim_of_added = role is None and not was_body
            is_body_already = role == "body" and before.given(words, role).roles == before.roles
            if turn or is_trim_of_added or is_body_already:
                self.expect(self.state.given(words, role))
            else:
                self.expect(before.given(words, role), joins_last_step=True)

    @rule(first=st.integers(0, len(PARAGRAPHS) - 2), count=st.integers(2, 4), shift_click=st.booleans())
    def sweep(self, first, count, shift_click):
        numbers = range(len(PARAGRAPHS))[first : first + count]
        words, before = [word for number in numbers for word in PARAGRAPHS[number]], self.state
        unlabelled = [word for word in words if word not in before.roles]
        after = before.out_of_body(words) if self.is_body(first) else before.given(unlabelled, "body")
        nodes = [self.first_node(number) for number in numbers]
        if shift_click:
            self.click(first)
            self.picking.click(nodes[-1], True)
        else:
            self.picking.sweep(self.inspection.scene.geometry.around(nodes), nodes[0])
        self.expect(after, joins_last_step=shift_click)

    @rule()
    def clear_the_body(self):
        self.annotator.clear_body()
        self.expect(self.state.given(self.state.words_of("body"), None))

    @rule()
    def go_back_to_the_answer(self):
        self.annotator.take_answer()
        self.expect(State(self.answer, "new"))

    @rule()
    def accept(self):
        self.finishing.accept()
        if self.state.status != "accepted" and not (self.state.words_of("body") and self.state.words_of("title")):
            assert self.annotator.warning
            assert not self.session.entry.truth
            self.finishing.accept()
        self.expect(replace(self.state, status="accepted"))

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        self.annotator.undo()
        self.future.append(self.state)
        self.state = self.past.pop()

    @precondition(lambda self: self.future)
    @rule()
    def redo(self):
        self.annotator.redo()
        self.past.append(self.state)
        self.state = self.future.pop()

    @rule(pdoc=st.integers(1, 10))
    def reload_with_other_blocks(self, pdoc):
        self.inspection.set("vips.pdoc", pdoc)
        self.session.show("page")

    @rule()
    def reopen(self):
        self.session.open(self.folder)
        self.annotator.set_mode("content")
        self.past, self.future = [], []

    @invariant()
    def the_window_and_the_file_agree_with_the_model(self):
        saved = Workspace(self.folder).entries["page"]
        for role in ROLES:
            assert (self.annotator.labels.text(role) or "").split() == self.state.words_of(role)
            expected = [] if self.state.status == "new" else self.state.words_of(role)
            assert (saved.labels.text(role) or "").split() == expected
        assert bool(saved.truth) == (self.state.status == "accepted")
        assert (self.annotator.can_undo, self.annotator.can_redo) == (bool(self.past), bool(self.future))


@pytest.fixture
def folder(tmp_path):
    create_workspace(tmp_path)
    lines = [
        f"<{tag}>{' '.join(words[:2])} <b>{words[2]}</b> {' '.join(words[3:])}</{tag}>"
        for tag, words in zip(TAGS, PARAGRAPHS, strict=True)
    ]
    (tmp_path / "pages" / "page.html").write_text("<meta charset=utf-8>" + "".join(lines), "utf-8")
    return tmp_path


def test_labels_are_what_the_edits_say(folder, captured, monkeypatch):
    monkeypatch.setattr(finishing, "_GLANCE_SECONDS", 0)
    snapshot = captured(folder / "pages" / "page.html")
    result = extract(snapshot)
    assert result.title
    assert result.body
    run_state_machine_as_test(
        lambda: Labelling(folder, snapshot), settings=settings(max_examples=25, stateful_step_count=25)
    )
