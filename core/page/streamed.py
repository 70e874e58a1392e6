"""React streams each late part of a page as a hidden element, for a script to put where its template stands."""

from turbohtml import Comment, Document, Element, Node


def place_streamed_parts(document: Document) -> bool:
    """Do what that script would. Return whether anything was put in place."""
    templates = {one.attr("id"): one for one in document.iter_elements("template")}
    if not templates:
        return False
    placed = False
    for part in document.select("[hidden][id^='S:'], [hidden] [id^='S:']"):
        number = (part.attr("id") or "")[1:]
        boundary = templates.pop(f"B{number}", None)
        template = boundary or templates.pop(f"P{number}", None)
        if template is None or template.parent is None or part in (template, *template.ancestors):
            continue
        for node in _stand_in(boundary) if boundary else ():
            node.extract()
        placed = placed or len(part) > 0
        template.insert_before(*part.children)
        template.extract()
    return placed


def _stand_in(boundary: Element) -> list[Node]:
    """It runs to the comment that closes the boundary. Where a crawler has stripped comments, all of the page stays."""
    nodes: list[Node] = []
    depth = 0
    for node in boundary.next_siblings:
        mark = node.data if isinstance(node, Comment) else ""
        depth += mark.startswith("$") - (mark == "/$")
        if depth < 0:
            return nodes
        nodes.append(node)
    return []
