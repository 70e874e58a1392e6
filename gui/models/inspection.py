"""The one model behind the window: page, settings, result and selection."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.nodes import Nodes
from blocklens.core.explain.account import Account, give_account
from blocklens.core.explain.comparison import Change, Comparison, compare, time_method
from blocklens.core.explain.why import Explanation, explain
from blocklens.core.page.snapshot import Boxes, Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.declared import AS_DESCRIBED
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.pipeline.sites import edited
from blocklens.core.vips.block import Block
from blocklens.gui.models.geometry import Geometry
from blocklens.gui.models.history import History
from blocklens.gui.models.jobs import JobRunner
from blocklens.gui.models.scene import Labelling, Scene, Selection

R = TypeVar("R")
# The account runs each stage several times over, which can wait until a drag pauses.
_PAUSE_MS = 50
# That takes so many results of one stage, and they must not evict the one on show.
_REMEMBERED = 16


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
    labelling_changed = Signal()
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
        """These hold for the page on show."""
        self.for_site = False
        """This tells whether a change is for the page's site alone."""
        self.kept: Settings | None = None
        """While a crawl is open, a change is held against these settings until the user keeps it."""
        self.rival = "trafilatura" if find_spec("trafilatura") else "regions"
        """The chosen method is compared with this one."""
        self.timeout = DEFAULT_TIMEOUT
        self.layers = layers
        self.scene: Scene | None = None
        self.explanation: Explanation | None = None
        self.seconds = 0.0
        """The engine took so long for the present result."""
        self.worker = JobRunner(self, inline=inline)
        self.worker.failed.connect(self.failed)
        self._engine: Engine | None = None
        self._boxes: Boxes | None = None
        self._before: Analysis | None = None
        self.is_comparing = False
        self._is_inline = inline
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._give_account)

    @property
    def all_settings(self) -> Settings:
        """These have every site's overrides."""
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

    def show_page(self, snapshot: Snapshot) -> None:
        site = self.site
        self._engine, self._boxes, self._before = Engine(snapshot, _REMEMBERED, self.timeout), snapshot.boxes, None
        self.settings, self.for_site = self.all_settings.for_site(self.site), self.for_site and site == self.site
        self._times = cache(partial(time_method, snapshot))
        self.scene = self.explanation = None
        self.settings_changed.emit()
        self._announce_all()
        self._recompute()

    def move_boxes(self, boxes: Boxes) -> None:
        self._boxes = boxes
        if self.scene:
            self._update(geometry=Geometry(self.scene.tree.layout, boxes))

    def change(self, settings: Settings, gesture: Hashable = None) -> None:
        """Make these hold for the page on show."""
        self.replace(edited(self.all_settings, self.site, settings, for_site=self.for_site), gesture)

    def replace(self, all_settings: Settings, gesture: Hashable = None) -> None:
        """Changes with one `gesture` are undone together, and compared with what was before the first."""
        if all_settings != self.all_settings:
            self._settings_moved(self.history.record(all_settings, gesture))

    def set(self, name: str, value: object, gesture: Hashable = None) -> None:
        """A value that is moved back to its default follows the default again, also when as_described changes that."""
        at_default = self.settings.with_default(name)
        self.change(at_default if value == at_default[name] else self.settings.updated({name: value}), gesture)

    def use_method(self, method: str) -> None:
        self.change(self.settings.updated(method=method))

    def set_rival(self, method: str) -> None:
        self.rival = method
        self.rival_changed.emit()
        self._compare()

    def swap_methods(self) -> None:
        method, self.rival = self.rival, self.settings.method
        self.use_method(method)
        self.rival_changed.emit()

    def hold_against(self, kept: Settings | None) -> None:
        self.kept, self._before = kept, None
        self._recompute()

    def ask(self, kind: str, work: Callable[[Engine], R], then: Callable[[R], None]) -> None:
        """Work with the page's engine in its thread. The answer is dropped if another page has opened meanwhile."""
        if engine := self._engine:
            self.worker.submit(kind, lambda: work(engine), lambda done: then(done) if engine is self._engine else None)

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
            geometry, node = self.scene.geometry, selection.node
            self.box_wanted.emit(geometry.of(selection.block) if node is None else geometry.paragraph_around(node))
        self._explain()

    def hover(self, block: Block | None) -> None:
        if self.scene and block is not self.scene.hovered:
            self._update(hovered=block)
            self.hover_changed.emit()

    def go_to_step(self, step: int | None) -> None:
        if self.scene and self.scene.account and step != self.scene.step:
            self._update(step=step)
            self.step_changed.emit()
            if self.scene.moment and (box := self.scene.box_of_moment()):
                self.box_wanted.emit(box)

    def show_labelling(self, labelling: Labelling | None) -> None:
        self._update(labelling=labelling)
        self.labelling_changed.emit()

    def show_matches(self, matches: list[Nodes]) -> None:
        self._update(matches=matches)
        self.matches_changed.emit()

    def show_layer(self, name: str, shown: bool) -> None:
        self.layers = self.layers | {name} if shown else self.layers - {name}
        self.layers_changed.emit()
        self.scene_changed.emit()

    def set_comparing(self, comparing: bool) -> None:
        """The rival runs only while someone looks at it."""
        self.is_comparing = comparing
        self._update(comparison=None)
        self.comparison_changed.emit()
        self._compare()

    def _settings_moved(self, begins: bool) -> None:
        if begins and self.scene and self.kept is None:
            self._before = self.scene.result
        self.settings = self.all_settings.for_site(self.site)
        self.settings_changed.emit()
        self._recompute()

    def _recompute(self) -> None:
        settings, last = self.settings, self._before
        kept = None if self.kept is None else self.kept.for_site(self.site)

        def run(engine: Engine) -> tuple[Analysis, Change | None, float]:
            start = time.perf_counter()
            result = engine.run(settings)
            # These are worked out here, so that the window finds them ready.
            _ = result.body, result.author, result.date
            seconds = time.perf_counter() - start
            before = last if kept is None else None if kept == settings else engine.run(kept)
            return result, None if before is None else Change(before, result), seconds

        self.ask("result", run, lambda done: self._take_result(*done))

    def _take_result(self, result: Analysis, change: Change | None, seconds: float) -> None:
        tree, old = result.tree, self.scene
        if self._engine is None or self._boxes is None or tree is None or result.page is not self._engine.page:
            return
        selection = old.selection if old else None
        if selection and selection.block.tree is not tree:
            # Names move with the weights. The block that holds the same content takes its place.
            selection = replace(selection, block=tree.path_to(selection.block.start, selection.block.stop)[-1])
        self.seconds = seconds
        self.scene = Scene(
            result,
            tree,
            old.geometry if old else Geometry(tree.layout, self._boxes),
            change=change,
            comparison=old.comparison if old else None,
            selection=selection,
            labelling=old.labelling if old else None,
            matches=old.matches if old else (),
        )
        self._announce_all()
        if old is None and (first := result.chosen["title"] or result.chosen["body"]):
            # Without its style sheets a page starts with screens of menus.
            self.start_found.emit(self.scene.geometry.of(first[0]))
        # A result that a drag has already overtaken is worth showing, but not worth explaining.
        if result.settings == self.settings:
            self._compare()
            if self._is_inline or old is None:
                self._give_account()
            else:
                self._pause.start()

    def _give_account(self) -> None:
        engine, scene = self._engine, self.scene
        if engine is None or scene is None or scene.result.settings != self.settings:
            return

        def take(account: Account) -> None:
            if self.scene and self.scene.result is account.result:
                self._update(account=account)
                self.account_changed.emit()
                self._explain()

        self.worker.submit("account", lambda: give_account(engine, scene.result), take)

    def _explain(self) -> None:
        engine, scene = self._engine, self.scene
        if engine is None or scene is None or scene.account is None:
            return

        def take(explanation: Explanation) -> None:
            if self.scene and self.scene.result is scene.result and self.scene.selection is scene.selection:
                self.explanation = explanation
                self.explanation_changed.emit()

        node = scene.selection.subject if scene.selection else None
        settings, account = self.settings, scene.account
        self.worker.submit("why", lambda: explain(engine, account, node, lambda: self.settings != settings), take)

    def _compare(self) -> None:
        if self._engine is None or not self.is_comparing:
            return
        settings, rival, times = self.settings, self.rival, self._times

        def take(comparison: Comparison) -> None:
            if self.is_comparing:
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
