"""The menus and their shortcuts."""

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QMessageBox

from blocklens import resources
from blocklens.core.export import FORMATS
from blocklens.core.inputs.loading import HEIGHT, VIEWPORTS, WIDTH
from blocklens.core.methods import METHODS
from blocklens.gui.layers import SWITCHES
from blocklens.gui.models.navigation import Direction, relative
from blocklens.gui.shell.network_dialog import ask_network_options
from blocklens.gui.shell.theme import THEMES
from blocklens.gui.widgets.actions import Actions, keep, keep_checked
from blocklens.gui.workspace.menus import fill_label_menu, fill_workspace_menu

if TYPE_CHECKING:
    from blocklens.gui.shell.window import Window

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
        self.actions = Actions()
        bar = window.menuBar()
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&View", self._view),
            ("&Method", self._method),
            ("&Go", self._go),
            (
                "&Workspace",
                lambda menu: fill_workspace_menu(menu, self.actions, window.session, window.workspace_commands),
            ),
            ("&Label", lambda menu: fill_label_menu(menu, self.actions, window.annotator)),
            ("&Help", self._help),
        ):
            fill(bar.addMenu(title))

    def _file(self, menu: QMenu) -> None:
        window, commands, loader = self._window, self._window.commands, self._window.loader
        self.actions.add(menu, "&Open…", commands.open_page, _Key.Open)
        self.actions.add(menu, "Open &address", partial(_focus, window.address), "Ctrl+L")
        self.actions.add(menu, "Open from the &clipboard", commands.paste_page, "Ctrl+Shift+V")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open sa&mple")
        for name, path in resources.SAMPLES.items():
            self.actions.add(samples, name, partial(loader.open, str(path)))
        self._with_page(self.actions.add(menu, "Re&load", loader.reload, _Key.Refresh))
        self._with_page(self.actions.add(menu, "Measure a&gain", loader.measure_again, "F6"))
        self.actions.add(menu, "&User agent and timeout…", partial(ask_network_options, window, loader))
        keep(
            self.actions.add(menu, "S&top", loader.stop, "Esc").setEnabled,
            lambda: loader.busy,
            loader.started,
            loader.ended,
        )
        menu.addSeparator()
        export = menu.addMenu("&Export")
        for form in FORMATS.values():
            self.actions.add(export, f"{form.title}…", partial(commands.export, form.name))
        self.actions.add(export, "Picture with overlay…", commands.export_picture)
        self._with_page(export.menuAction())
        menu.addSeparator()
        self.actions.add(menu, "Load sett&ings…", commands.load_settings, "Ctrl+Shift+O")
        self.actions.add(menu, "&Save settings…", commands.save_settings, _Key.Save)
        menu.addSeparator()
        self.actions.add(
            menu, "&Quit", lambda: window.workspace_commands.may_leave() and window.close(), "Ctrl+Q"
        ).setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        inspection, window = self._inspection, self._window
        for text, steps, key in (("&Undo", -1, _Key.Undo), ("&Redo", 1, _Key.Redo)):
            action = self.actions.add(menu, text, partial(inspection.travel, steps), key)
            keep(action.setEnabled, partial(inspection.history.can_move, steps), inspection.settings_changed)
        reset = self.actions.add(menu, "Reset &all settings", window.commands.reset_settings)
        keep(reset.setEnabled, lambda: bool(inspection.settings.changed()), inspection.settings_changed)
        menu.addSeparator()
        self._with_page(self.actions.add(menu, "Copy &body", partial(window.result.copy, "body"), "Ctrl+Shift+C"))
        self._with_page(self.actions.add(menu, "Copy command &line", window.commands.copy_command_line, "Ctrl+Shift+L"))
        menu.addSeparator()
        self.actions.add(menu, "&Find", partial(_focus, window.search.field), _Key.Find)
        self.actions.add(menu, "Find &next", partial(window.search.advance, 1), _Key.FindNext)
        self.actions.add(menu, "Find &previous", partial(window.search.advance, -1), _Key.FindPrevious)

    def _view(self, menu: QMenu) -> None:
        inspection, window, view = self._inspection, self._window, self._window.page_view
        layers = menu.addMenu("&Layers")
        for number, layer in enumerate(SWITCHES, 1):
            key = f"Alt+{number}" if number < 10 else None
            action = self.actions.add(layers, f"{layer.title} layer", partial(self._toggle_layer, layer.name), key)
            keep_checked(action, partial(lambda name: name in inspection.layers, layer.name), inspection.layers_changed)
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for name in THEMES:
            action = group.addAction(self.actions.add(themes, name, partial(window.theme.choose, name)))
            action.setCheckable(True)
            action.setChecked(name == window.preferences.theme)
        viewports = menu.addMenu("&Viewport")
        for name, size in VIEWPORTS.items():
            values = {WIDTH.name: size[0], HEIGHT.name: size[1]}
            action = self.actions.add(viewports, name.capitalize(), partial(self._set, values))
            is_used = partial(lambda size: window.loader.loading.viewport == size, size)
            keep_checked(action, is_used, inspection.settings_changed)
        menu.addSeparator()
        zoom_in = self.actions.add(menu, "Zoom &in", partial(view.step_zoom, 1), _Key.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        self.actions.add(menu, "Zoom &out", partial(view.step_zoom, -1), _Key.ZoomOut)
        self.actions.add(menu, "&Fit width", partial(view.set_zoom, None), "Ctrl+0")
        menu.addSeparator()
        for title, dock in window.docks.items():
            self.actions[title] = dock.toggleViewAction()
            menu.addAction(self.actions[title])
        self.actions["Compare"].setShortcut("Ctrl+Shift+M")
        self.actions.add(menu, "&Reset panels", window.docks.arrange)

    def _method(self, menu: QMenu) -> None:
        inspection, group = self._inspection, QActionGroup(menu)
        for number, name in enumerate(METHODS, 1):
            action = group.addAction(self.actions.add(menu, name, partial(self._use, name), f"Ctrl+{number}"))
            is_used = partial(lambda name: inspection.settings.method == name, name)
            keep_checked(action, is_used, inspection.settings_changed)
        menu.addSeparator()
        self.actions.add(menu, "Use a &model…", self._window.commands.choose_model)
        shipped = self.actions.add(
            menu, "Use the &shipped model", lambda: inspection.replace(inspection.all_settings.with_model(None))
        )
        keep(shipped.setEnabled, lambda: bool(inspection.all_settings.model), inspection.settings_changed)

    def _go(self, menu: QMenu) -> None:
        for direction, (text, key) in _MOVES.items():
            self._with_page(self.actions.add(menu, text, partial(self._move, direction), key))
        menu.addSeparator()
        steps = self._window.steps
        for text, run, key in (
            ("Step &back", partial(steps.advance, -1), "F7"),
            ("Step &forward", partial(steps.advance, 1), "F8"),
            ("Pla&y steps", steps.toggle_play, "F9"),
        ):
            action = self._with_page(self.actions.add(menu, text, partial(self._window.docks.bring_up, "Steps"), key))
            action.triggered.connect(partial(lambda run, _checked=False: run(), run))
        menu.addSeparator()
        links = self.actions.add(menu, "Follow &links", lambda: None, "Ctrl+K")
        links.setCheckable(True)
        links.setToolTip("Clicks go to the page and follow its links, where otherwise they inspect (Ctrl+K)")
        links.toggled.connect(self._window.page_view.set_following_links)
        # A click cannot both label and follow.
        annotator = self._window.annotator
        links.toggled.connect(lambda on: annotator.set_mode("inspect") if on else None)
        annotator.changed.connect(
            lambda: links.setChecked(False) if annotator.is_ready and annotator.mode != "inspect" else None
        )

    def _help(self, menu: QMenu) -> None:
        text = f"Blocklens {version('blocklens')}\nSee how a web page's title, body and keywords are extracted."
        self.actions.add(menu, "&About Blocklens", lambda: QMessageBox.about(self._window, "About Blocklens", text))

    def _with_page(self, action: QAction) -> QAction:
        keep(action.setEnabled, lambda: self._inspection.scene is not None, self._inspection.result_changed)
        return action

    def _toggle_layer(self, name: str) -> None:
        self._inspection.show_layer(name, name not in self._inspection.layers)

    def _set(self, values: dict[str, int]) -> None:
        self._inspection.change(self._inspection.settings.updated(values))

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
