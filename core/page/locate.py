"""Where an element is, as an XPath and a CSS selector that find it in the page's own document."""

import re

from blocklens.core.page.snapshot import TEXT, Snapshot

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")
_LONGEST_NAME = 24


def start_tag(snapshot: Snapshot, element: int) -> str:
    """Return such as `<div class="post">`, with the element's id, or else its first class."""
    for name in ("id", "class"):
        if words := snapshot.attribute(element, name).split():
            return f'<{snapshot.tags[element]} {name}="{words[0][:_LONGEST_NAME]}">'
    return f"<{snapshot.tags[element]}>"


def xpath(snapshot: Snapshot, element: int) -> str:
    return "".join(_step(snapshot, node) for node in _path(snapshot, element))


def xpaths(snapshot: Snapshot) -> list[str]:
    """Return the XPath of every node, texts too. One in a frame goes on from the frame's own."""
    paths: list[str] = []
    for node, parent in enumerate(snapshot.parents):
        paths.append((paths[parent] if parent >= 0 else "") + _step(snapshot, node))
    return paths


def _step(snapshot: Snapshot, node: int) -> str:
    tag = snapshot.tag_in_html(node)
    if tag in ("html", "body"):
        return f"/{tag}"
    if tag == TEXT:
        name = "text()"
    elif _PLAIN_NAME.fullmatch(tag) and tag != "svg":
        name = tag
    else:
        name = f"*[name()={tag!r}]"
    return f"/{name}[{snapshot.places[node]}]"


def css_selector(snapshot: Snapshot, element: int) -> str:
    """The selector starts at the nearest ancestor with an id of its own."""
    ids = [snapshot.attribute(node, "id") for node in range(len(snapshot))]
    steps: list[str] = []
    for node in _path(snapshot, element):
        tag = re.sub(r"([^\w-])", r"\\\1", snapshot.tags[node])
        if _PLAIN_NAME.fullmatch(ids[node]) and ids.count(ids[node]) == 1:
            steps = [f"{tag}#{ids[node]}"]
        elif tag in ("html", "body"):
            steps = [tag]
        else:
            classes = filter(_PLAIN_NAME.fullmatch, snapshot.attribute(node, "class").split()[:1])
            steps.append(".".join([tag, *classes]) + f":nth-of-type({snapshot.places[node]})")
    return " > ".join(steps)


def _path(snapshot: Snapshot, element: int) -> list[int]:
    """The path starts at the root of the element's own document, which is a frame's where it is in one."""
    path = [element, *snapshot.ancestors(element)]
    root = next((i for i, node in enumerate(path) if snapshot.tags[node] == "html"), len(path) - 1)
    return path[root::-1]
