"""A user who does random things to the window. It finds the controls by itself, so a new one is tried too."""

import random

from conftest import PATIENCE
from driving import menu_actions
from PySide6.QtCore import QCoreApplication, QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTextEdit,
)

from blocklens.core.rules.rule import rule_kinds

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
MOVES = [Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End, Key.Key_PageDown]
KEYS = [*"wwnntbkadxjcems0l,.", Key.Key_Return, Key.Key_Escape, *MOVES]
TYPED = ["", "the", "VB", "VB1_1", "vb9_9", "VB²", " ", "(", "a, b;", "<b>"]
# These would let a page reach beyond its file.
LEFT_ALONE = ("page.remote", "page.scripts")


class RandomUser:
    def __init__(self, qtbot, window, seed, sources):
        self.qtbot, self.window, self.sources = qtbot, window, sources
        self.random = random.Random(seed)
        self.actions = [one for one in menu_actions(window.menuBar()) if one.text() != "&Quit"]
        self.label_actions = list(menu_actions(window.menus.label.accept.parent()))

    def act(self):
        """Do one thing, and return what it was."""
        weights = {
            self.choose_from_a_menu: 8,
            self.click_the_page: 7,
            self.drag_on_the_page: 2,
            self.press_a_key: 3,
            self.label: 8,
            self.press_a_button: 4,
            self.move_a_slider: 3,
            self.use_a_list: 3,
            self.use_a_text: 3,
            self.choose_from_a_box: 1,
            self.type_in_a_field: 1,
            self.turn_the_wheel: 1,
            self.resize_the_window: 0.3,
            self.bring_up_a_panel: 2,
            self.open_a_page: 1.5,
            self.make_a_rule: 2,
        }
        (deed,) = self.random.choices(list(weights), list(weights.values()))
        detail = deed()
        QCoreApplication.processEvents()
        for menu in self.window.findChildren(QMenu):
            menu.hide()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        # Now and then the next thing is done in the middle of a load or of the engine's work.
        if self.random.random() < 0.7:
            self.wait()
        return f"{deed.__name__} {detail or ''}"

    def wait(self):
        window = self.window
        if window.loader.busy or window.inspection.is_busy:
            self.qtbot.waitUntil(lambda: not (window.loader.busy or window.inspection.is_busy), timeout=3 * PATIENCE)

    def choose_from_a_menu(self):
        QGuiApplication.clipboard().setText(self.random.choice(["", "plain words", "<h1>Pasted</h1><p>Some text"]))
        action = self.random.choice([one for one in self.actions if one.isEnabled() and one.isVisible()])
        action.trigger()
        return action.text()

    def click_the_page(self):
        overlay, place = self.window.page_view.overlay, self._place_on_page()
        QTest.mouseMove(overlay, place)
        click = self.random.choices([QTest.mouseClick, QTest.mouseDClick], [5, 1])[0]
        click(overlay, LEFT, self.random.choices([Modifier.NoModifier, Modifier.ShiftModifier], [4, 1])[0], place)
        return place

    def drag_on_the_page(self):
        view = self.window.page_view
        widget = self.random.choices([view.overlay, view.strip], [4, 1])[0]
        self._drag(widget, self._place_on_page(), self._place_in(widget) + QPoint(0, self.random.randint(-50, 50)))

    def press_a_key(self):
        key = self.random.choice(KEYS)
        self.window.page_view.setFocus()
        QTest.keyClick(self.window.page_view.overlay, key)
        return key

    def label(self):
        """Chance alone would seldom get as far as a pick on a page that is being labelled."""
        window = self.window
        if window.session.workspace is None:
            return None
        if not window.annotator.is_ready:
            window.pages.show_neighbour(1)
        elif not window.annotator.is_labelling:
            self.random.choice([window.menus.label.label_content, window.menus.label.label_blocks]).trigger()
        self.wait()
        if not window.annotator.has_pick:
            self.click_the_page()
        if self.random.random() < 0.3:
            words = window.labels.pick.toPlainText().split() or [""]
            window.labels.pick.find(self.random.choice(words))
        action = self.random.choice([one for one in self.label_actions if one.isEnabled()] or [self.label_actions[0]])
        action.trigger()
        return action.text()

    def make_a_rule(self):
        self.click_the_page()
        kind = self.random.choice(rule_kinds())
        self.window.picker.start(kind)
        self.wait()
        self.window.picker.widen(self.random.choice([-1, 0, 1]))
        self.wait()
        if self.random.random() < 0.5:
            self.window.picker.add()
        return kind

    def press_a_button(self):
        if button := self._control(QAbstractButton):
            name = button.text() or button.accessibleName() or button.objectName()
            button.click()
            return name
        return None

    def move_a_slider(self):
        if slider := self._control(QAbstractSlider):
            low, high = slider.minimum(), slider.maximum()
            name, value = slider.accessibleName(), self.random.choice([low, high, self.random.randint(low, high)])
            slider.setValue(value)
            return f"{name} {value}"
        return None

    def use_a_list(self):
        if view := self._control(QAbstractItemView):
            name, place = view.accessibleName(), self._place_in(view.viewport())
            QTest.mouseMove(view.viewport(), place)
            QTest.mouseClick(view.viewport(), LEFT, pos=place)
            QTest.keyClick(view, self.random.choice(MOVES))
            return name
        return None

    def use_a_text(self):
        if text := self._control(self.random.choice([QTextEdit, QPlainTextEdit])):
            start = self._place_in(text.viewport())
            self._drag(text.viewport(), start, self.random.choice([start, self._place_in(text.viewport())]))
            return text.accessibleName()
        return None

    def choose_from_a_box(self):
        if box := self._control(self.random.choice([QComboBox, QAbstractSpinBox])):
            name = box.accessibleName()
            QTest.keyClick(box, self.random.choice([Key.Key_Up, Key.Key_Down]))
            return name
        return None

    def type_in_a_field(self):
        if field := self._control(QLineEdit):
            field.selectAll()
            field.insert(self.random.choice(TYPED))
            return f"{field.accessibleName()} {field.text()}"
        return None

    def turn_the_wheel(self):
        viewport, place = self.window.page_view.viewport(), QPointF(20, 20)
        turn = QPoint(0, self.random.choice([-600, -120, 120]))
        modifier = self.random.choice([Modifier.NoModifier, Modifier.ControlModifier])
        phase, button = Qt.ScrollPhase.NoScrollPhase, Qt.MouseButton.NoButton
        QCoreApplication.sendEvent(viewport, QWheelEvent(place, place, QPoint(), turn, button, modifier, phase, False))

    def resize_the_window(self):
        self.window.resize(self.random.randint(700, 1500), self.random.randint(400, 900))

    def bring_up_a_panel(self):
        docks = self.window.docks
        panel = self.random.choice(
            [panel for panel, dock in docks.by_panel.items() if dock.toggleViewAction().isEnabled()]
        )
        docks.bring_up(panel)
        return panel.value

    def open_a_page(self):
        source = self.random.choice(self.sources)
        self.window.loader.open(str(source))
        return source.name

    def _control(self, kind):
        rows = self.window.settings.rows
        barred = [self.window.address, *(rows[name] for name in LEFT_ALONE)]
        controls = [
            control
            for control in self.window.findChildren(kind)
            if control.isVisible() and control.isEnabled()
            if not any(one is control or one.isAncestorOf(control) for one in barred)
            # This button shows what does not fit in a bar, in a menu that waits for a real user.
            if not control.objectName().endswith("_ext_button")
        ]
        return self.random.choice(controls) if controls else None

    def _place_in(self, widget):
        return QPoint(self.random.randint(1, max(widget.width(), 1)), self.random.randint(1, max(widget.height(), 1)))

    def _place_on_page(self):
        """Most places are on a text, where a click has the most to do."""
        scene, overlay = self.window.inspection.scene, self.window.page_view.overlay
        if scene and scene.result.page.flow.texts and self.random.random() < 0.8:
            left, top, _, _ = scene.geometry.boxes[self.random.choice(scene.result.page.flow.texts)]
            return ((QPointF(left + 4, top + 4) - overlay.origin) * overlay.zoom).toPoint()
        return self._place_in(overlay)

    def _drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, pos=end)
