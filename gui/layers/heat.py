"""`auto`: each paragraph's score, as a bar in its margin."""

from blocklens.core.methods.auto.body import ScoredBody
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import WORKING
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene

# These are in the view's pixels.
_WIDEST, _OFFSET = 4, 6
_CLOSE = 0.15


def paint(canvas: Canvas, scene: Scene) -> None:
    body, geometry = scene.finding(ScoredBody), scene.geometry
    assert body is not None
    flow, nodes = scene.result.page.flow, geometry.contents(canvas.visible)
    last_score, last_top = 0.0, -1.0
    # Beside the title, a low score for being body would read as doubt about the title.
    title = scene.result.findings["title"].nodes
    frames = geometry.by_run(scene.result.findings["body"].nodes, canvas.visible)
    for node, (left, top, right, bottom) in geometry.by_paragraph(nodes[flow.lengths[nodes] > 0], canvas.visible):
        score = float(body.decision.scores[flow.paragraphs[node] - 1])
        # The cells of a table's row share one score.
        if score >= 0.1 and (score, top) != (last_score, last_top):
            # In the body, the bars stand in one line outside its frame.
            left = next((one[0] for one in frames if one[0] <= left <= one[2] and one[1] <= top <= one[3]), left)
            bar = left - (_OFFSET + _WIDEST * score) / canvas.zoom, top, left - _OFFSET / canvas.zoom, bottom
            canvas.frame(bar, WORKING, width=0, fill=0.35 + 0.55 * score, margin=0)
            # The figure is for the close calls, which are what a threshold moves.
            if abs(score - body.decision.needed) <= _CLOSE and score != last_score and node not in title:
                canvas.frame((bar[0], top, right, bottom), WORKING, f"{score:.0%}", width=0)
        last_score, last_top = score, top


LAYER = Layer(
    "scores",
    "Scores",
    "Each paragraph's score under auto, as a bar beside it. A score near the threshold has its number too.",
    paint,
    lambda scene: scene.finding(ScoredBody) is not None,
    (Key("▌", WORKING, "score"),),
)
