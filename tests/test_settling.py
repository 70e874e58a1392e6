"""Several annotators in the window: labels of one's own, the list by agreement, and settling."""

from dataclasses import replace

import pytest
from conftest import PATIENCE
from driving import choose, click_text, menu_action
from PySide6.QtWidgets import QMessageBox
from test_agreement import LINES, folder, places  # noqa: F401, since they are fixtures.
from test_annotating import go_on, key
from test_annotators import contents, entry, label

from blocklens.core.sets.overview import View
from blocklens.core.workspace.places import Placed
from blocklens.gui.layers import visible_layers


@pytest.fixture
def window(open_folder, folder, monkeypatch):  # noqa: F811
    monkeypatch.setenv("USER", "Cy")
    return open_folder(folder)


@pytest.fixture
def settling(window, qtbot):
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.session.show("wide")
    choose(window, "Settle differences")
    return window


def wide(window):
    return entry(window.session.workspace.folder, page="wide")


def own_files(window):
    return contents(window.session.workspace.folder / "labels")


def test_someone_who_works_alone_sees_nothing_of_it(open_folder, workspace, qtbot):
    window = open_folder(workspace.folder)
    go_on(qtbot, window, "\n")
    assert not window.labels.modes.isTabVisible(2)
    assert not window.labels.asked.isVisible()
    assert not menu_action(window, "Settle differences").isVisible()
    assert window.pages.view.findText(View.ANNOTATORS.value) == -1


def test_another_name_brings_up_that_annotators_labels(window):
    assert window.annotator.mode == "inspect"
    window.session.label_as("bob")
    choose(window, "Label content")
    assert window.annotator.labels.text("body") == "\n".join(LINES[:5])
    assert not window.annotator.can_undo


def test_the_list_has_the_agreement_and_the_widest_difference_first(window, qtbot):
    window.pages.view.textActivated.emit(View.ANNOTATORS.value)
    qtbot.waitUntil(lambda: "alpha" in window.pages.notes.text(), timeout=PATIENCE)
    rows = [window.pages.model.index(number).data() for number in range(1, 4)]
    assert rows[0].startswith("wide in dispute title 0.000 · body 0.")
    assert rows[2].endswith("They agree")
    assert "title 0.667" in window.pages.notes.text()
    assert window.pages.summary.text() == "2 of 3 pages in dispute"


def test_the_overlay_has_only_the_differences(settling):
    scene = settling.inspection.scene
    drawn = {node for one in scene.labelling.contested for node in one.nodes.tolist()}
    assert scene.result.page.flow.text(sorted(drawn)).split("\n") == [*LINES[:2], *LINES[6:]]
    assert {layer.name for layer in visible_layers(scene, ())} <= {"differences", "pick"}


def test_one_key_picks_each_side_and_nobodys_labels_change(settling, qtbot):
    before = own_files(settling)
    key(qtbot, settling, "21\n")
    assert "1 more difference" in settling.status.currentMessage()
    assert wide(settling).disputed
    go_on(qtbot, settling, "2\n")
    assert wide(settling).truth.title == "Weirs"
    assert wide(settling).truth.body.split("\n") == [LINES[number] for number in (0, 1, 3, 4, 6, 7)]
    assert own_files(settling) == before
    assert settling.session.entry.id == "near"


def test_a_difference_can_be_split_and_a_pick_undone(settling, qtbot):
    click_text(qtbot, settling, "Lock A")
    key(qtbot, settling, "s2")
    choose(settling, "Undo label")
    go_on(qtbot, settling, "1211\n")
    assert wide(settling).truth.body.split("\n") == [LINES[number] for number in (0, 3, 4)]


def test_undo_takes_a_settlement_back(settling, qtbot):
    go_on(qtbot, settling, "111\n")
    with qtbot.waitSignal(settling.loader.opened, timeout=PATIENCE):
        choose(settling, "Undo label")
    assert wide(settling).disputed == ("title", "body")


def test_a_settled_page_can_be_settled_otherwise(settling, qtbot):
    go_on(qtbot, settling, "111\n")
    with qtbot.waitSignal(settling.loader.opened, timeout=PATIENCE):
        settling.session.show("wide")
    go_on(qtbot, settling, "2\n")
    assert wide(settling).truth.title == "Weirs"
    assert wide(settling).truth.body.split("\n") == [LINES[number] for number in (0, 1, 3, 4)]


def test_leaving_with_picks_that_are_not_saved_is_asked_about(settling, qtbot, monkeypatch):
    questions = []
    monkeypatch.setattr(QMessageBox, "question", lambda *parts: questions.append(parts[2]))
    assert settling.may_leave()
    key(qtbot, settling, "2")
    choose(settling, "Close workspace")
    assert "wide" in questions[0]
    go_on(qtbot, settling, "11\n")
    assert wide(settling).truth.title == "Weirs"
    assert settling.may_leave()


def test_picks_outlast_a_change_of_name(settling, qtbot):
    key(qtbot, settling, "2")
    settling.session.label_as("Ann")
    choose(settling, "Settle differences")
    assert list(settling.settler.picks.values()) == [1, None, None]


def test_the_user_is_told_when_a_changed_label_voids_the_picks(settling, qtbot):
    key(qtbot, settling, "2")
    study = settling.session.workspace.folder
    label(study, "Bob", entry(study, "Bob", "wide").labels.with_text("title", "Sluices"), "wide")
    with qtbot.waitSignal(settling.inspection.failed, check_params_cb=lambda text: "Pick them again" in text):
        settling.session.read()
    assert set(settling.settler.picks.values()) == {None}


def test_blocks_are_settled_by_taking_one_side(window, places, qtbot):  # noqa: F811
    def block(*numbers):
        nodes = [node for number in numbers for node in places.page.paragraphs[number].nodes]
        return places.passages(Placed(tuple(places.marks_of(nodes))))

    study = window.session.workspace.folder
    for name, blocks in {"Ann": (block(0), block(1, 2)), "Bob": (block(0), block(1), block(2))}.items():
        label(study, name, replace(entry(study, name, "same").labels, blocks=blocks, blocks_accepted=True), "same")
    window.session.read()
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.session.show("same")
    choose(window, "Settle differences")
    scene = window.inspection.scene
    assert {scene.result.page.flow.text(one.nodes) for one in scene.labelling.contested} == {"\n".join(LINES[:2])}
    go_on(qtbot, window, "2\n")
    assert entry(study, page="same").truth.segments == ("Locks", *LINES[:2])
    assert entry(study, page="same").truth.title == "Locks"


def test_approving_a_page_of_others_overrules_them_after_a_warning(window):
    before = own_files(window)
    choose(window, "Approve this page")
    assert "annotators differ" in window.status.currentMessage()
    choose(window, "Approve this page")
    assert window.session.entry.truth.body == window.inspection.scene.result.body
    assert own_files(window) == before
