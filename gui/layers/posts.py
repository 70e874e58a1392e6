"""The posts of a thread, or the comments on an article, each with its author and date."""

from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import POSTS, colour_of
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    # The posts of a thread are its body, and have that frame already.
    is_body = scene.result.discussion.is_thread
    for post in scene.result.discussion.posts:
        canvas.frame(scene.geometry.of(post), POSTS, post.name, width=0 if is_body else 1, dashed=True, margin=2)
        for name, fact in (("author", post.author), ("date", post.date)):
            if fact:
                canvas.frame(scene.geometry.around(fact.nodes), colour_of(name), width=0, fill=0.3, margin=0)


def _applies(scene: Scene) -> bool:
    return scene.finished and bool(scene.result.discussion.posts)


LAYER = Layer(
    "posts",
    "Posts",
    "Each post of a thread, or each comment on an article, with its author and date.",
    paint,
    _applies,
    (Key("┅", POSTS, "post or comment"), *(Key("■", colour_of(name), name) for name in ("author", "date"))),
)
