"""The posts of a thread, or the comments on an article, each with its writer and its day."""

from blocklens.core.signals.posts.post import Post
from blocklens.gui.layers.canvas import Canvas
from blocklens.gui.layers.colours import BLUE, FIELDS
from blocklens.gui.layers.layer import Key, Layer
from blocklens.gui.models.scene import Scene


def paint(canvas: Canvas, scene: Scene) -> None:
    for post in scene.result.discussion.posts:
        canvas.frame(scene.geometry.of(post), BLUE, _label(post), width=2, dashed=True, margin=5)
        for fact, colour in ((post.author, FIELDS["author"]), (post.date, FIELDS["date"])):
            if fact:
                canvas.frame(scene.geometry.around(fact.nodes), colour, fill=0.3)


def _label(post: Post) -> str:
    return ", ".join([post.name, *(fact.value for fact in (post.author, post.date) if fact)])


def _applies(scene: Scene) -> bool:
    return scene.finished and bool(scene.result.discussion.posts)


LAYER = Layer(
    "posts",
    "Posts",
    "Each post of a thread, or each comment on an article, with its writer and its day.",
    paint,
    _applies,
    (Key("┅", BLUE, "post or comment"), Key("■", FIELDS["author"], "its writer"), Key("■", FIELDS["date"], "its day")),
)
