"""The pipeline: snapshot and settings in, result out.

1. The block tree.
2. The title, by `regions`.
3. The running text, which settings beyond the published methods anchor on.
4. The body, by the chosen method, then trimmed.
5. The keywords, by `regions`, which are then taken out of the body.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, cast

from blocklens.core.errors import SettingsError
from blocklens.core.extraction import Extraction
from blocklens.core.methods import METHODS, trim
from blocklens.core.methods.method import Context, Finding, Method
from blocklens.core.methods.regions import keywords, placement, title
from blocklens.core.methods.running_text import find_running_text
from blocklens.core.page import Page
from blocklens.core.settings import Settings
from blocklens.core.snapshot import Snapshot
from blocklens.core.trace import Span, Step, Verdict
from blocklens.core.vips import weights
from blocklens.core.vips.tree import Tree

R = TypeVar("R")
# More than one, so that trying a value out does not evict the result on show.
_REMEMBERED = 4


def extract(
    snapshot: Snapshot, method: str | None = None, settings: Settings | Mapping[str, object] | None = None
) -> Extraction:
    """Find a page's title, body and keywords. `method`, where given, overrides the settings' own."""
    chosen = settings if isinstance(settings, Settings) else Settings(settings)
    return Engine(snapshot).run(chosen.updated(method=method))


class Engine:
    """Runs one page again and again. A stage reruns only for inputs that it has not seen lately."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.page = Page(snapshot)
        self._stages: dict[str, dict[Hashable, Any]] = defaultdict(dict)

    def tree(self, settings: Settings) -> Tree:
        if not self.page.snapshot.rendered:
            raise SettingsError(f"{settings.method} needs a rendered page; without rendering, use expansion.")
        values = weights.cue_weights(settings)
        return self._stage("tree", values.tobytes(), lambda: Tree(self.page.layout, self.page.cues, values))

    def run(self, settings: Settings) -> Extraction:
        page, method = self.page, METHODS[settings.method]
        tree = self.tree(settings) if page.snapshot.rendered or method.needs_layout else None
        found_title = self._stage(
            "title",
            (tree, settings.of([title.SECTION, placement.SECTION])),
            lambda: title.find_title(page, tree, settings),
        )
        running_text = self._stage(
            "running text", found_title.nodes.tobytes(), lambda: find_running_text(page, found_title.nodes)
        )
        context = Context(page, lambda: self.tree(settings), found_title, running_text)
        body = self._body(method, context, settings)
        if tree is None:
            found_keywords = keywords.declared_keywords(page)
        else:
            around = self._body(METHODS["regions"], context, settings)
            found_keywords = self._stage(
                "keywords",
                (found_title.nodes.tobytes(), around.nodes.tobytes(), settings.of([keywords.SECTION])),
                lambda: keywords.find_keywords(context, around, settings),
            )
        body = _without_keywords(body, found_keywords)
        return Extraction(
            page, settings, tree, running_text, {"title": found_title, "body": body, "keywords": found_keywords}
        )

    def _body(self, method: Method, context: Context, settings: Settings) -> Finding:
        # The title's finding is new whenever the tree or the position settings are.
        inputs = (context.title, settings.of([method.section]))
        found = self._stage(method.name, inputs, lambda: method.find_body(context, settings))
        inputs = (found, settings.of([trim.SECTION]))
        return self._stage(f"{method.name} trimmed", inputs, lambda: trim.trim(context, found, settings))

    def _stage(self, name: str, inputs: Hashable, compute: Callable[[], R]) -> R:
        recent = self._stages[name]
        recent[inputs] = recent.pop(inputs) if inputs in recent else compute()
        if len(recent) > _REMEMBERED:
            del recent[next(iter(recent))]
        return cast(R, recent[inputs])


def _without_keywords(body: Finding, found: Finding) -> Finding:
    """Take the keywords out of the body, with their label and the commas between them."""
    if not len(found.nodes):
        return body
    first = min([int(found.nodes[0]), *cast(list[int], found.figure)])
    inside = (body.nodes >= first) & (body.nodes <= found.nodes[-1])
    if not inside.any():
        return body
    step = Step("body", "trim", Verdict.REFUSED, Span("trimmed", body.nodes[inside]), "it is the list of keywords.")
    return replace(body, nodes=body.nodes[~inside], steps=[*body.steps, step])
