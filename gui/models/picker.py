"""Making a site's rule by pointing: the selector on trial, what it matches, and what it would do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlsplit

from PySide6.QtCore import QObject, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.explain.rule_preview import RulePreview, preview_rule
from blocklens.core.fields import Fields
from blocklens.core.page.page import Page
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.proposals import ladder, propose, rung_meant
from blocklens.core.rules.rule import Rule
from blocklens.core.rules.selector import Matches, checked_selector
from blocklens.gui.models.inspection import Inspection

_BODY_RULES = {"only": "The body is only this", "keep": "Keep this", "drop": "Drop this"}
OtherPages = Callable[[], Sequence[Page]]


def rule_title(kind: str, fields: Fields) -> str:
    if kind in _BODY_RULES:
        return _BODY_RULES[kind]
    field = fields[kind]
    return f"These are the {field.noun}" if field.type.is_list else f"This is the {field.noun}"


@dataclass(frozen=True)
class Draft:
    kind: str
    pointed: int
    rungs: Sequence[int]
    """These run from what was pointed at out to the body."""
    chosen: int | None
    """This is the number of a rung, or None until the first trial has found the one that was meant."""
    typed: str | None = None
    """This selector takes the place of the one that is proposed for the chosen element."""
    path: str = ""


@dataclass(frozen=True)
class Trial:
    """A trial has the preview of a rule that can be added, or else an error."""

    chosen: int
    proposals: Mapping[str, Matches]
    preview: RulePreview | None = None
    error: str = ""

    @property
    def rule(self) -> Rule | None:
        return self.preview.here.rule if self.preview else None


class Picker(QObject):
    changed = Signal()

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._inspection = inspection
        self.draft: Draft | None = None
        self.trial: Trial | None = None
        """This follows the draft a moment later."""
        self.find_others: Callable[[], OtherPages] = lambda: tuple
        """This gives a function that reads some of the site's other pages, and may be called in any thread."""
        self._others: Callable[[], Sequence[Engine]] = tuple
        inspection.rule_wanted.connect(self.start)
        inspection.result_changed.connect(self._follow_result)

    @property
    def obstacle(self) -> str:
        """This says why no rule can be made at present, and is empty where one can."""
        scene = self._inspection.scene
        if scene and not scene.result.page.site:
            return "This page names no site to make a rule for. Open it with --url, or from a crawl."
        return "" if scene and scene.selection else "Select something on the page first."

    @property
    def paths(self) -> list[str]:
        """A rule can hold for the whole site, or under one of the folders in the page's address."""
        scene = self._inspection.scene
        folders = urlsplit(scene.result.page.address).path.split("/")[1:-1] if scene else []
        return ["", *(f"/{'/'.join(folders[:count])}/" for count in range(1, min(len(folders), 3) + 1))]

    def start(self, kind: str) -> None:
        scene = self._inspection.scene
        if self.obstacle or scene is None or scene.selection is None:
            self._inspection.status_message.emit(self.obstacle)
            return
        page, selection = scene.result.page, scene.selection
        node = selection.block.element if selection.node is None else selection.node
        if rungs := ladder(page, node, kind):
            read_others = self.find_others()
            self._others = cache(lambda: [Engine(other) for other in read_others() if other.snapshot.has_html])
            self._try(Draft(kind, node, rungs, 0 if selection.node is None else None))

    def can_widen(self, step: int) -> bool:
        draft = self.draft
        return draft is not None and draft.chosen is not None and 0 <= draft.chosen + step < len(draft.rungs)

    def widen(self, step: int) -> None:
        if self.draft and self.can_widen(step):
            self._try(replace(self.draft, chosen=(self.draft.chosen or 0) + step, typed=None))

    def next_selector(self) -> None:
        """The selectors for the element come round in turn, from the fewest matches to the most."""
        if self.trial and self.trial.proposals:
            proposals = self.trial.proposals
            selectors = sorted(proposals, key=lambda one: len(proposals[one].shown))
            present = self.trial.rule.selector if self.trial.rule else ""
            self.type_in(selectors[(selectors.index(present) + 1) % len(selectors) if present in selectors else 0])

    def type_in(self, selector: str) -> None:
        if self.draft:
            self._try(replace(self.draft, typed=selector))

    def limit_to(self, path: str) -> None:
        if self.draft:
            self._try(replace(self.draft, path=path))

    def add(self) -> None:
        if self.trial and (rule := self.trial.rule):
            self.cancel()
            self._inspection.select(None)
            self._inspection.replace(self._inspection.all_settings.with_rule(rule))
            self._inspection.status_message.emit(f"Added the rule {rule}.")

    def cancel(self) -> None:
        if self.draft:
            self.draft = self.trial = None
            self._inspection.show_matches([])
            self.changed.emit()

    def _follow_result(self) -> None:
        if self._inspection.scene is None:
            self.cancel()
        elif self.draft:
            self._try(self.draft)

    def _try(self, draft: Draft) -> None:
        self.draft, self.trial = draft, None
        settings, others = self._inspection.settings, self._others

        def take(trial: Trial) -> None:
            if self.draft is draft and (scene := self._inspection.scene):
                self.draft, self.trial = replace(draft, chosen=trial.chosen), trial
                matched = trial.preview.here.matches.shown if trial.preview else []
                self._inspection.show_matches([scene.result.page.snapshot.subtree(one) for one in matched])
                self.changed.emit()

        self.changed.emit()
        self._inspection.ask("rule", lambda engine: _trial(engine, settings, draft, others()), take)


def _trial(engine: Engine, settings: Settings, draft: Draft, others: Sequence[Engine]) -> Trial:
    result, proposals = engine.run(settings), dict[str, Matches]()
    pointing = Pointing(engine.page, draft.pointed, draft.kind, result.findings["body"].nodes, result.discussion)
    chosen = draft.chosen or 0
    try:
        if draft.chosen is None:
            chosen = draft.rungs.index(rung_meant(pointing))
        proposals = propose(replace(pointing, node=draft.rungs[chosen]), [other.page for other in others])
        selector = next(iter(proposals)) if draft.typed is None else checked_selector(draft.typed)
        rule = Rule(engine.page.site, draft.kind, selector, draft.path)
        return Trial(chosen, proposals, preview_rule(rule, settings, engine, others))
    except BlocklensError as error:
        return Trial(chosen, proposals, error=str(error))
