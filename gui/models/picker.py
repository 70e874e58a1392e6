"""Making a site's rule by pointing: the selector on trial, what it matches, and what it would do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from urllib.parse import urlsplit

import numpy as np
from PySide6.QtCore import QObject, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.nodes import Nodes
from blocklens.core.explain.rule_preview import PagePreview, RulePreview, preview_rule, with_pointed_rule
from blocklens.core.fields import Fields
from blocklens.core.page.page import Page
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules import values
from blocklens.core.rules.intent import Pointing
from blocklens.core.rules.proposals import ladder, propose_for_field, rung_meant
from blocklens.core.rules.rule import EVERY_SITE, Rule, rule_kinds
from blocklens.core.rules.selector import Matches, checked_selector
from blocklens.gui.models.inspection import Inspection

_TITLES = {
    "only": "The body is only this",
    "keep": "Keep this",
    "drop": "Drop this",
    "posts": "This is a post",
    "post_author": "This is a post’s author",
    "post_date": "This is a post’s date",
}
OtherPages = Callable[[], Sequence[Page]]


def rule_title(kind: str, fields: Fields) -> str:
    if kind in _TITLES:
        return _TITLES[kind]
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
    site: str = ""
    path: str = ""
    new_type: str = ""
    """The rule is for a new field of this type, which is declared when the rule is added."""
    holder: int | None = None
    """This link or picture has an address that a user's field could take."""
    takes_address: bool = False

    def declared_in(self, settings: Settings) -> Settings:
        return settings.with_field(self.kind, self.new_type) if self.new_type else settings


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
            return "A rule needs a site, and this page names no site. Open it with --url, or from a crawl."
        return "" if scene and scene.selection else "Select something on the page first."

    def can_start(self, *, is_for_users_field: bool) -> bool:
        """On a page that names no site, a user's field can still get a rule for every site."""
        scene = self._inspection.scene
        return not self.obstacle or (is_for_users_field and scene is not None and scene.selection is not None)

    @property
    def title(self) -> str:
        return (
            rule_title(self.draft.kind, self.draft.declared_in(self._inspection.settings).fields) if self.draft else ""
        )

    @property
    def scopes(self) -> list[tuple[str, str]]:
        """A rule can hold for the whole site, under one of the folders in the page's address, or for every site."""
        scene = self._inspection.scene
        folders = urlsplit(scene.result.page.address).path.split("/")[1:-1] if scene else []
        paths = ["", *(f"/{'/'.join(folders[:count])}/" for count in range(1, min(len(folders), 3) + 1))]
        return [*((self._inspection.site, path) for path in paths if self._inspection.site), (EVERY_SITE, "")]

    @property
    def likely_type(self) -> str:
        scene = self._inspection.scene
        if scene and scene.selection and scene.result.page.snapshot.has_html:
            return values.likely_type(scene.result.page, scene.selection.target)
        return "text"

    def start(self, kind: str, new_type: str = "") -> None:
        scene = self._inspection.scene
        is_users = bool(new_type) or kind in self._inspection.settings.field_types
        if not self.can_start(is_for_users_field=is_users) or scene is None or scene.selection is None:
            self._inspection.status_message.emit(self.obstacle)
            return
        page, node = scene.result.page, scene.selection.target
        if rungs := ladder(page, node, kind):
            read_others = self.find_others()
            self._others = cache(lambda: [Engine(other) for other in read_others() if other.snapshot.has_html])
            chosen = 0 if scene.selection.node is None else None
            draft = Draft(kind, node, rungs, chosen, site=page.site or EVERY_SITE, new_type=new_type)
            self._try(_with_holder(draft, page, self._inspection.settings))

    def take_address(self, is_wanted: bool) -> None:
        if self.draft:
            self._try(replace(self.draft, takes_address=is_wanted, typed=None))

    def can_widen(self, step: int) -> bool:
        draft = self.draft
        if draft is None or draft.chosen is None or draft.takes_address:
            return False
        return 0 <= draft.chosen + step < len(draft.rungs)

    def widen(self, step: int) -> None:
        if self.draft and self.can_widen(step):
            self._try(replace(self.draft, chosen=(self.draft.chosen or 0) + step, typed=None))

    def next_selector(self) -> None:
        """The selectors for the element come round in turn, from the fewest matches to the most."""
        if self.trial and self.trial.proposals:
            proposals = self.trial.proposals
            selectors = sorted(proposals, key=lambda one: len(proposals[one].with_owners.shown))
            present = self.trial.rule.selector if self.trial.rule else ""
            self.type_in(selectors[(selectors.index(present) + 1) % len(selectors) if present in selectors else 0])

    def type_in(self, selector: str) -> None:
        if self.draft:
            self._try(replace(self.draft, typed=selector))

    def limit_to(self, site: str, path: str) -> None:
        if self.draft:
            self._try(replace(self.draft, site=site, path=path))

    def add(self) -> None:
        if self.draft and self.trial and (rule := self.trial.rule):
            settings = with_pointed_rule(self.draft.declared_in(self._inspection.all_settings), rule)
            self.cancel()
            self._inspection.select(None)
            self._inspection.replace(settings)
            self._inspection.status_message.emit(f"Added the rule {rule}.")

    def cancel(self) -> None:
        if self.draft:
            self.draft = self.trial = None
            self._inspection.show_matches([])
            self.changed.emit()

    def _follow_result(self) -> None:
        # Undo may have taken the rule's field away.
        kinds = rule_kinds(self.draft.declared_in(self._inspection.settings).fields) if self.draft else []
        if self._inspection.scene is None or (self.draft and self.draft.kind not in kinds):
            self.cancel()
        elif self.draft:
            self._try(self.draft)

    def _try(self, draft: Draft) -> None:
        self.draft, self.trial = draft, None
        settings, others = draft.declared_in(self._inspection.settings), self._others

        def take(trial: Trial) -> None:
            if self.draft is draft and self._inspection.scene:
                self.draft, self.trial = replace(draft, chosen=trial.chosen), trial
                self._inspection.show_matches(_marked(trial.preview.here) if trial.preview else [])
                self.changed.emit()

        self.changed.emit()
        self._inspection.ask("rule", lambda engine: _trial(engine, settings, draft, others()), take)


def _with_holder(draft: Draft, page: Page, settings: Settings) -> Draft:
    field = draft.declared_in(settings).fields.get(draft.kind)
    if not (field and field.is_users and not field.type.must_be and page.snapshot.has_html):
        return draft
    holder = values.address_holder(page, draft.pointed)
    return replace(draft, holder=holder, takes_address=holder is not None and values.wants_address(field, page, holder))


def _marked(preview: PagePreview) -> list[Nodes]:
    """A declared value has no element, and is marked where the page shows the same."""
    if (
        not preview.matches.with_owners.shown
        and preview.matches
        and (finding := preview.change.after.findings.get(preview.rule.kind))
    ):
        return [np.array(line) for line in preview.matches.page.flow.by_paragraph(finding.nodes.tolist())]
    return [preview.matches.page.snapshot.subtree(one) for one in preview.matches.with_owners.shown]


def _trial(engine: Engine, settings: Settings, draft: Draft, others: Sequence[Engine]) -> Trial:
    page, result, proposals = engine.page, engine.run(settings), dict[str, Matches]()
    pointing = Pointing(
        page, draft.pointed, draft.kind, result.findings["body"].nodes, result.discussion, result.fields
    )
    chosen = draft.chosen or 0
    try:
        if draft.chosen is None:
            chosen = draft.rungs.index(rung_meant(pointing))
        node, ending = draft.rungs[chosen], ""
        if draft.takes_address and draft.holder is not None:
            node, ending = draft.holder, values.address_ending(page, draft.holder)
        proposals = propose_for_field(replace(pointing, node=node), [other.page for other in others], ending)
        selector = next(iter(proposals)) if draft.typed is None else checked_selector(draft.typed)
        rule = Rule(draft.site, draft.kind, selector, draft.path)
        return Trial(chosen, proposals, preview_rule(rule, settings, engine, others))
    except BlocklensError as error:
        return Trial(chosen, proposals, error=str(error))
