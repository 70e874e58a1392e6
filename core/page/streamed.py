"""React streams each late part of a page as a hidden element, for a script to put where its template stands."""

from turbohtml import Comment, Document, Element


def place_streamed_parts(document: Document) -> bool:
    """Do what that script would, as resources/js/reveal.js does. Return whether anything was put in place."""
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
        if boundary:
            _remove_stand_in(boundary)
        placed = placed or len(part) > 0
        template.insert_before(*part.children)
        template.extract()
    return placed


def _remove_stand_in(boundary: Element) -> None:
    """It runs to the comment that closes the boundary, and may hold boundaries of its own."""
    depth = 0
    while (node := boundary.next_sibling) is not None:
        mark = node.data if isinstance(node, Comment) else ""
        depth += mark.startswith("$") - (mark == "/$")
        if depth < 0:
            return
        node.extract()
