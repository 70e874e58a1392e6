"""The one model behind the window: page, settings, result and selection."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.trace import Finding, Step
from blocklens.core.explain.account import Account, give_account
from blocklens.core.explain.comparison import Change, Comparison, compare, time_method
from blocklens.core.explain.why import Explanation, explain
from blocklens.core.inputs.loading import RENDER
from blocklens.core.page.snapshot import Boxes
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.declared import AS_DESCRIBED
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.no_browser import (
    can_run,
    methods_that_cannot_run,
    require_model_that_can_run,
    with_methods_that_can_run,
)
from blocklens.core.pipeline.settings import Settings
from blocklens.core.pipeline.sites import edited
from blocklens.core.signals.posts import Discussion
from blocklens.core.vips.block import Block
from blocklens.core.vips.level import Level
from blocklens.core.vips.weights import PDOC
from blocklens.gui.models.history import History
from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.models.open_page import OpenPage
from blocklens.gui.models.scene import Labelling, Scene, Selection

R = TypeVar("R")
# The account runs each stage several times over, which can wait until a drag pauses.
_PAUSE_MS = 50
# A result that comes this soon is painted in the same frame as the slider that asked for it.
_FRAME_SECONDS = 0.016
# At this depth the names are still short, such as VB2_1.
_FIRST_DEPTH = 2


class Inspection(QObject):
    settings_changed = Signal()
    result_changed = Signal()
    selection_changed = Signal()
    hover_changed = Signal()
    account_changed = Signal()
    step_changed = Signal()
    explanation_changed = Signal()
    comparison_changed = Signal()
    rival_changed = Signal()
    matches_changed = Signal()
    layers_changed = Signal()
    level_changed = Signal()
    labelling_changed = Signal()
    blindness_changed = Signal()
    scene_changed = Signal()
    """This follows any change that the overlay could show."""
    box_wanted = Signal(object)
    """The user should be shown this box."""
    start_found = Signal(object)
    """A new page's result starts at this box."""
    setting_wanted = Signal(str)
    rule_wanted = Signal(str)
    """The user wants to make this kind of rule for the selection."""
    failed = Signal(str)
    status_message = Signal(str)

    def __init__(self, settings: Settings, layers: frozenset[str], *, inline: bool = False) -> None:
        super().__init__()
        self.history = History(settings)
        self.settings = settings.for_site("")
        """The settings for the page on show, with its site's overrides applied."""
        self.for_site = False
        """This tells whether a change is for the page's site alone."""
        self.kept: Settings | None = None
        """While a crawl is open, a change is held against these settings until the user keeps it."""
        self._rival = "trafilatura" if find_spec("trafilatura") else "regions"
        self.layers = layers
        self.opacities: dict[str, float] = {}
        """A layer that is missing here is fully opaque."""
        self._level = Level(_FIRST_DEPTH)
        self.scene: Scene | None = None
        self.explanation: Explanation | None = None
        self.seconds = 0.0
        """The time that the engine took for the present result."""
        self.worker = JobRunner(self, inline=inline)
        self.worker.failed.connect(self.failed)
        self._page: OpenPage | None = None
        self._engine: Engine | None = None
        self._is_new_page = False
        self._boxes: Boxes | None = None
        self._before: Analysis | None = None
        self.is_comparing = False
        self.is_blind = False
        """While the user labels blind, the engine's answer is dropped here, so that no panel or layer can show it."""
        self._is_inline = inline
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._give_account)

    @property
    def all_settings(self) -> Settings:
        """The settings as they are saved, with every site's overrides and rules."""
        return self.history.current

    @property
    def is_busy(self) -> bool:
        return self.worker.busy or self._pause.isActive()

    @property
    def source(self) -> str:
        return self._engine.page.snapshot.source if self._engine else ""

    @property
    def site(self) -> str:
        return self._engine.page.site if self._engine else ""

    @property
    def rival(self) -> str:
        """The chosen method is compared with this one."""
        return self._rival if can_run(self._rival, self.settings) else "expansion"

    @property
    def notes(self) -> list[str]:
        """The notes for the banner. The one on what Markdown cannot carry is shown in the Result panel instead."""
        if self.scene is None or self._page is None:
            return []
        result = self.scene.result
        notes = [note.sentence for note in result.coded_notes if note.code != "not-carried"]
        if self.scene.is_rendered and not result.settings[RENDER]:
            notes.insert(0, f"{self._page.why_not_parsed} This result was therefore found with a browser.")
        return notes

    def show_page(self, page: OpenPage) -> None:
        site, rendered = self.site, page.rendered.page
        self._page, self._boxes, self._before, self._is_new_page = page, rendered.snapshot.boxes, None, True
        self.for_site = self.for_site and site == rendered.site
        self._engine = page.rendered
        self._settings_moved(begins=False, is_new_page=True)

    def move_boxes(self, boxes: Boxes) -> None:
        self._boxes = boxes
        if self.scene:
            self._update(geometry=self.scene.geometry.moved_to(boxes))

    def change(self, settings: Settings, gesture: Hashable = None) -> None:
        """Make these hold for the page on show."""
        self.replace(edited(self.all_settings, self.site, settings, for_site=self.for_site), gesture)

    def replace(self, all_settings: Settings, gesture: Hashable = None) -> None:
        """Changes with one `gesture` are undone together, and compared with what was before the first."""
        unable, all_settings = methods_that_cannot_run(all_settings), with_methods_that_can_run(all_settings)
        try:
            require_model_that_can_run(all_settings)
        except SettingsError as error:
            self.failed.emit(str(error))
            # The control that asked for the change has to go back.
            self.settings_changed.emit()
            return
        if unable:
            self.status_message.emit(f"{unable[0]} needs a browser, so {all_settings.method} takes its place.")
        if all_settings != self.all_settings:
            self._settings_moved(self.history.record(all_settings, gesture))

    def set(self, name: str, value: object, gesture: Hashable = None) -> None:
        """A value that is moved back to its default follows the default again, also when as_described changes that."""
        at_default = self.settings.with_default(name)
        self.change(at_default if value == at_default[name] else self.settings.updated({name: value}), gesture)

    def use_method(self, method: str) -> None:
        self.change(self.settings.updated(method=method))

    def set_rival(self, method: str) -> None:
        self._rival = method
        self.rival_changed.emit()
        self._compare()

    def swap_methods(self) -> None:
        method, self._rival = self.rival, self.settings.method
        self.use_method(method)
        self.rival_changed.emit()

    def hold_against(self, kept: Settings | None) -> None:
        self.kept, self._before = kept, None
        self._recompute()

    def ask(self, kind: str, work: Callable[[Engine], R], then: Callable[[R], None]) -> None:
        """Work with the page's engine in its thread. The answer is dropped if another page has opened meanwhile."""
        if engine := self._engine:
            self.worker.submit(kind, lambda: work(engine), lambda done: then(done) if engine is self._engine else None)

    def toggle_browser(self) -> None:
        self.set(RENDER.name, not self.settings[RENDER])

    def toggle_as_described(self) -> None:
        self.set(AS_DESCRIBED.name, not self.settings[AS_DESCRIBED])

    def undo(self) -> None:
        if self.history.can_undo:
            self.history.undo()
            self._settings_moved(begins=True)

    def redo(self) -> None:
        if self.history.can_redo:
            self.history.redo()
            self._settings_moved(begins=True)

    def select(self, selection: Selection | None, *, reveal: bool = False) -> None:
        if self.scene is None:
            return
        self._update(selection=selection)
        self.selection_changed.emit()
        if selection and reveal:
            self.box_wanted.emit(selection.box_in(self.scene.geometry))
        self._explain()

    def hover(self, block: Block | None) -> None:
        if self.scene and block is not self.scene.hovered and not self.is_blind:
            self._update(hovered=block)
            self.hover_changed.emit()

    def hover_element(self, element: int | None) -> None:
        if self.scene and element != self.scene.hovered_element:
            self._update(hovered_element=element)

    def go_to_step(self, step: int | None, vips: list[Step] | None = None) -> None:
        """The step is one of the account's, or else one of the steps of VIPS that are given."""
        if self.scene and self.scene.account and (step != self.scene.step or vips or self.scene.vips):
            self._update(step=step, vips=vips or [])
            self.step_changed.emit()

    def show_labelling(self, labelling: Labelling | None) -> None:
        self._update(labelling=labelling)
        self.labelling_changed.emit()

    def set_blind(self, is_blind: bool) -> None:
        if is_blind == self.is_blind:
            return
        self.is_blind, self.scene, self.explanation, self._before = is_blind, None, None, None
        self._announce_all()
        self.blindness_changed.emit()
        self._recompute()

    def show_matches(self, matches: list[Nodes]) -> None:
        self._update(matches=matches)
        self.matches_changed.emit()

    def show_layer(self, name: str, shown: bool) -> None:
        self.layers = self.layers | {name} if shown else self.layers - {name}
        self.layers_changed.emit()
        self.scene_changed.emit()

    def set_opacity(self, layer: str, opacity: float) -> None:
        self.opacities[layer] = opacity
        self.scene_changed.emit()

    def show_depth(self, depth: int | None) -> None:
        self._show_level(Level(depth))

    def open_block(self, block: Block, is_open: bool = True) -> None:
        self._show_level(self._level.with_open(block, is_open))

    def _show_level(self, level: Level) -> None:
        self._level = level
        self._update(level=level)
        self.level_changed.emit()

    def set_comparing(self, comparing: bool) -> None:
        """The rival runs only while someone looks at it."""
        self.is_comparing = comparing
        self._update(comparison=None)
        self.comparison_changed.emit()
        self._compare()

    def _settings_moved(self, begins: bool, is_new_page: bool = False) -> None:
        if begins and self.scene and self.kept is None:
            self._before = self.scene.result
        self.settings = self.all_settings.for_site(self.site)
        engine = self._page.engine(self.settings) if self._page else None
        starts_over = is_new_page or engine is not self._engine
        if engine and starts_over:
            self._engine, self._times = engine, cache(partial(time_method, engine.page.snapshot))
            self.scene = self.explanation = None
        self.settings_changed.emit()
        if starts_over:
            self._announce_all()
        self._recompute()
        if not starts_over:
            self.worker.wait_for("result", _FRAME_SECONDS)

    def _recompute(self) -> None:
        page, settings, last = self._page, self.settings, self._before
        if page is None:
            return
        kept = None if self.kept is None else self.kept.for_site(self.site)
        kept_engine = page.engine(kept or settings)

        def run(engine: Engine) -> tuple[Analysis, Change | None, float]:
            start = time.perf_counter()
            result = engine.run(settings)
            # These are worked out here, so that the window finds them ready.
            _ = result.body, result.author, result.date
            seconds = time.perf_counter() - start
            page.tree(result)
            before = last if kept is None else None if kept == settings else kept_engine.run(kept)
            return result, None if before is None else page.change(before, result), seconds

        self.ask("result", run, lambda done: self._take_result(*done))

    def _take_result(self, result: Analysis, change: Change | None, seconds: float) -> None:
        if self._page is None or self._boxes is None:
            return
        if self.is_blind:
            result, change = _without_answer(result), None
        tree, old = self._page.tree(result), self.scene
        selection = old.selection if old else None
        if selection and selection.block.tree is not tree:
            # Names move with the weights. The block that holds the same content takes its place.
            selection = replace(selection, block=tree.path_to(selection.block.start, selection.block.stop)[-1])
        if old and old.pdoc != result.settings[PDOC]:
            # PDoC moves only the leaves, so they have to be on show.
            self._level = Level()
        elif old is None or old.tree is not tree:
            self._level = Level(self._level.depth)
        self.seconds = seconds
        self.scene = Scene(
            result,
            tree,
            old.geometry if old else self._page.geometry(result, self._boxes),
            change=change,
            comparison=old.comparison if old else None,
            selection=selection,
            labelling=old.labelling if old else None,
            matches=old.matches if old else (),
            level=self._level,
            is_blind=self.is_blind,
        )
        self._announce_all()
        if self._is_new_page:
            self._is_new_page = False
            if first := tree.cover(result.findings["title"].extent) or tree.cover(result.findings["body"].extent):
                # Without its style sheets a page starts with screens of menus.
                self.start_found.emit(self.scene.geometry.of(first[0]))
            elif self.is_blind and (headings := result.page.snapshot.with_tag("h1")):
                self.start_found.emit(self.scene.geometry.around(result.page.snapshot.subtree(headings[0])))
        if self.is_blind:
            self.account_changed.emit()
        # A result that a drag has already overtaken is worth showing, but not worth explaining.
        elif result.settings == self.settings:
            self._compare()
            if self._is_inline or old is None:
                self._give_account()
            else:
                self._pause.start()

    def _give_account(self) -> None:
        engine, scene = self._engine, self.scene
        if engine is None or scene is None or scene.is_blind or scene.result.settings != self.settings:
            return

        def take(account: Account) -> None:
            if self.scene and self.scene.result is account.result:
                self._update(account=account)
                self.account_changed.emit()
                self._explain()

        self.worker.submit("account", lambda: give_account(engine, scene.result), take)

    def _explain(self) -> None:
        scene = self.scene
        if scene is None or scene.account is None:
            return

        def take(explanation: Explanation) -> None:
            if self.scene and self.scene.result is scene.result and self.scene.selection is scene.selection:
                self.explanation = explanation
                self.explanation_changed.emit()

        node = scene.selection.subject if scene.selection else None
        self.worker.submit("why", partial(explain, scene.account, node), take)

    def _compare(self) -> None:
        if self._engine is None or not self.is_comparing or self.is_blind:
            return
        settings, rival, times = self.settings, self.rival, self._times

        def take(comparison: Comparison) -> None:
            if self.is_comparing and not self.is_blind:
                self._update(comparison=comparison)
                self.comparison_changed.emit()

        self.ask("comparison", lambda engine: compare(engine, settings, rival, times), take)

    def _update(self, **parts: Any) -> None:
        if self.scene:
            self.scene = replace(self.scene, **parts)
            self.scene_changed.emit()

    def _announce_all(self) -> None:
        for signal in (self.result_changed, self.selection_changed, self.step_changed, self.scene_changed):
            signal.emit()
        if self.scene is None:
            self.account_changed.emit()
            self.explanation_changed.emit()
            self.comparison_changed.emit()


def _without_answer(result: Analysis) -> Analysis:
    return replace(result, by_stage={}, findings={name: Finding() for name in result.findings}, discussion=Discussion())
