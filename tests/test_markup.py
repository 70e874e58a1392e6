"""The markup as a tree, linked with the page."""

import pytest
from conftest import PATIENCE
from driving import click_text, node_with
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QStyleOptionViewItem
from test_overlay import painted

from blocklens.core.page.parsing import parse_html
from blocklens.gui.models.markup import Markup
from blocklens.gui.shell.arrangements import Panel


@pytest.fixture
def tree(window):
    window.docks.bring_up(Panel.MARKUP)
    return window.markup


def row_with(tree, words):
    return tree.markup.index_of(node_with(tree.markup.snapshot, words))


def shown(tree, index):
    option = QStyleOptionViewItem()
    tree.rows.initStyleOption(option, index)
    return option


def test_the_model_is_a_sound_qt_model(qtmodeltester):
    markup = Markup(parse_html("<div id=a class='b c'> <p>one</p> two <b>three <i>four</i></b><br></div>"), None)
    qtmodeltester.check(markup)
    div = markup.index_of(markup.snapshot.tags.index("div"))
    assert div.data() == '<div id="a" class="b c">'
    assert [markup.index(row, 0, div).data() for row in range(4)] == ["<p> one", "two", "<b>", "<br>"]


def test_a_click_on_the_page_finds_its_row(window, tree, qtbot):
    click_text(qtbot, window, "Ferry returns")
    assert "Ferry returns" in tree.currentIndex().data()
    assert tree.viewport().rect().intersects(tree.visualRect(tree.currentIndex()))


def test_a_click_on_a_row_selects_its_element_on_the_page(window, tree, qtbot):
    index = row_with(tree, "outlived the buildings")
    tree.scrollTo(index)
    qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualRect(index).center())
    assert window.inspection.scene.selection.target == index.internalId()
    assert window.inspection.explanation.node == node_with(tree.markup.snapshot, "outlived the buildings")
    assert window.page_view.verticalScrollBar().value() > 0


def test_a_rule_starts_from_the_element_that_was_chosen(make_window, write_page):
    head = "<link rel=canonical href=https://canal.example/lock>"
    window = make_window(write_page("<p>The <b>gates</b> open at six.</p>", head))
    window.docks.bring_up(Panel.MARKUP)
    index = row_with(window.markup, "gates")
    window.markup.setCurrentIndex(index)
    window.inspection.rule_wanted.emit("drop")
    assert window.picker.draft.pointed == index.internalId()


def test_pointing_at_a_row_marks_its_element_on_the_page(window, tree, qtbot):
    before, index = painted(window.inspection.scene, set())[0], row_with(tree, "Twice a day")
    qtbot.mouseMove(tree.viewport(), tree.visualRect(index).center())
    qtbot.waitUntil(lambda: window.inspection.scene.hovered_element == index.internalId(), timeout=PATIENCE)
    assert painted(window.inspection.scene, set())[0] != before


def test_the_chosen_text_is_marked(tree):
    fields = [
        tree.rows.marks.field_of(row_with(tree, words).internalId()) for words in ("How a tide", "Twice a", "Ferry ret")
    ]
    assert fields == [("title", True), ("body", True), None]
    assert tree.rows.marks.field_of(0) == ("body", False)


@pytest.mark.parametrize("render", [True, False])
def test_the_groups_of_expansion_are_marked(window, tree, render):
    window.inspection.change(window.inspection.settings.updated({"page.render": render}, method="expansion"))
    index = row_with(tree, "Twice a day")
    assert any(shown(tree, one).text.startswith("G1  <") for one in (index, index.parent()))


def test_a_pages_text_stays_text(make_window, write_page):
    window = make_window(write_page("<p title='<img src=x>'>&lt;b&gt;bold&lt;/b&gt;</p>"))
    window.docks.bring_up(Panel.MARKUP)
    index = row_with(window.markup, "bold")
    assert index.data().endswith("> <b>bold</b>")
    assert index.data(Qt.ItemDataRole.ToolTipRole) is None


def test_only_the_rows_on_the_way_are_worked_out():
    markup = Markup(parse_html(f"<div>{'<p>a <b>b</b></p>' * 50}</div>" * 50), None)
    markup.index_of(len(markup.snapshot) - 1)
    assert len(markup._rows) < 120
    assert markup.rowCount(QModelIndex()) == 1
