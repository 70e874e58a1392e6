"""Following a patent, or VIPS on one block, step by step."""

import re

import pytest
from conftest import CHINESE, DESCRIBED, PATIENCE, analyse, finding_of
from driving import choose, click_text, press
from PySide6.QtCore import QPoint, Qt
from test_overlay import painted

from blocklens.core import Settings
from blocklens.core.base.trace import Verdict
from blocklens.core.vips.block import Block, Separator
from blocklens.core.vips.steps import CHECK_DOC, FIND_ATOMS, MERGE, WEIGH, steps_of_round
from blocklens.gui.shell.arrangements import Panel

PATENTS = ["regions", "sampling", "expansion"]
TEXT = "The keeper writes down every barge that passes the lock, with its cargo and the height of the water. "


def go_to(window, number):
    """Go to the first step with this number in its patent."""
    steps = [moment.step for moment in window.inspection.scene.account.moments]
    at = next(i for i, step in enumerate(steps) if step.source and step.source.number == number)
    window.inspection.go_to_step(at)
    return steps[at]


def labels(window, layers=None):
    return [text for text, _ in painted(window.inspection.scene, layers or window.inspection.layers)[1]]


def is_in_sight(window, subject):
    overlay = window.page_view.overlay
    _, top, _, bottom = window.inspection.scene.box_of(subject)
    return overlay.origin.y() <= top and bottom <= overlay.origin.y() + overlay.height() / overlay.zoom


@pytest.mark.parametrize("method", PATENTS)
def test_the_buttons_go_through_every_step_and_back_to_the_result(make_window, qtbot, method):
    window = make_window(method=method)
    inspection, steps, zoom = window.inspection, window.steps, window.page_view.zoom
    choose(window, "Step forward")
    for number, moment in enumerate(inspection.scene.account.moments):
        assert inspection.scene.step == steps.list.currentIndex().row() == number
        assert moment.step.sentence.splitlines()[0][1:] in steps.explanation.toPlainText()
        press(qtbot, steps.forward)
    assert inspection.scene.step is None
    assert window.page_view.zoom == zoom
    press(qtbot, steps.back)
    assert inspection.scene.step == number


def test_play_runs_until_it_is_paused(window, qtbot):
    choose(window, "Play steps")
    qtbot.waitUntil(lambda: window.inspection.scene.step >= 1, timeout=PATIENCE)
    press(qtbot, window.steps.play)
    with qtbot.assertNotEmitted(window.inspection.step_changed, wait=1700):
        assert window.steps.play.property("iconName") == "play"


@pytest.mark.parametrize("method", PATENTS)
def test_every_step_of_a_patent_has_its_source_and_its_result(captured, method):
    result = analyse(captured(CHINESE), method, DESCRIBED)
    steps = [step for role in ("title", "body", "keywords") for step in finding_of(result, role).steps]
    assert all(step.source for step in steps)
    assert all(step.headline for step in steps)


def test_a_merged_neighbour_gives_every_test_with_its_numbers(article):
    steps = finding_of(analyse(article, "regions", DESCRIBED | {"regions.min_area": 0.2}), "body").steps
    step = next(one for one in steps if one.source.number in ("603", "604") and one.verdict == Verdict.TAKEN)
    assert step.headline == f"{step.subject.name} is merged"
    assert re.match(r"its text density is \d+% of the seed's; 30% is needed.\nIts font size.* \d+ px", step.sentence)


def test_a_division_shows_its_children_although_the_step_before_showed_the_footer(make_window, write_page, qtbot):
    story = f"<main style='margin:60px 300px'><h1>The lock</h1><div>{f'<p>{TEXT * 3}</p>' * 60}</div></main>"
    window = make_window(
        write_page(f"{story}<footer style='background:#eee'>Contact</footer>", "<title>The lock</title>")
    )
    view = window.page_view
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    step = go_to(window, "403")
    qtbot.waitUntil(lambda: is_in_sight(window, step.focus), timeout=PATIENCE)
    view.map.grab()
    assert {child.name for child in step.subject.children} <= set(view.map.labels)
    assert view.map.shown[3] >= step.subject.box[3] - 20


def test_a_step_has_its_number_and_says_whether_it_is_borrowed(make_window):
    window = make_window(method="sampling")
    go_to(window, "402")
    assert window.steps.explanation.toPlainText().startswith("Step 402, borrowed from the regions patent")
    go_to(window, "104")
    assert window.steps.explanation.toPlainText().startswith("Step 104 of the patent")


def test_a_drawn_cell_is_brought_into_sight(make_window, qtbot):
    window = make_window(method="sampling")
    step = go_to(window, "103")
    qtbot.waitUntil(lambda: is_in_sight(window, step.subject), timeout=PATIENCE)


def test_a_probability_is_labelled_with_its_own_block(make_window):
    window = make_window(method="sampling")
    estimates = finding_of(window.inspection.scene.result, "body").grid.estimates()
    names = [label.split()[0] for label in labels(window, {"grid"})]
    assert names
    assert set(names) <= {one.block.name for one in estimates}


def test_a_group_that_widened_many_times_has_one_label(make_window, write_page):
    wrapped = f"{'<div>' * 7}<p>{TEXT}</p>{'</div>' * 7}"
    window = make_window(
        write_page(f"<main style='margin:0 300px'><h1>Lock</h1>{wrapped}<p>{TEXT}", "<title>Lock</title>")
    )
    window.inspection.change(Settings(DESCRIBED, method="expansion"))
    assert sorted(labels(window, {"groups"})) == ["G1", "G2"]


def test_vips_goes_from_the_atoms_through_the_separators_to_the_children(article):
    tree = analyse(article, "regions").tree
    for block in (one for one in tree.shown(10) if one.children):
        steps = steps_of_round(block, 6)
        assert list(dict.fromkeys(step.source for step in steps)) == [FIND_ATOMS, WEIGH, MERGE, CHECK_DOC]
        atoms, separators = steps[0].parts, next(step for step in steps if step.source is WEIGH).parts
        assert sum(atom.length for atom in atoms) == block.length
        assert len(separators) == len(atoms) - 1
        *merges, last = (step for step in steps if step.source is MERGE)
        assert [part for part in last.parts if isinstance(part, Block)] == block.children
        assert (merges[-1].parts if merges else atoms) == block.children


def test_a_separators_cues_add_up_to_its_weight(article):
    steps = steps_of_round(analyse(article, "regions").tree.root, 6)
    step = next(one for one in steps if isinstance(one.subject, Separator) and "That makes" not in one.sentence)
    shares = [float(share.replace("−", "-")) for share in re.findall(r"[+−]\d+\.\d", step.sentence)]
    assert sum(shares) == pytest.approx(step.subject.weight, abs=0.05 * len(shares))


def test_vips_is_followed_for_the_selected_block_and_leads_back(window, qtbot):
    inspection, steps = window.inspection, window.steps
    go_to(window, "403")
    before = inspection.scene.step
    click_text(qtbot, window, "Twice a day")
    block = inspection.scene.selection.block
    choose(window, "Step through VIPS")
    assert steps.explanation.toPlainText().startswith(f"Step 1 of VIPS: find the atoms\n{block.name} has")
    pictures = []
    while inspection.scene.vips:
        pictures.append(bytes(painted(inspection.scene, inspection.layers)[0].copy().constBits()))
        press(qtbot, steps.forward)
    assert len(set(pictures)) > 8
    assert inspection.scene.step == before


def test_a_click_on_the_lowest_step_in_sight_marks_that_step(window, qtbot):
    window.docks.bring_up(Panel.STEPS)
    view = window.steps.list.viewport()
    point = view.rect().bottomLeft() + QPoint(40, -window.steps.list.sizeHintForRow(0))
    row = window.steps.list.indexAt(point).row()
    window.steps.list.setFocus()
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=point)
    assert [index.row() for index in window.steps.list.selectedIndexes()] == [row]
    assert window.inspection.scene.step == row
