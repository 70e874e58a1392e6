"""Steps 1 and 2 of `regions`: split the page, find the heading that matches `<title>`, and divide down to it."""

from dataclasses import dataclass

import numpy as np

from blocklens.core.base.setting import Section, Values
from blocklens.core.base.trace import Span, Test, Trace, Verdict
from blocklens.core.base.wording import percent, quoted
from blocklens.core.methods.method import Finding
from blocklens.core.methods.regions.placement import misplacement
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS, Box, Style
from blocklens.core.signals.headline import LONGEST, Headline
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree

SECTION = Section("title", "Title")
ROUNDS = SECTION.count("rounds", 1, 1, 6, "Rounds of VIPS run on the page before the search starts.")
MAX_DISTANCE = SECTION.share(
    "max_distance", 0.3, "The largest edit distance from a heading to <title>, relative to their length."
)
PROMINENT = SECTION.switch("prominent_text", True, "Where no h1 or h2 matches, try other large or bold text.")
ANY_H1 = SECTION.switch("any_h1", True, "Where nothing matches <title>, take the largest h1 that is not a logo.")
DECLARED = SECTION.switch("declared", True, "Where the page shows no title, take <title> without the site's name.")


@dataclass(frozen=True)
class Text:
    span: Span
    tag: str
    text: str
    font_size: float

    @property
    def origin(self) -> str:
        return "prominent text" if self.tag == "text" else self.tag


def find_title(page: Page, tree: Tree | None, settings: Values) -> Finding:
    """Without a tree, as for a page that was not rendered, every heading counts as well placed."""
    trace = Trace("title")
    headline = page.once(Headline)
    searched = np.ones(len(page.snapshot), dtype=bool)
    for block in _first_split(tree, settings[ROUNDS]) if tree else ():
        if fault := misplacement(page.snapshot, _room_of(page, block), settings):
            searched[block.nodes] = False
            trace.add("first split", Verdict.REFUSED, block, *fault)
        else:
            trace.add("first split", Verdict.NOTED, block, "it is well placed, so it is searched.")
    texts = [text for text in page.once(prominent_texts) if searched[text.span.nodes[0]]]

    found = _choose(texts, headline, settings, trace)
    if found is None:
        if settings[DECLARED] and headline.declared:
            sentence = "no heading on the page matches, so the title is <title> without the site's name."
            trace.add("result", Verdict.NOTED, None, sentence, Test(DECLARED, True, True))
            return Finding(steps=trace.steps, texts=[headline.declared], origins=["<title>"])
        sentence = "no heading matches <title>." if headline.declared else "the page has no <title> and no h1."
        trace.add("result", Verdict.REFUSED, None, sentence)
        return Finding(steps=trace.steps)

    text, sentence, test = found
    for block in list(tree.cover(text.span.nodes)[0].ancestors())[-2::-1] if tree else ():
        trace.add("divide", Verdict.OPENED, block, "it holds the title and more, so it is divided.")
    trace.add("result", Verdict.TAKEN, text.span, sentence, test)
    return Finding(text.span.nodes, trace.steps, [text.text], origins=[text.origin])


def _room_of(page: Page, block: Block) -> Box:
    """A short heading at the left of a wide column is placed where the column is."""
    if block.children or page.snapshot.style_of[block.element].display != "block":
        return block.box
    left, _, right, _ = page.snapshot.boxes[block.element].tolist()
    return left, block.box[1], right, block.box[3]


def _first_split(tree: Tree, rounds: int) -> list[Block]:
    blocks = [tree.root]
    for _ in range(rounds):
        blocks = [child for block in blocks for child in block.children or [block]]
    return blocks


def _choose(texts: list[Text], headline: Headline, settings: Values, trace: Trace) -> tuple[Text, str, Test] | None:
    limit = settings[MAX_DISTANCE]
    h1s, h2s = ([text for text in texts if text.tag == tag] for tag in ("h1", "h2"))
    others = sorted((text for text in texts if text.tag not in ("h1", "h2")), key=lambda text: -text.font_size)
    # An h1 goes first: an h2 above it that repeats the title is a breadcrumb or a list's entry.
    for text in h1s + h2s + (others if settings[PROMINENT] else []):
        distance = headline.distance(text.text)
        test = Test(MAX_DISTANCE, distance, limit)
        sentence = (
            f"the edit distance from {quoted(text.text)} to <title> is {percent(distance)}, "
            f"and {percent(limit)} is allowed."
        )
        if headline.is_logo(text.text):
            trace.add("heading", Verdict.REFUSED, text.span, f"{quoted(text.text)} is the site's name.")
        elif distance <= limit:
            return text, sentence, test
        elif text.tag in ("h1", "h2"):
            trace.add("heading", Verdict.REFUSED, text.span, sentence, test)
    h1s = [text for text in h1s if not headline.is_logo(text.text) and not headline.names_site(text.text)]
    if h1s and settings[ANY_H1]:
        largest = max(h1s, key=lambda text: (text.font_size, -round(headline.distance(text.text), 1)))
        return largest, "nothing matches <title>, and this is the largest h1.", Test(ANY_H1, True, True)
    return None


def prominent_texts(page: Page) -> list[Text]:
    """Headings, and paragraphs that are bold or larger than most of the page's text."""
    snapshot, flow = page.snapshot, page.flow
    usual = snapshot.styles[int(np.bincount(snapshot.style_ids, page.sizes).argmax())].font_size
    in_heading, found = np.zeros(len(snapshot), dtype=bool), []
    for node, tag in enumerate(snapshot.tags):
        if tag in HEADINGS:
            nodes = [inner for inner in range(node, snapshot.ends[node]) if flow.pieces[inner]]
            # A lone sign in a link of its own is an anchor such as ¶, not a word of the heading.
            nodes = [i for i in nodes if flow.links[i] < 0 or flow.pieces[i] not in ("#", "¶", "§", "🔗")]
            buttons = [inner for inner in range(node, snapshot.ends[node]) if snapshot.tags[inner] == "button"]
            nodes = [i for i in nodes if not any(snapshot.holds(one, i) for one in buttons)] or nodes
            if nodes and flow.lengths[nodes].sum() <= LONGEST:
                in_heading[nodes] = True
                found.append(_text(page, tag, nodes))
    for paragraph in page.paragraphs:
        style = snapshot.style_of[paragraph.nodes[0]]
        stands_out = (
            style.font_size > usual * 1.1 or style.font_weight >= 600 or "title" in page.names[paragraph.container]
        )
        if stands_out and paragraph.size <= LONGEST and not in_heading[paragraph.nodes[0]]:
            # A link or a date on the same line is set more plainly.
            same = [node for node in paragraph.nodes if _font(snapshot.style_of[node]) >= _font(style)]
            found.append(_text(page, "text", same))
    return found


def _font(style: Style) -> tuple[float, int]:
    return style.font_size, style.font_weight


def _text(page: Page, tag: str, nodes: list[int]) -> Text:
    size = max(page.snapshot.style_of[node].font_size for node in nodes)
    return Text(Span(tag, np.array(nodes, dtype=np.intp)), tag, page.flow.line(nodes), size)
