"""Steps 3 to 5 of `regions`: the candidate, its seed, and growth from the seed."""

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Test, Trace, Verdict
from blocklens.core.base.wording import percent
from blocklens.core.methods.method import Context, Finding, Method
from blocklens.core.methods.regions.placement import misplacement
from blocklens.core.page.snapshot import PICTURES
from blocklens.core.signals.running_text import TEXT_TAGS
from blocklens.core.vips.block import Block

SECTION = Section("regions", "Body")
MIN_AREA = SECTION.share("min_area", 0.1, "The share of the page's area that the candidate must cover.")
MIN_TEXT = SECTION.share(
    "min_running_text", 0.97, "The share of the page's running text that the candidate must hold; 0 for any."
)
DENSITY_TEST = SECTION.switch("density_test", True, "Test a neighbour's text density against the seed's.")
MIN_DENSITY = SECTION.share("min_density", 0.3, "The text density that a neighbour needs, against the seed's.", 2)
FONT_TEST = SECTION.switch("font_test", True, "Test a neighbour's font size against the seed's.")
MAX_FONT = SECTION.share("max_font_difference", 0.15, "How far a neighbour's font size may differ from the seed's.")
BACKGROUND_TEST = SECTION.switch("background_test", True, "A neighbour must have the seed's background.")
PICTURES_MERGE = SECTION.switch("illustrations", True, "A picture placed like the text merges without the tests.")
SAME_FLOW = SECTION.switch(
    "same_flow", True, "Paragraphs, headings, lists and code beside the running text merge without the tests."
)
BRIDGE = SECTION.switch("bridge", True, "Step over a neighbour that fails where more running text lies beyond it.")

_Reason = tuple[str, Test | None]
_FLOW_TAGS = TEXT_TAGS - {"section"} | {"table"}


def find_body(context: Context, settings: Values) -> Finding:
    trace = Trace("body")
    candidate = _find_candidate(context, settings, trace)
    if not candidate.length:
        trace.add("result", Verdict.REFUSED, None, "the page shows no text.")
        return Finding(steps=trace.steps)
    children = candidate.children or [candidate]
    anchored = settings[MIN_TEXT] > 0
    seed = max(children, key=lambda child: (anchored and context.running_text.share(child.nodes) > 0, child.length))
    sentence = f"it is the seed, the candidate's child with the longest text ({seed.length:,} characters)."
    trace.add("seed", Verdict.TAKEN, seed, sentence)
    body = _Growth(context, settings, trace, seed).run(children)
    return Finding(np.sort(np.concatenate([block.nodes for block in body])), trace.steps)


def _find_candidate(context: Context, settings: Values, trace: Trace) -> Block:
    """The smallest block that qualifies and none of whose children does. The page itself is the last resort."""
    pending, ends = [context.blocks().root], []
    while pending:
        block = pending.pop()
        faults = [(child, _unfitness(context, child, settings)) for child in block.children]
        fit = [child for child, fault in faults if fault is None]
        if not fit:
            ends.append(block)
            continue
        trace.add("candidate", Verdict.OPENED, block, f"its child {fit[0].name} is large enough and well placed.")
        for child, fault in faults:
            if fault:
                trace.add("candidate", Verdict.REFUSED, child, *fault)
        pending += reversed(fit)
    candidate = min(ends, key=lambda block: (not block.length, block.area))
    share = _area_share(context, candidate)
    test = Test(MIN_AREA, share, settings[MIN_AREA])
    for block in ends:
        if block is not candidate:
            trace.add("candidate", Verdict.REFUSED, block, f"{candidate.name} qualifies too, and is smaller.", test)
    sentence = f"it is the candidate: it covers {percent(share)} of the page, and none of its children qualifies."
    trace.add("candidate", Verdict.OPENED, candidate, sentence, test)
    return candidate


def _area_share(context: Context, block: Block) -> float:
    snapshot = context.page.snapshot
    return block.area / (snapshot.viewport[0] * snapshot.size[1])


def _unfitness(context: Context, block: Block, settings: Values) -> _Reason | None:
    held, needed = context.running_text.share(block.nodes), settings[MIN_TEXT]
    if held < needed:
        sentence = (
            f"it holds {percent(held)} of the running text (the paragraphs that look most like an article), "
            f"and the candidate that the body grows in needs {percent(needed)}."
        )
        return sentence, Test(MIN_TEXT, held, needed)
    share, needed = _area_share(context, block), settings[MIN_AREA]
    if share < needed:
        sentence = f"it covers {percent(share)} of the page, and a candidate needs {percent(needed)}."
        return sentence, Test(MIN_AREA, share, needed)
    return misplacement(context.page.snapshot, block.box, settings)


class _Growth:
    def __init__(self, context: Context, settings: Values, trace: Trace, seed: Block) -> None:
        self.context, self.settings, self.trace, self.seed = context, settings, trace, seed
        self.merged = [seed]
        self.length, self.area = seed.length, self._written_area(seed)
        page = context.page
        containers = {page.flow.containers[node] for node in context.running_text.nodes.tolist()}
        tags, parents = page.snapshot.tags, page.snapshot.parents
        self.hosts = {parents[node] if tags[node] in TEXT_TAGS else node for node in containers}
        running = np.intersect1d(context.running_text.nodes, seed.nodes)
        self.style = page.snapshot.style_of[running[page.sizes[running].argmax()]] if len(running) else seed.style

    def run(self, children: list[Block]) -> list[Block]:
        at = children.index(self.seed)
        sides = [children[:at][::-1], children[at + 1 :]]
        while any(sides):
            for side in filter(None, sides):
                self._try(side)
        return self.merged

    def _try(self, side: list[Block]) -> None:
        """Merge the nearest neighbour on one side, step over it, or end that side."""
        neighbour = side.pop(0)
        merges, (sentence, test) = self._judge(neighbour)
        self.trace.add("growth", Verdict.TAKEN if merges else Verdict.REFUSED, neighbour, sentence, test)
        if merges:
            self.merged.append(neighbour)
            if neighbour.length:
                self.length += neighbour.length
                self.area += self._written_area(neighbour)
        elif not (self.settings[BRIDGE] and any(self.context.running_text.sizes[b.nodes].any() for b in side)):
            for block in side:
                self.trace.add(
                    "growth", Verdict.REFUSED, block, f"growth stopped before it, at {neighbour.name}: {sentence}", test
                )
            side.clear()

    def _judge(self, block: Block) -> tuple[bool, _Reason]:
        settings = self.settings
        if settings[PICTURES_MERGE] and self._is_illustration(block):
            return True, ("it is a picture placed like the text, so an illustration.", Test(PICTURES_MERGE, True, True))
        density = block.length / self._written_area(block) / (self.length / self.area)
        fault = self._unlikeness(block, density)
        if fault is None:
            if not settings[DENSITY_TEST]:
                return True, ("it passes the tests that are switched on.", Test(DENSITY_TEST, False, False))
            return True, self._density_reason(density)
        if settings[SAME_FLOW] and self._is_in_flow(block) and not self._is_plain(block):
            return True, (
                f"it stands in the flow of the running text, although {fault[0]}",
                Test(SAME_FLOW, True, True),
            )
        return False, fault

    def _density_reason(self, density: float) -> _Reason:
        needed = self.settings[MIN_DENSITY]
        sentence = f"its text density is {percent(density)} of the seed's, and {percent(needed)} is needed."
        return sentence, Test(MIN_DENSITY, density, needed)

    def _unlikeness(self, block: Block, density: float) -> _Reason | None:
        settings = self.settings
        if settings[DENSITY_TEST] and density < settings[MIN_DENSITY]:
            return self._density_reason(density)
        own, seed = block.style, self.style
        difference, allowed = abs(own.font_size / seed.font_size - 1), settings[MAX_FONT]
        if settings[FONT_TEST] and difference > allowed:
            sentence = (
                f"its font is {own.font_size:g} px and the seed's {seed.font_size:g} px, "
                f"{percent(difference)} apart, and {percent(allowed)} is allowed."
            )
            return sentence, Test(MAX_FONT, difference, allowed)
        if settings[BACKGROUND_TEST] and own.background != seed.background:
            sentence = f"its background is #{own.background:06x}, and the seed's is #{seed.background:06x}."
            return sentence, Test(BACKGROUND_TEST, True, True)
        return None

    def _is_illustration(self, block: Block) -> bool:
        """Mostly picture, with no more than a caption, and within the text's column."""
        in_column = self.seed.box[0] <= (block.box[0] + block.box[2]) / 2 <= self.seed.box[2]
        return in_column and block.link_density < 0.5 and self._pictured_area(block) >= block.area / 2

    def _pictured_area(self, block: Block) -> float:
        snapshot = self.context.page.snapshot
        boxes = snapshot.boxes[[node for node in block.nodes.tolist() if snapshot.tags[node] in PICTURES]]
        return float(((boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])).sum())

    def _written_area(self, block: Block) -> float:
        """One photograph would otherwise make any paragraph beside it too sparse."""
        return max(block.area - self._pictured_area(block), block.area / 10, 1.0)

    def _is_plain(self, block: Block) -> bool:
        """Mostly running text in the seed's own style, which has no excuse for failing a test."""
        running = self.context.running_text.sizes[block.nodes].sum()
        page = self.context.page
        is_code = any(page.snapshot.style_of[node].white_space == "keep" for node in block.nodes.tolist())
        return bool(2 * running > page.sizes[block.nodes].sum()) and block.style == self.style and not is_code

    def _is_in_flow(self, block: Block) -> bool:
        if self.context.running_text.sizes[block.nodes].any():
            return True
        snapshot = self.context.page.snapshot
        for node in (block.element, *snapshot.ancestors(block.element)):
            if node in self.hosts:
                return node == block.element
            if snapshot.parents[node] in self.hosts:
                return snapshot.tags[node] in _FLOW_TAGS or block.style.white_space == "keep"
        return False


METHOD = Method("regions", "Grows the body from a seed in the best-placed large block.", SECTION, find_body)
