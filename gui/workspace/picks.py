"""What a click or a drag picks, and what is wider and narrower than that."""

from collections.abc import Iterable

from blocklens.core.vips.tree import Tree


def paragraphs_of(tree: Tree, nodes: Iterable[int]) -> list[int]:
    """All the texts of the paragraphs that these texts are in."""
    flow = tree.layout.flow
    numbers = {flow.paragraphs[node] for node in nodes}
    return [node for node in flow.texts if flow.paragraphs[node] in numbers]


def ladder(tree: Tree, pick: list[int], clicked: int | None) -> tuple[list[list[int]], int]:
    """From the clicked text, through the pick, up the blocks around it to the page; and which rung the pick is."""
    layout = tree.layout
    rungs = [[clicked], pick] if clicked is not None and len(pick) > 1 else [pick]
    start = len(rungs) - 1
    positions = layout.positions[pick]
    for block in reversed(tree.path_to(int(positions.min()), int(positions.max()) + 1)):
        texts = sorted({*pick, *(node for node in block.nodes.tolist() if layout.flow.pieces[node])})
        if len(texts) > len(rungs[-1]):
            rungs.append(texts)
    return rungs, start
