"""The three arrangements, the panels' places, and what the keyboard and a screen reader can reach."""

from collections import Counter

import pytest
from conftest import ARTICLE, PATIENCE
from driving import choose, menu_action, menu_actions, press
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QTextBrowser,
)

from blocklens.gui.shell.arrangements import Arrangement, Panel
from blocklens.gui.widgets.parts import Line

CONTROLS = (QSlider, QAbstractSpinBox, QComboBox, QAbstractButton, QAbstractItemView, QLineEdit, QTabBar)


def controls_in_sight(window):
    for kind in CONTROLS:
        for control in window.findChildren(kind):
            is_part = isinstance(control.parent(), CONTROLS)
            if control.isVisible() and not is_part and window.rect().intersects(place_of(control, window)):
                yield control


def place_of(widget, window):
    return QRect(widget.mapTo(window, widget.rect().topLeft()), widget.size())


def tabs_of(window):
    bars = [bar for bar in window.findChildren(QTabBar) if bar.parent() is window and bar.isVisible()]
    bars = sorted((bar for bar in bars if bar.geometry().right() > 0), key=lambda bar: bar.y())
    return [[bar.tabText(number) for number in range(bar.count())] for bar in bars]


@pytest.fixture
def busy_window(make_window, workspace, qtbot):
    """It has a crawl, a workspace and a change on trial, so that every panel has something to show."""
    window = make_window(None)
    window.resize(1366, 768 - 40)
    for folder in (workspace.folder / "pages", workspace.folder):
        with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
            window.loader.open(str(folder))
    window.review.pause()
    window.inspection.set("auto.min_score", 0.2)
    return window


def test_no_arrangement_clips_a_control_or_crowds_the_page(busy_window, qtbot):
    window = busy_window
    for arrangement in Arrangement:
        choose(window, arrangement.value)
        qtbot.wait(50)
        assert window.size().toTuple() == (1366, 728)
        assert window.page_view.viewport().width() >= 0.6 * 1366
        assert window.annotator.is_labelling == (arrangement == Arrangement.LABEL)
        assert window.labels.verticalScrollBar().maximum() == 0 or not window.labels.isVisible()
        for control in controls_in_sight(window):
            name = control.accessibleName() or control.text()
            assert name
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus or not control.isEnabled()
            # The settings scroll, but their main ones are in sight.
            if not window.settings.area.isAncestorOf(control) or window.settings.main.isAncestorOf(control):
                assert control.visibleRegion().boundingRect().size() == control.size(), name
            if isinstance(control, QAbstractButton | QTabBar):
                assert control.width() >= min(control.sizeHint().width(), control.maximumWidth()), name
        for label in window.findChildren(QLabel):
            if label.isVisible() and not isinstance(label, Line) and not label.wordWrap():
                assert label.width() >= label.sizeHint().width(), label.text()


def test_no_two_commands_share_a_key(busy_window):
    keys = Counter(key.toString() for action in menu_actions(busy_window.menuBar()) for key in action.shortcuts())
    assert len(keys) > 60
    assert [key for key, count in keys.items() if count > 1] == []


def test_one_key_goes_through_every_panel_and_back_to_the_page(window):
    visited = []
    for _ in range(9):
        choose(window, "Go to the next panel")
        visited += [panel.value for panel in Panel if window.docks[panel].isAncestorOf(window.focusWidget())]
    assert visited == ["Result", "Blocks", "Markup", "Steps", "Compare", "Why", "Settings", "Rules"]
    assert window.focusWidget() is window.page_view.overlay


def test_each_arrangement_keeps_its_own_places(make_window, qtbot):
    window = make_window(None)
    window.docks[Panel.STEPS].close()
    choose(window, "Review")
    qtbot.waitUntil(lambda: tabs_of(window) == [["Result", "Why", "Settings", "Rules", "Compare"]])
    assert window.pages.invitation.isVisible()
    choose(window, "Inspect")
    assert tabs_of(window) == [["Result", "Blocks", "Markup", "Compare"], ["Why", "Settings", "Rules"]]
    assert not window.pages.isVisible()


def test_help_has_the_keys_and_a_glossary(window):
    choose(window, "Keys")
    choose(window, "Glossary")
    texts = {one.accessibleName(): one.toPlainText() for one in window.findChildren(QTextBrowser)}
    assert "F8\nStep forward" in texts["Keys"]
    assert "PDoC" in texts["Glossary"]
    assert "Double click\nOpen the block one level further" in texts["Keys"]


def test_the_hints_come_only_at_the_first_start(make_window, qtbot):
    first = make_window(None)
    first.show_first_hints()
    for number in range(1, 5):
        assert first.hints.isVisible()
        assert first.hints.label.text().startswith(f"{number} of 4")
        press(qtbot, first.hints.next)
    first.close()
    second = make_window(None)
    second.show_first_hints()
    assert first.hints.isHidden()
    assert second.hints.isHidden()


def test_panels_theme_and_layers_are_remembered(make_window):
    first = make_window(None)
    first.addDockWidget(Qt.DockWidgetArea.BottomDockWidgetArea, first.docks[Panel.RESULT])
    choose(first, "Dark")
    choose(first, "Separators layer")
    first.close()
    second = make_window(None)
    assert second.dockWidgetArea(second.docks[Panel.RESULT]) == Qt.DockWidgetArea.BottomDockWidgetArea
    assert second.palette().window().color().lightness() < 100
    assert "separators" in second.inspection.layers
    choose(second, "Reset panels")
    choose(second, "Light")
    assert second.dockWidgetArea(second.docks[Panel.RESULT]) == Qt.DockWidgetArea.RightDockWidgetArea
    assert QGuiApplication.palette().window().color().lightness() > 200


def test_an_empty_window_fits_a_small_screen(make_window):
    window = make_window(None)
    choose(window, "Compare methods")
    assert window.minimumSizeHint().width() < 1366
    assert window.minimumSizeHint().height() < 700
    assert not menu_action(window, "Copy command line").isEnabled()
    assert window.compare.text.placeholderText() == "No page is open."


def test_a_floating_panel_closes_with_the_window_and_floats_again_next_time(window, make_window):
    choose(window, "Compare methods")
    window.docks[Panel.COMPARE].setFloating(True)
    window.close()
    assert window.docks[Panel.COMPARE].isHidden()
    assert window.inspection.scene.comparison is None
    again = make_window(None).docks[Panel.COMPARE]
    assert again.isFloating()
    assert again.isVisible()


def test_reset_brings_back_panels_that_float_or_are_closed(make_window):
    window = make_window(None)
    for panel in (Panel.BLOCKS, Panel.WHY, Panel.RESULT, Panel.SETTINGS):
        window.docks[panel].setFloating(True)
    window.docks[Panel.STEPS].close()
    choose(window, "Reset panels")
    assert not any(dock.isFloating() for dock in window.docks.by_panel.values())
    choose(window, "Reset panels")
    assert tabs_of(window) == [["Result", "Blocks", "Markup", "Steps", "Compare"], ["Why", "Settings", "Rules"]]


def test_no_spare_tab_bar_lies_over_a_window_that_was_opened_before(make_window):
    first = make_window(None)
    first.docks.show_workspace(True)
    first.close()
    for window in (make_window(None), make_window(None)):
        assert list(map(len, tabs_of(window))) == [5, 3]
        window.close()


def test_a_restart_opens_the_last_workspace_again(make_window, workspace, qtbot):
    first = make_window(workspace.folder)
    first.close()
    again = make_window(None)
    again.resume()
    assert again.session.workspace.folder == workspace.folder
    again.session.close()
    again.close()
    last = make_window(None)
    with qtbot.waitSignal(last.loader.opened, timeout=PATIENCE):
        last.resume()
    assert last.session.workspace is None
    assert last.loader.source == str(ARTICLE)
