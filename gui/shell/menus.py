"""The menus and their shortcuts."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu

from blocklens import resources
from blocklens.core.export import FORMATS
from blocklens.core.inputs.loading import HEIGHT, RENDER, VIEWPORTS, WIDTH
from blocklens.gui.layers import SWITCHES
from blocklens.gui.models.navigation import Direction, relative
from blocklens.gui.shell.arrangements import Arrangement, Panel
from blocklens.gui.shell.encoding_menu import fill_encoding_menu
from blocklens.gui.shell.help import fill_help_menu
from blocklens.gui.shell.method_menus import fill_method_menu, fill_rules_menu
from blocklens.gui.shell.network_dialog import ask_network_options
from blocklens.gui.shell.theme import THEMES
from blocklens.gui.widgets.actions import add_action, enable_or_ask_for_browser, keep, keep_checked
from blocklens.gui.widgets.icons import set_icon
from blocklens.gui.workspace.label_menu import LabelMenu
from blocklens.gui.workspace.workspace_menu import fill_workspace_menu

if TYPE_CHECKING:
    from blocklens.gui.shell.window import Window

_Key = QKeySequence.StandardKey
_ARRANGEMENT_KEYS = {
    Arrangement.INSPECT: "Ctrl+Shift+I",
    Arrangement.REVIEW: "Ctrl+Shift+R",
    Arrangement.LABEL: "Ctrl+Shift+A",
}
_MOVES: dict[Direction, tuple[str, str]] = {
    "parent": ("&Parent block", "Alt+Up"),
    "child": ("&Child block", "Alt+Down"),
    "previous": ("P&revious sibling", "Alt+Left"),
    "next": ("&Next sibling", "Alt+Right"),
}


class Menus:
    """An action that also has a button is kept as an attribute."""

    def __init__(self, window: "Window") -> None:
        self._window, self._inspection = window, window.inspection
        self.about_the_engine: list[QAction | QMenu] = []
        """These are hidden while the user labels blind."""
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self.no_browser = fill_method_menu(methods := bar.addMenu("&Method"), window.inspection, window.commands)
        self.rules = bar.addMenu("&Rules")
        fill_rules_menu(self.rules, window.inspection, window.picker)
        self._fill_go(bar.addMenu("&Go"))
        workspace = fill_workspace_menu(bar.addMenu("&Workspace"), window.session, window.workspace_commands)
        self.ways_to_label = workspace.ways_to_label
        self.label = LabelMenu(
            bar.addMenu("&Label"),
            window.session,
            window.annotator,
            window.picking,
            window.finishing,
            window.settler,
            self.undo,
            self.redo,
        )
        self.about_the_engine += [methods, self.rules, *workspace.about_the_engine]
        fill_help_menu(bar.addMenu("&Help"), window, window.hints.start)

    def _fill_file(self, menu: QMenu) -> None:
        window, commands, loader = self._window, self._window.commands, self._window.loader
        self.open = add_action(menu, "&Open…", commands.open_page, _Key.Open, "open")
        self.open_folder = add_action(menu, "Open a &folder…", commands.open_folder, icon="open")
        add_action(menu, "Open &address", partial(_focus, window.address), "Ctrl+L")
        add_action(menu, "Open from the &clipboard", commands.paste_page, "Ctrl+Shift+V")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        samples = menu.addMenu("Open sa&mple")
        for name, path in resources.SAMPLES.items():
            add_action(samples, name, partial(loader.open, str(path)))
        self.reload = self._with_page(add_action(menu, "Re&load", loader.reload, _Key.Refresh, "reload"))
        self._with_page(add_action(menu, "Measure a&gain", loader.measure_again, "F6"))
        fill_encoding_menu(menu.addMenu("E&ncoding"), loader)
        add_action(menu, "&User agent and timeout…", partial(ask_network_options, window, loader))
        self.stop = add_action(menu, "S&top", loader.stop, "Esc", "close")
        keep(self.stop.setEnabled, lambda: loader.busy, loader.started, loader.ended)
        close = add_action(menu, "Close the cra&wl", window.review.close_crawl)
        keep(close.setEnabled, lambda: bool(window.review.crawl_name), window.review.opened)
        menu.addSeparator()
        export = menu.addMenu("&Export")
        for form in FORMATS.values():
            add_action(export, f"{form.title}…", partial(commands.export, form.name))
        add_action(export, "Picture with overlay…", commands.export_picture)
        self._with_page(export.menuAction())
        report = menu.addMenu("Export the re&port")
        for ending in ("html", "csv"):
            add_action(report, f"As {ending.upper()}…", partial(window.report.save, ending))
        keep(report.setEnabled, lambda: window.review.is_open, window.review.opened)
        self.about_the_engine += [export, report]
        menu.addSeparator()
        settings = window.settings_commands
        self.load_settings = add_action(menu, "Load sett&ings…", settings.load, "Ctrl+Shift+O", "open")
        self.save_settings = add_action(menu, "&Save settings", settings.save, _Key.Save, "save")
        add_action(menu, "Sa&ve settings as…", settings.save_as)
        menu.addSeparator()
        add_action(menu, "&Quit", self._quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _fill_edit(self, menu: QMenu) -> None:
        inspection, window = self._inspection, self._window
        self.undo = add_action(menu, "&Undo", inspection.undo, _Key.Undo, "undo")
        keep(self.undo.setEnabled, lambda: inspection.history.can_undo, inspection.settings_changed)
        self.redo = add_action(menu, "&Redo", inspection.redo, _Key.Redo, "redo")
        keep(self.redo.setEnabled, lambda: inspection.history.can_redo, inspection.settings_changed)
        self.reset_settings = add_action(menu, "Reset &all settings", window.commands.reset_settings, icon="reset")
        keep(self.reset_settings.setEnabled, lambda: window.commands.can_reset, inspection.settings_changed)
        kept = add_action(menu, "&Keep the change", window.review.keep, "Ctrl+Return")
        keep(kept.setEnabled, lambda: window.review.has_change, window.review.changed)
        self.approve = add_action(menu, "A&pprove this page", window.approve, "Y")
        self.approve.setAutoRepeat(False)
        signals = inspection.result_changed, inspection.settings_changed, window.annotator.mode_changed
        keep(self.approve.setEnabled, self._can_approve, *signals)
        menu.addSeparator()
        copy = self._with_page(add_action(menu, "Copy &body", partial(window.result.copy, "body"), "Ctrl+Shift+C"))
        self.about_the_engine += [kept, self.approve, copy]
        self._with_page(add_action(menu, "Copy command &line", window.commands.copy_command_line, "Ctrl+Shift+L"))
        menu.addSeparator()
        add_action(menu, "&Find", partial(_focus, window.search.field), _Key.Find)
        add_action(menu, "Find &next", partial(window.search.advance, 1), _Key.FindNext)
        add_action(menu, "Find &previous", partial(window.search.advance, -1), _Key.FindPrevious)

    def _can_approve(self) -> bool:
        """The result on show must be that of the present settings. While the user labels, Enter accepts."""
        scene, is_labelling = self._inspection.scene, self._window.annotator.mode != "inspect"
        if scene is None or scene.result.error or is_labelling:
            return False
        return scene.result.settings == self._inspection.settings

    def _fill_view(self, menu: QMenu) -> None:
        inspection, window, view = self._inspection, self._window, self._window.page_view
        self.arrangements = {}
        for arrangement, shortcut in _ARRANGEMENT_KEYS.items():
            run, name = partial(window.docks.switch_to, arrangement), arrangement.value
            self.arrangements[arrangement] = action = add_action(menu, name, run, shortcut, name.lower())
            keep_checked(action, partial(self._is_arranged, arrangement), window.docks.arranged)
        menu.addSeparator()
        layers = menu.addMenu("&Layers")
        for number, layer in enumerate(SWITCHES, 1):
            key = f"Alt+{number}" if number < 10 else None
            action = add_action(layers, f"{layer.title} layer", partial(self._toggle_layer, layer.name), key)
            keep_checked(action, partial(self._shows_layer, layer.name), inspection.layers_changed)
            if layer.needs_layout:
                enable = partial(enable_or_ask_for_browser, action, action.text())
                keep(enable, lambda: inspection.settings[RENDER], inspection.settings_changed)
        for text, levels, key in (("Lar&ger blocks", -1, "["), ("&Smaller blocks", 1, "]")):
            action = self._with_page(add_action(menu, text, partial(window.layer_bar.level.move_by, levels), key))
            self.about_the_engine.append(action)
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for name in THEMES:
            action = group.addAction(add_action(themes, name, partial(window.theme.choose, name)))
            action.setCheckable(True)
            action.setChecked(name == window.preferences.theme)
        viewports = menu.addMenu("&Viewport")
        for name, size in VIEWPORTS.items():
            values = {WIDTH.name: size[0], HEIGHT.name: size[1]}
            action = add_action(viewports, name.capitalize(), partial(self._set, values))
            keep_checked(action, partial(self._has_viewport, size), inspection.settings_changed)
        menu.addSeparator()
        zoom_in = add_action(menu, "Zoom &in", partial(view.step_zoom, 1), _Key.ZoomIn)
        zoom_in.setShortcuts([*zoom_in.shortcuts(), QKeySequence("Ctrl+=")])
        add_action(menu, "Zoom &out", partial(view.step_zoom, -1), _Key.ZoomOut)
        add_action(menu, "&Fit width", partial(view.set_zoom, None), "Ctrl+0")
        menu.addSeparator()
        self.compare = add_action(menu, "&Compare methods", self._toggle_compare, "Ctrl+Shift+M", "compare")
        keep_checked(self.compare, lambda: inspection.is_comparing, inspection.comparison_changed)
        self.about_the_engine += [layers, self.compare]
        panels = menu.addMenu("&Panels")
        panels.addActions([dock.toggleViewAction() for dock in window.docks.by_panel.values()])
        add_action(menu, "Go to the &next panel", window.focus_next_panel, "Ctrl+Tab")
        unlock = menu.addAction("Re&arrange panels")
        unlock.setCheckable(True)
        unlock.toggled.connect(window.docks.unlock)
        add_action(menu, "&Reset panels", window.docks.reset)

    def _fill_go(self, menu: QMenu) -> None:
        window = self._window
        for text, step, key in (("Ne&xt page", 1, "Ctrl+PgDown"), ("Pre&vious page", -1, "Ctrl+PgUp")):
            action = add_action(menu, text, partial(window.pages.show_neighbour, step), key)
            keep(action.setEnabled, lambda: window.review.is_open, window.review.opened)
        menu.addSeparator()
        for direction, (text, key) in _MOVES.items():
            self.about_the_engine.append(self._with_page(add_action(menu, text, partial(self._move, direction), key)))
        menu.addSeparator()
        steps = self._window.steps
        for text, run, key in (
            ("Step &back", partial(steps.advance, -1), "F7"),
            ("Step &forward", partial(steps.advance, 1), "F8"),
            ("Pla&y steps", steps.toggle_play, "F9"),
            ("Step through V&IPS", steps.enter_vips, "Shift+F8"),
        ):
            action = self._with_page(add_action(menu, text, partial(self._in_steps, run), key))
            self.about_the_engine.append(action)
        menu.addSeparator()
        links = self.follow_links = menu.addAction("Follow &links")
        links.setShortcut("Ctrl+K")
        links.setCheckable(True)
        set_icon(links, "link")
        links.setIconVisibleInMenu(False)
        links.toggled.connect(self._set_following_links)
        self._window.annotator.changed.connect(self._stop_following_to_label)

    def _with_page(self, action: QAction) -> QAction:
        keep(action.setEnabled, lambda: self._inspection.scene is not None, self._inspection.result_changed)
        return action

    def _quit(self) -> None:
        if self._window.may_leave():
            self._window.close()

    def _is_arranged(self, arrangement: Arrangement) -> bool:
        return self._window.docks.arrangement == arrangement

    def _toggle_compare(self) -> None:
        self._window.docks.bring_up(Panel.RESULT if self._inspection.is_comparing else Panel.COMPARE)

    def _in_steps(self, run: Callable[[], object]) -> None:
        self._window.docks.bring_up(Panel.STEPS)
        run()

    def _set_following_links(self, is_on: bool) -> None:
        """A click cannot both follow a link and label, so either turns the other off."""
        self._window.page_view.set_following_links(is_on)
        if is_on:
            self._window.annotator.set_mode("inspect")

    def _stop_following_to_label(self) -> None:
        if self._window.annotator.is_labelling:
            self.follow_links.setChecked(False)

    def _shows_layer(self, name: str) -> bool:
        return name in self._inspection.layers

    def _has_viewport(self, size: tuple[int, int]) -> bool:
        return self._window.loader.loading.viewport == size

    def _toggle_layer(self, name: str) -> None:
        self._inspection.show_layer(name, not self._shows_layer(name))

    def _set(self, values: dict[str, int]) -> None:
        self._inspection.change(self._inspection.settings.updated(values))

    def _move(self, direction: Direction) -> None:
        if scene := self._inspection.scene:
            self._inspection.select(relative(scene, direction), reveal=True)

    def _list_recent(self) -> None:
        self.recent.clear()
        preferences = self._window.preferences
        for source in preferences.recent:
            shown = source if len(source) <= 80 else f"{source[:25]}…{source[-54:]}"
            add_action(self.recent, shown.replace("&", "&&"), partial(self._window.loader.open, source))
        self.recent.addSeparator()
        add_action(self.recent, "Clear this list", preferences.forget_recent).setEnabled(bool(preferences.recent))


def _focus(field: QLineEdit) -> None:
    field.setFocus()
    field.selectAll()
