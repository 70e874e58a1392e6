"""One round of VIPS on one block, told as steps. They are read off the finished tree, and only when asked for."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from blocklens.core.base.trace import Source, Step, Verdict
from blocklens.core.base.wording import counted, some_of
from blocklens.core.vips.block import Block, Separator
from blocklens.core.vips.parts import Axis, Rule
from blocklens.core.vips.weights import CUES

FIND_ATOMS = Source("VIPS", "1", "find the atoms")
WEIGH = Source("VIPS", "2", "find the separators, and weigh them")
MERGE = Source("VIPS", "3", "merge across the lightest first")
CHECK_DOC = Source("VIPS", "", "check each child's coherence")

# So many of the heaviest separators get a step each.
_MOST_WEIGHED = 8
_ATOMS = {
    Rule.INLINE: ("Text", "an element with only text and inline markup is kept whole."),
    Rule.PICTURE: ("Pictures and controls", "a picture or a control is kept whole."),
    Rule.SMALL: ("Small elements", "a small element is kept whole if none of its children starts a new line."),
    Rule.LAYER: ("Fixed elements", "what is fixed over the page is set apart, so that it hides no separator."),
}
_CUES = {
    "vips.gap": "a gap of {width:.0f} px",
    "vips.rule": "a line or a border",
    "vips.background": "a change of background",
    "vips.font": "a change of font",
    "vips.heading": "a larger or bolder font below",
    "vips.alike": "paragraphs in one font",
    "vips.under_heading": "a heading right above",
    "vips.siblings": "elements of one tag and class",
    "vips.container": "a layout element beside it",
    "vips.size": "several atoms on both sides",
}


def steps_of_round(block: Block, pdoc: int) -> list[Step]:
    if not block.children:
        sentence = f"{block.rule.value} VIPS does not divide it. Its degree of coherence (DoC) is {block.doc}."
        return [FIND_ATOMS.step(Verdict.NOTED, block, f"{block.title} is an atom", sentence)]
    atoms, separators = _pieces(block, lambda _: True)
    return [
        *_steps_of_atoms(block, atoms),
        *_steps_of_separators(block, separators),
        *_steps_of_merging(block, len(atoms), separators),
        *(_step_of_child(child, pdoc) for child in block.children),
    ]


def explain_weight(separator: Separator) -> str:
    """Says what each cue adds to the weight or takes from it."""
    if separator.axis == Axis.LAYER:
        return "It sets a fixed layer apart from the page, so it is the heaviest there is."
    tree = separator.before.tree
    shares = zip(CUES, (tree.cues[separator.number] * tree.cue_weights).tolist(), strict=True)
    cues = [f"{share:+.1f} for {_CUES[cue.name]}" for cue, share in shares if abs(share) >= 0.05]
    sentence = ", ".join(cues).format(width=separator.width).replace("-", "−") or "Nothing sets its two sides apart"
    seen = tree.seen[separator.number]
    if separator.weight > seen:
        return f"{sentence}.\nThat makes {seen:.1f}. It is raised to match the heaviest separator inside its two sides."
    if separator.weight < seen:
        return f"{sentence}.\nThat makes {seen:.1f}. It is lowered, since it lies inside a small element."
    return f"{sentence}."


def _pieces(block: Block, divides: Callable[[Block], bool]) -> tuple[list[Block], list[Separator]]:
    """Divides a block, then each piece for which `divides` is true. Returns the pieces and their separators."""
    pieces, separators, pending = [], [], [block]
    while pending:
        one = pending.pop()
        if one is block or (one.children and one.rule != Rule.SMALL and divides(one)):
            separators += one.separators
            pending += reversed(one.children)
        else:
            pieces.append(one)
    return pieces, separators


def _steps_of_atoms(block: Block, atoms: list[Block]) -> Iterator[Step]:
    sentence = "VIPS walks down the visible elements. An atom is one that it keeps whole and does not go into."
    yield FIND_ATOMS.step(Verdict.NOTED, block, f"{block.title} has {len(atoms):,} atoms", sentence, parts=atoms)
    for rule, (kind, sentence) in _ATOMS.items():
        if parts := [atom for atom in atoms if atom.rule == rule]:
            headline = f"{kind}: {counted(len(parts), 'atom')}"
            yield FIND_ATOMS.step(Verdict.NOTED, block, headline, sentence, parts=parts)


def _steps_of_separators(block: Block, separators: list[Separator]) -> Iterator[Step]:
    heaviest_first = sorted(separators, key=lambda one: -one.weight)
    sentence = (
        "a separator is the gap between two neighbours. The more they differ to the eye, the heavier it is."
        f"\nThe heaviest here weighs {heaviest_first[0].weight:.1f}, and the lightest {heaviest_first[-1].weight:.1f}."
    )
    headline = f"The atoms have {counted(len(separators), 'separator')}"
    yield WEIGH.step(Verdict.NOTED, block, headline, sentence, parts=separators)
    for one in heaviest_first[:_MOST_WEIGHED]:
        yield WEIGH.step(Verdict.NOTED, one, f"Weight {one.weight:.1f}, after {one.before.name}", explain_weight(one))


def _steps_of_merging(block: Block, count: int, separators: list[Separator]) -> Iterator[Step]:
    heaviest = _rounded_weight(block)
    for weight in sorted({math.ceil(one.weight) for one in separators}):
        pieces, _ = _pieces(block, partial(_is_heavier, weight))
        if len(pieces) < count:
            sentence = f"neighbours merge across every separator that weighs {weight}{' or less' if weight else ''}."
            if weight == heaviest:
                sentence = "some of the heaviest separators lie inside one element, row or column, which merges first."
            headline = f"{count:,} pieces merge into {len(pieces):,}"
            yield MERGE.step(Verdict.NOTED, block, headline, sentence, parts=pieces)
            count = len(pieces)
    weights = some_of([f"{one.weight:.1f}" for one in block.separators])
    sentence = f"the children are what the heaviest separators keep apart. Their weights: {weights}."
    headline = f"{block.title} has {len(block.children):,} children"
    yield MERGE.step(Verdict.OPENED, block, headline, sentence, parts=[*block.children, *block.separators])


def _step_of_child(child: Block, pdoc: int) -> Step:
    if not child.children or child.rule == Rule.SMALL:
        reason = "It is an atom."
    else:
        weight = max(one.weight for one in child.separators)
        reason = f"The heaviest separator inside it weighs {weight:.1f}. The heavier that is, the lower the DoC."
    is_leaf = child.is_leaf(pdoc)
    sentence = f"its degree of coherence (DoC) is {child.doc}; a block is a leaf at {pdoc} (PDoC) or more."
    if is_leaf and child.doc < pdoc:
        sentence = f"its degree of coherence (DoC) is {child.doc}, and it has no separator to divide at."
    headline = f"{child.name} {'is a leaf' if is_leaf else 'is divided in the next round'}"
    return CHECK_DOC.step(Verdict.NOTED, child, headline, f"{sentence}\n{reason}")


def _is_heavier(weight: int, block: Block) -> bool:
    return _rounded_weight(block) > weight


def _rounded_weight(block: Block) -> int:
    """The separators between a block's children all round up to this."""
    return math.ceil(block.separators[0].weight)
