"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QMessageBox

from blocklens import resources
from blocklens.core.export import FORMATS
from blocklens.core.methods import METHODS
from blocklens.gui.layers import SWITCHES
from blocklens.gui.navigation import Direction, relative
from blocklens.gui.theme import THEMES

if TYPE_CHECKING:
    from blocklens.gui.window import Window

_Key = QKeySequence.StandardKey
_MOVES: dict[Direction, tuple[str, str]] = {
    "parent": ("&Parent block", "Alt+Up"),
    "child": ("&Child block", "Alt+Down"),
    "previous": ("P&revious sibling", "Alt+Left"),
    "next": ("&Next sibling", "Alt+Right"),
}


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window, self._inspection = window, window.inspection
        self.actions: dict[str, QAction] = {}
        """By their text, without its `&` and dots."""
        bar = window.menuBar()
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&View", self._view),
            ("&Method", self._method),
            ("&Go", self._go),
            ("&Help", self._help),
        ):
            fill(bar.addMenu(title))

    def _file(self, menu: QMenu) -> None:
        window, commands, loader = self._window, self._window.commands, self._window.loader
        self._add(menu, "&Open…", commands.open_page, _Key.Open)
        self._add(menu, "Open &address", partial(_focus, window.address), "Ctrl+L")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open sa&mple")
        for name, path in resources.SAMPLES.items():
            self._add(samples, name, partial(loader.open, str(path)))
        self._with_page(self._add(menu, "Re&load", loader.reload, _Key.Refresh))
        self._keep(
            self._add(menu, "S&top", loader.stop, "Esc").setEnabled, lambda: loader.busy, loader.started, loader.ended
        )
        menu.addSeparator()
        export = menu.addMenu("&Export")
        for form in FORMATS.values():
            self._add(export, f"{form.title}…", partial(commands.export, form.name))
        self._add(export, "Picture with overlay…", commands.export_picture)
        self._with_page(export.menuAction())
        menu.addSeparator()
        self._add(menu, "Load sett&ings…", commands.load_settings, "Ctrl+Shift+O")
        self._add(menu, "&Save settings…", commands.save_settings, _Key.Save)
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        inspection, window = self._inspection, self._window
        for text, steps, key in (("&Undo", -1, _Key.Undo), ("&Redo", 1, _Key.Redo)):
            action = self._add(menu, text, partial(inspection.travel, steps), key)
            self._keep(action.setEnabled, partial(inspection.history.can_move, steps), inspection.settings_changed)
        reset = self._add(menu, "Reset &all settings", window.commands.reset_settings)
        self._keep(reset.setEnabled, lambda: bool(inspection.settings.changed()), inspection.settings_changed)
        menu.addSeparator()
        self._with_page(self._add(menu, "Copy &body", partial(window.result.copy, "body"), "Ctrl+Shift+C"))
        self._with_page(self._add(menu, "Copy command &line", window.commands.copy_command_line, "Ctrl+Shift+L"))
        menu.addSeparator()
        self._add(menu, "&Find", partial(_focus, window.search.field), _Key.Find)
        self._add(menu, "Find &next", partial(window.search.advance, 1), _Key.FindNext)
        self._add(menu, "Find &previous", partial(window.search.advance, -1), _Key.FindPrevious)

    def _view(self, menu: QMenu) -> None:
        inspection, window, view = self._inspection, self._window, self._window.page_view
        layers = menu.addMenu("&Layers")
        for number, layer in enumerate(SWITCHES, 1):
            action = self._add(layers, f"{layer.title} layer", partial(self._toggle_layer, layer.name), f"Alt+{number}")
            self._check(action, partial(lambda name: name in inspection.layers, layer.name), inspection.layers_changed)
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for name in THEMES:
            action = group.addAction(self._add(themes, name, partial(window.theme.choose, name)))
            action.setCheckable(True)
            action.setChecked(name == window.preferences.theme)
        menu.addSeparator()
        zoom_in = self._add(menu, "Zoom &in", partial(view.step_zoom, 1), _Key.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self._add(menu, "Zoom &out", partial(view.step_zoom, -1), _Key.ZoomOut)
        self._add(menu, "&Fit width", partial(view.set_zoom, None), "Ctrl+0")
        menu.addSeparator()
        for title, dock in window.docks.items():
            self.actions[title] = dock.toggleViewAction()
            menu.addAction(self.actions[title])
        self.actions["Compare"].setShortcut("Ctrl+M")
        self._add(menu, "&Reset panels", window.arrange_panels)

    def _method(self, menu: QMenu) -> None:
        inspection, group = self._inspection, QActionGroup(menu)
        for number, name in enumerate(METHODS, 1):
            action = group.addAction(self._add(menu, name, partial(self._use, name), f"Ctrl+{number}"))
            is_used = partial(lambda name: inspection.settings.method == name, name)
            self._check(action, is_used, inspection.settings_changed)

    def _go(self, menu: QMenu) -> None:
        for direction, (text, key) in _MOVES.items():
            self._with_page(self._add(menu, text, partial(self._move, direction), key))
        menu.addSeparator()
        steps = self._window.steps
        for text, run, key in (
            ("Step &back", partial(steps.advance, -1), "F7"),
            ("Step &forward", partial(steps.advance, 1), "F8"),
            ("Pla&y steps", steps.toggle_play, "F9"),
        ):
            action = self._with_page(self._add(menu, text, partial(self._window.bring_up, "Steps"), key))
            action.triggered.connect(partial(lambda run, _checked=False: run(), run))
        menu.addSeparator()
        links = self._add(menu, "Follow &links", lambda: None, "Ctrl+K")
        links.setCheckable(True)
        links.setToolTip("Clicks go to the page and follow its links, where otherwise they inspect (Ctrl+K)")
        links.toggled.connect(self._window.page_view.set_following_links)

    def _help(self, menu: QMenu) -> None:
        text = f"Blocklens {version('blocklens')}\nSee how a web page's title, body and keywords are extracted."
        self._add(menu, "&About Blocklens", lambda: QMessageBox.about(self._window, "About Blocklens", text))

    def _add(self, menu: QMenu, text: str, run: Callable[[], object], key: _Key | str | None = None) -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.triggered.connect(lambda: run())
        if isinstance(key, str):
            action.setShortcut(key)
        elif key is not None:
            action.setShortcuts(key)
        return action

    def _keep(self, apply: Callable[[bool], None], state: Callable[[], bool], *signals: SignalInstance) -> None:
        apply(state())
        for signal in signals:
            signal.connect(lambda: apply(state()))

    def _check(self, action: QAction, state: Callable[[], bool], signal: SignalInstance) -> None:
        action.setCheckable(True)
        self._keep(action.setChecked, state, signal)

    def _with_page(self, action: QAction) -> QAction:
        self._keep(action.setEnabled, lambda: self._inspection.scene is not None, self._inspection.result_changed)
        return action

    def _toggle_layer(self, name: str) -> None:
        self._inspection.show_layer(name, name not in self._inspection.layers)

    def _use(self, method: str) -> None:
        self._inspection.change(self._inspection.settings.updated(method=method))

    def _move(self, direction: Direction) -> None:
        if scene := self._inspection.scene:
            self._inspection.select(relative(scene, direction), reveal=True)

    def _list_recent(self) -> None:
        self.recent.clear()
        preferences = self._window.preferences
        for source in preferences.recent:
            shown = source if len(source) <= 80 else f"{source[:25]}…{source[-54:]}"
            action = self.recent.addAction(shown.replace("&", "&&"))
            action.triggered.connect(partial(lambda source, _checked=False: self._window.loader.open(source), source))
        self.recent.addSeparator()
        clear = self.recent.addAction("Clear this list")
        clear.triggered.connect(preferences.forget_recent)
        clear.setEnabled(bool(preferences.recent))


def _focus(field: QLineEdit) -> None:
    field.setFocus()
    field.selectAll()
