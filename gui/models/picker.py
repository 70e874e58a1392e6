"""Making a site's rule by pointing: the selector on trial, what it matches, and what it would do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from urllib.parse import urlsplit

import numpy as np
from PySide6.QtCore import QObject, Signal

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.nodes import Nodes
from blocklens.core.base.wording import counted, quoted
from blocklens.core.explain.comparison import Change
from blocklens.core.fields import FIELDS
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.fields import read_field
from blocklens.core.rules.proposals import Proposal, ladder, try_selector
from blocklens.core.rules.rule import BODY_KINDS, Rule
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Selection

_BODY_RULES = {"only": "The body is only this", "keep": "Keep this", "drop": "Drop this"}
_PARAGRAPH_TAGS = HEADINGS | {"p", "li", "ul", "ol", "dd", "dt", "dl", "pre", "blockquote"}
_HEAD_START = 0.02
OtherPages = Callable[[], Sequence[Page]]


def rule_title(kind: str) -> str:
    if kind in _BODY_RULES:
        return _BODY_RULES[kind]
    return f"These are the {kind}" if FIELDS[kind].type.is_list else f"This is the {kind}"


@dataclass(frozen=True)
class Draft:
    kind: str
    elements: Sequence[int]
    """These run from the element that was pointed at out to the body."""
    chosen: int
    typed: str | None = None
    """This selector takes the place of the one that is proposed for the chosen element."""
    path: str = ""


@dataclass(frozen=True)
class Trial:
    """A trial has a rule that can be added, or else a sentence that says why not."""

    sentence: str
    rule: Rule | None = None
    proposals: Sequence[Proposal] = ()
    matched: Sequence[int] = field(default_factory=list)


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
        self._others: OtherPages = tuple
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
        elements = [rung.node for rung in ladder(page, node, kind)]
        if elements:
            self._others = cache(self.find_others())
            self._try(Draft(kind, elements, _first_choice(page, elements, kind, selection)))

    def can_widen(self, step: int) -> bool:
        return self.draft is not None and 0 <= self.draft.chosen + step < len(self.draft.elements)

    def widen(self, step: int) -> None:
        if self.draft and self.can_widen(step):
            self._try(replace(self.draft, chosen=self.draft.chosen + step, typed=None))

    def next_selector(self) -> None:
        """The selectors for the element come round in turn, from the fewest matches to the most."""
        if self.trial and self.trial.proposals:
            selectors = [one.selector for one in sorted(self.trial.proposals, key=lambda one: len(one.matches.shown))]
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
                self.trial = trial
                self._inspection.show_matches([scene.result.page.snapshot.subtree(one) for one in trial.matched])
                self.changed.emit()

        self.changed.emit()
        self._inspection.ask("rule", lambda engine: _trial(engine, settings, draft, others()), take)


def _first_choice(page: Page, elements: list[int], kind: str, selection: Selection) -> int:
    """A user who points at a word means its paragraph, and for the whole body the element around the paragraphs."""
    snapshot, lengths = page.snapshot, page.flow.lengths
    if selection.node is None or kind not in BODY_KINDS:
        return 0
    container = page.flow.containers[selection.node]
    at = elements.index(container) if container in elements else 0
    while kind == "only" and at + 1 < len(elements) and snapshot.tags[elements[at]] in _PARAGRAPH_TAGS:
        at += 1
    sizes = [lengths[one : snapshot.ends[one]].sum() for one in elements]
    # Of several elements around the very same text, one with a name makes the steadier selector.
    alike = [number for number in range(at, len(elements)) if sizes[number] == sizes[at]]
    return next((number for number in alike if page.names[elements[number]].strip()), at)


def _whole_body_first(page: Page, proposals: list[Proposal], body: Nodes) -> list[Proposal]:
    """Pointing at one post means all of them, so a broader selector leads where it agrees better with the method."""
    lengths, best = page.flow.lengths, proposals[0]

    def agreement(proposal: Proposal) -> float:
        nodes = proposal.matches.nodes
        shared = lengths[np.intersect1d(nodes, body)].sum() / max(lengths[nodes].sum() + lengths[body].sum(), 1)
        return float(2 * shared) + (_HEAD_START if proposal is best else 0)

    first = max((one for one in proposals if set(best.matches.shown) <= set(one.matches.shown)), key=agreement)
    return [first, *(one for one in proposals if one is not first)]


def _trial(engine: Engine, settings: Settings, draft: Draft, others: Sequence[Page]) -> Trial:
    page, proposals = engine.page, list[Proposal]()
    try:
        proposals = ladder(page, draft.elements[draft.chosen], draft.kind, others)[0].proposals
        if draft.kind == "only":
            proposals = _whole_body_first(page, proposals, engine.run(settings).findings["body"].nodes)
        proposal = proposals[0] if draft.typed is None else try_selector(page, draft.typed, others)
        rule = Rule(page.site, draft.kind, proposal.selector, draft.path)
    except BlocklensError as error:
        return Trial(str(error), proposals=proposals)
    count = len(proposal.matches.shown) or len(proposal.matches)
    sentence = f"{count:,} {'match' if count == 1 else 'matches'} here" if count else "No match here"
    if proposal.pages_checked:
        sentence += f", and on {proposal.pages_matched} of {counted(proposal.pages_checked, 'other page')}"
    if draft.kind in BODY_KINDS:
        effect = Change(engine.run(settings), engine.run(settings.with_rule(rule))).in_brief
        sentence += f". This page: {effect or 'no change'}."
    else:
        texts = read_field(FIELDS[draft.kind], proposal.matches).texts
        sentence += f". It gives {quoted(', '.join(texts), 60) if texts else f'no {draft.kind}'}."
    return Trial(sentence, rule, proposals, proposal.matches.shown)
