"""A recipe's ingredients and steps. They are short, often links, and often in a card beside the article."""

import re
from collections.abc import Iterator
from itertools import islice

from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.headline import fold

_AMOUNT = re.compile(r"\W*[\d¼-¾⅓-⅞]")
_FEWEST_INGREDIENTS = 2
# A row of a table, or a tile, has an ingredient's amount and name in paragraphs of their own.
_MOST_LEVELS, _MOST_NODES = 3, 30
# The steps start within so many paragraphs of the last ingredient.
_MOST_BETWEEN = 6


def find_recipe(page: Page) -> list[int]:
    """Return the texts of the ingredients and the steps."""
    declares_recipe = "recipe" in page.linked_data.types
    if not declares_recipe and b"ngredient" not in page.snapshot.markup + page.snapshot.dom_rows:
        return []
    ingredients = _with_property(page, ("recipeingredient", "ingredients")) or _as_declared(page, "recipeIngredient")
    steps = _with_property(page, ("recipeinstructions",)) or _as_declared(page, "recipeInstructions")
    steps = steps or [line for line in _named(page, class_names.RECIPE_STEPS) if page.prose[line].any()]
    if not ingredients and (declares_recipe or steps):
        ingredients = _named(page, class_names.INGREDIENTS)
        # A cream's or a sweet's ingredients have no amounts.
        if 3 * sum(bool(_AMOUNT.match(page.flow.pieces[line[0]])) for line in ingredients) < len(ingredients):
            return []
    if len(ingredients) < _FEWEST_INGREDIENTS:
        return []
    return sorted({text for line in ingredients + (steps or _list_after(page, ingredients[-1][-1])) for text in line})


def _with_property(page: Page, properties: tuple[str, ...]) -> list[list[int]]:
    snapshot = page.snapshot
    marked = [
        one for one in snapshot.with_attribute("itemprop") if snapshot.attribute(one, "itemprop").lower() in properties
    ]
    return [line for node in marked for line in _lines(page, node)]


def _as_declared(page: Page, key: str) -> list[list[int]]:
    """Find where the page first shows each of the texts that its JSON-LD has under a key."""
    flow, ends, declared = page.flow, page.snapshot.ends, page.linked_data.values(key)
    wanted, found = set(map(fold, declared)) - {""}, list[list[int]]()
    for paragraph in page.paragraphs:
        if not wanted:
            break
        around = [paragraph.container, *islice(page.snapshot.ancestors(paragraph.container), _MOST_LEVELS - 1)]
        rows = [range(node, ends[node]) for node in around if ends[node] - node < _MOST_NODES]
        for nodes in (paragraph.nodes, *rows):
            if (text := fold(flow.line(nodes))) in wanted:
                wanted.remove(text)
                found += flow.by_paragraph(nodes)
    return found if 2 * len(wanted) < len(declared) else []


def _named(page: Page, names: class_names.Sought) -> list[list[int]]:
    """Return the lines of the lists, or else of the elements, that have such a name."""
    snapshot, found, free_from = page.snapshot, list[list[int]](), 0
    for node in page.named(names):
        if node >= free_from and snapshot.tags[node] not in ("body", "main", "article"):
            free_from = snapshot.ends[node]
            items = [one for one in range(node, free_from) if snapshot.tags[one] == "li"]
            found += [line for item in items or [node] for line in _lines(page, item)]
    return found


def _list_after(page: Page, text: int) -> list[list[int]]:
    flow = page.flow
    for paragraph in page.paragraphs[flow.paragraphs[text] :][:_MOST_BETWEEN]:
        if (steps := page.snapshot.nearest("ol", paragraph.nodes[0])) > text:
            return list(_lines(page, steps))
    return []


def _lines(page: Page, element: int) -> Iterator[list[int]]:
    """Headings are left to the model, and buttons are no part of a recipe."""
    snapshot, flow = page.snapshot, page.flow
    texts = [node for node in range(element, snapshot.ends[element]) if flow.pieces[node]]
    for line in flow.by_paragraph(text for text in texts if snapshot.nearest("button", text) < element):
        if snapshot.tags[flow.containers[line[0]]] not in HEADINGS:
            yield line
