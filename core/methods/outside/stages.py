"""An outside extractor as a method. The texts of its result are its own, and the nodes are where they were located."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import numpy as np

from blocklens.core.base.errors import PageError
from blocklens.core.base.nodes import Nodes, no_nodes
from blocklens.core.base.notes import Note
from blocklens.core.base.trace import Finding, Span, Step, Verdict
from blocklens.core.base.wording import counted, quoted
from blocklens.core.methods.method import Method
from blocklens.core.methods.outside.location import Location, locate
from blocklens.core.methods.outside.output import Extractor, Failure, Output
from blocklens.core.page.alignment import Aligner, Mark
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.page.tokens import tokens
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Context, Stage


@dataclass(frozen=True)
class Run:
    """A run of an extractor on a page has an output, which is empty if there was an error."""

    output: Output = field(default_factory=Output)
    error: str = ""
    traceback: str = ""
    is_setup_error: bool = False
    """Such an error, as of a module that cannot be imported, would come on every page."""


@dataclass(frozen=True, eq=False)
class OutsideBody(Finding):
    run: Run = field(default_factory=Run)
    location: Location = field(default_factory=lambda: Location("", no_nodes(), ()))

    @property
    def unlocated(self) -> list[str]:
        return self.location.unlocated

    @property
    def notes(self) -> list[Note]:
        notes = Note("extractor-failed", self.run.error), Note("no-prediction", self.run.output.note)
        return [note for note in notes if note.sentence]


def outside_method(extractor: Extractor) -> Method:
    name, settings = f"the outside extractor {extractor.name}", extractor.settings
    run = Stage(name, partial(_run, extractor), settings=settings)
    body = Stage(name, lambda context: _body(context.page, context.result(run)), "body", settings, [run])
    title = Stage(name, lambda context: _title(context.page, context.result(run)), "title", uses=[run])

    def find_keywords(context: Context) -> Finding:
        return _keywords(context.page, context.result(run), context.result(body).nodes)

    keywords = Stage(name, find_keywords, "keywords", uses=[run, body])
    byline = [Stage(name, partial(_as_given, run, role), role, uses=[run]) for role in ("author", "date")]
    return Method(extractor.summary, [title, body, keywords, *byline, POSTS], needs_layout=False, is_outside=True)


def _run(extractor: Extractor, context: Context) -> Run:
    try:
        return Run(extractor.extract(context.page, context, context.timeout))
    except Failure as failure:
        where = "" if failure.is_setup else f" on {context.page.snapshot.source}"
        error = f"The extractor {extractor.name} {failure}{where}."
        return Run(error=error, traceback=failure.traceback, is_setup_error=failure.is_setup)
    except PageError as error:
        return Run(error=str(error))


def _body(page: Page, run: Run) -> OutsideBody:
    location = locate(page, run.output.body)
    if not location.stretches:
        return OutsideBody(steps=[_gave_none(run, "body")], run=run, location=location)
    nodes, missing = location.nodes, location.unlocated
    others = np.setdiff1d(np.arange(len(page.snapshot)), nodes)
    steps = [
        Step("output", Verdict.REFUSED, Span("left out", others), "the extractor left this text out."),
        Step("output", Verdict.TAKEN, Span("located", nodes), "the extractor took this text."),
    ]
    if missing:
        amount = counted(sum(map(len, missing)), "character")
        sentence = f"{amount} of the extractor's output could not be located, from {quoted(missing[0])} on."
        steps.append(Step("output", Verdict.NOTED, None, sentence))
    return OutsideBody(nodes, steps, run=run, location=location)


def _title(page: Page, run: Run) -> Finding:
    if not (title := run.output.title):
        return Finding(steps=[_gave_none(run, "title")])

    def is_heading(marks: list[Mark]) -> bool:
        return any(page.snapshot.tags[node] in HEADINGS for node in page.snapshot.ancestors(marks[0].node))

    marks = max(page.once(Aligner).whole_places(title), key=is_heading, default=[])
    nodes = np.array([mark.node for mark in marks], dtype=np.intp)
    return Finding(nodes, [_gave(title, nodes)], [title], ["the extractor"])


def _keywords(page: Page, run: Run, body: Nodes) -> Finding:
    if not (keywords := run.output.keywords):
        return Finding(steps=[_gave_none(run, "keywords")])
    # A menu often has the same words, and a list of keywords is seldom far from the end of the body.
    end = int(body[-1]) if len(body) else 0
    links = page.once(_links_by_words)
    nearest = [min(links.get(tokens(one), []), key=lambda texts: abs(texts[0] - end), default=[]) for one in keywords]
    nodes = np.unique(np.array([node for texts in nearest for node in texts], dtype=np.intp))
    return Finding(nodes, [_gave(", ".join(keywords), nodes)], keywords, ["the extractor"])


def _as_given(stage: Stage[Run], role: str, context: Context) -> Finding:
    run = context.result(stage)
    if not (text := getattr(run.output, role)):
        return Finding(steps=[_gave_none(run, role)])
    step = Step("output", Verdict.NOTED, None, f"the extractor gave {quoted(text)}.")
    return Finding(steps=[step], texts=[text], origins=["the extractor"])


def _links_by_words(page: Page) -> dict[tuple[str, ...], list[list[int]]]:
    """Each link is the list of its texts."""
    links = defaultdict[tuple[str, ...], list[list[int]]](list)
    for link, run in groupby(page.flow.texts, page.flow.links.__getitem__):
        texts = list(run)
        if link >= 0 and (words := tokens(page.flow.line(texts))):
            links[words].append(texts)
    return links


def _gave(text: str, nodes: Nodes) -> Step:
    if len(nodes):
        return Step("output", Verdict.TAKEN, Span("located", nodes), f"the extractor gave {quoted(text)}.")
    return Step("output", Verdict.NOTED, None, f"the extractor gave {quoted(text)}, which was not located.")


def _gave_none(run: Run, part: str) -> Step:
    return Step("output", Verdict.NOTED, None, run.error or run.output.note or f"the extractor gave no {part}.")
