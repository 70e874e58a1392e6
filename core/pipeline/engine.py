"""The pipeline: snapshot and settings in, result out.

1. The block tree.
2. The title by `regions`, and the running text under it, which settings beyond the published methods anchor on.
3. The method's own title, where it has a search for one.
4. The body, by the chosen method, then trimmed.
5. The keywords, by the method or else by `regions`, which are then taken out of the body.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

from blocklens.core.base.errors import SettingsError
from blocklens.core.base.trace import Role, Span, Step, Verdict
from blocklens.core.methods import METHODS, cleanup
from blocklens.core.methods.method import Context, Finding, Method
from blocklens.core.methods.regions import keywords, placement, title
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.settings import Settings
from blocklens.core.signals.running_text import find_running_text
from blocklens.core.vips import weights
from blocklens.core.vips.layout import Layout
from blocklens.core.vips.tree import Tree

R = TypeVar("R")
_DEFAULTS = Settings()


def extract(
    snapshot: Snapshot, method: str | None = None, settings: Settings | Mapping[str, object] | None = None
) -> Analysis:
    """Find a page's title, body and keywords. `method`, where given, overrides the settings' own."""
    if not isinstance(snapshot, Snapshot) or not isinstance(method, str | None):
        raise TypeError("extract takes a Snapshot from capture or parse, then a method's name, then the settings.")
    chosen = settings if isinstance(settings, Settings) else Settings(settings)
    return Engine(snapshot).run(chosen.updated_everywhere(method=method))


class Engine:
    """Runs one page again and again. A stage reruns only for inputs that it has not seen lately."""

    def __init__(self, snapshot: Snapshot, remembered: int = 4) -> None:
        """Each stage keeps several results, so that trying a value out does not evict the one on show."""
        self.page, self._remembered = Page(snapshot), remembered
        self._stages: dict[str, dict[Hashable, Any]] = defaultdict(dict)

    def tree(self, settings: Settings) -> Tree:
        if not self.page.snapshot.rendered:
            raise SettingsError(f"{settings.method} needs a rendered page; without rendering, use expansion.")
        values = weights.cue_weights(settings)
        return self._stage(
            "tree", values.tobytes(), lambda: Tree(self.page.once(Layout), self.page.once(weights.read_cues), values)
        )

    def context(self, settings: Settings) -> Context:
        page = self.page
        tree = self.tree(settings) if page.snapshot.rendered else None
        inputs = tree, settings.of([title.SECTION, placement.SECTION])
        found = self._stage("title", inputs, lambda: title.find_title(page, tree, settings))
        running = self._stage("running text", found.nodes.tobytes(), lambda: find_running_text(page, found.nodes))
        blocks, defaults = partial(self.tree, settings), partial(self.context, _DEFAULTS)
        context: Context = Context(
            page, blocks, found, running, lambda method: self._body(method, context, settings), defaults, self._stage
        )
        return context

    def run(self, settings: Settings) -> Analysis:
        settings = settings.for_site(self.page.site) if settings.sites else settings
        page, method = self.page, METHODS[settings.method]
        tree = self.tree(settings) if page.snapshot.rendered or method.needs_layout else None
        context = self.context(settings)
        if find_title := method.find_title:
            inputs = settings.model, settings.of([method.section])
            own = self._stage(f"{method.name} title", inputs, lambda: find_title(context, settings))
            context = replace(context, title=own)
        body = self._body(method, context, settings)
        if tree is None:
            found = keywords.declared_keywords(page)
        else:
            around = body if method.find_keywords else context.body_by(METHODS["regions"])
            search = method.find_keywords or keywords.find_keywords
            read = settings.of([keywords.SECTION, method.section] if method.find_keywords else [keywords.SECTION])
            seen = context.title.nodes.tobytes(), *context.title.texts, around.nodes.tobytes()
            found = self._stage("keywords", (search, seen, read), lambda: search(context, around, settings))
        findings: dict[Role, Finding] = {"title": context.title, "body": _without(found, body), "keywords": found}
        return Analysis(page, settings, tree, context.running_text, findings)

    def _body(self, method: Method, context: Context, settings: Settings) -> Finding:
        # The title's finding is new whenever the tree or the position settings are.
        inputs = context.title, settings.model, settings.of([method.section])
        found = self._stage(method.name, inputs, lambda: method.find_body(context, settings))
        if not method.is_trimmed:
            return found
        trimmed = found, settings.of([cleanup.SECTION])
        return self._stage(f"{method.name} trimmed", trimmed, lambda: cleanup.trim(context, found, settings))

    def _stage(self, name: str, inputs: Hashable, compute: Callable[[], R]) -> R:
        recent = self._stages[name]
        recent[inputs] = recent.pop(inputs) if inputs in recent else compute()
        if len(recent) > self._remembered:
            del recent[next(iter(recent))]
        return cast(R, recent[inputs])


def _without(found: Finding, body: Finding) -> Finding:
    """Take the keywords out of the body, with their label and the commas between them."""
    if not len(found.nodes):
        return body
    first = min([int(found.nodes[0]), *cast(list[int], found.figure)])
    inside = (body.nodes >= first) & (body.nodes <= found.nodes[-1])
    if not inside.any():
        return body
    step = Step("body", "trim", Verdict.REFUSED, Span("trimmed", body.nodes[inside]), "it is the list of keywords.")
    return replace(body, nodes=body.nodes[~inside], steps=[*body.steps, step])
