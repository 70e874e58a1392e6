"""Acting on the window as a user does. Qt is imported on use, so that a file's other tests run without it."""

from conftest import PATIENCE

from blocklens.core.page.flow import Flow


def text(snapshot):
    return Flow(snapshot).text(range(len(snapshot)))


def node_with(snapshot, words):
    return next(node for node, text in enumerate(snapshot.texts) if words in text)


def spot(window, words):
    """Where in the overlay the first line of a text is now."""
    from PySide6.QtCore import QPointF

    scene, overlay = window.inspection.scene, window.page_view.overlay
    left, top, _, _ = scene.geometry.boxes[node_with(scene.result.page.snapshot, words)]
    return ((QPointF(left + 8, top + 8) - overlay.origin) * overlay.zoom).toPoint()


def scroll_to(qtbot, window, y):
    view = window.page_view
    view.verticalScrollBar().setValue(round(y))
    qtbot.waitUntil(lambda: abs(view.overlay.origin.y() - view.verticalScrollBar().value()) < 4, timeout=PATIENCE)


def click_text(qtbot, window, words):
    from PySide6.QtCore import Qt

    scene = window.inspection.scene
    scroll_to(qtbot, window, scene.geometry.boxes[node_with(scene.result.page.snapshot, words), 1] - 200)
    qtbot.mouseClick(window.page_view.overlay, Qt.MouseButton.LeftButton, pos=spot(window, words))


def click_link(qtbot, browser, words):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtGui import QTextCursor

    cursor = browser.document().find(words)
    assert not cursor.isNull(), browser.toPlainText()
    cursor.setPosition(cursor.selectionStart() + 1, QTextCursor.MoveMode.MoveAnchor)
    browser.setTextCursor(cursor)
    browser.ensureCursorVisible()
    qtbot.mouseClick(browser.viewport(), Qt.MouseButton.LeftButton, pos=browser.cursorRect().center() + QPoint(1, 0))


def press(qtbot, button):
    from PySide6.QtCore import QPoint, Qt

    qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def menu_actions(menu):
    """Yield the actions of a menu or a menu bar, and of all the menus in it."""
    from PySide6.QtWidgets import QMenu

    submenus = {one.menuAction(): one for one in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from menu_actions(submenus[action])
        elif not action.isSeparator():
            yield action


def menu_action(window, name):
    """Find an action by the text that its menu shows."""
    return next(one for one in menu_actions(window.menuBar()) if one.text().replace("&", "").rstrip("…") == name)


def choose(window, name):
    action = menu_action(window, name)
    assert action.isEnabled()
    action.trigger()


def body(window):
    return window.inspection.scene.result.body


def score_of(window, name):
    score = window.review.overview.scores.get(name)
    return score and score.of(window.review.goal)
