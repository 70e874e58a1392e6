"""Rewriting a table for Markdown: a full grid with no merged cells, and only lines of text in each cell."""

from turbohtml import Element, Node, Text

from blocklens.core.article.writing import add
from blocklens.core.page.grid import columns_of
from blocklens.core.page.snapshot import HEADINGS

_BLOCKS = HEADINGS | {"p", "ul", "ol", "li", "dl", "dt", "dd", "blockquote", "figure", "figcaption"}


def make_pipe_table(table: Element) -> None:
    """A merged cell's text is in its first place. A table with far too many columns becomes a paragraph a row."""
    for caption in table.select("caption"):
        table.insert_before(holder := Element("div"))
        holder.extend(caption.children)
        caption.extract()
    rows = [row.select("td, th") for row in table.select("tr")]
    spans = [[(int(cell.attr("colspan") or 1), int(cell.attr("rowspan") or 1)) for cell in row] for row in rows]
    columns = columns_of(spans)
    grid = Element("div" if columns is None else "table")
    width = 1 + max((row[-1] for row in columns or () if row), default=0)
    for number, row in enumerate(rows):
        if not any(cell.children for cell in row):
            continue
        if columns is None:
            line = add(grid, "p")
            places = [line] * len(row)
        else:
            line = add(grid, "tr")
            cells = [add(line, "td") for _ in range(width)]
            places = [cells[column] for column in columns[number]]
        for cell, place in zip(row, places, strict=True):
            for content in filter(None, _lines_of(cell)):
                if next(iter(place), None) is not None:
                    add(place, "br")
                place.extend(content)
    table.replace_with(grid)
    before = grid.previous_sibling
    if isinstance(before, Element) and before.matches("li > :is(ul, ol, blockquote)"):
        # In a list's item the library leaves no blank line here, and the table would read as more of that text.
        grid.insert_before(space := Element("p"))
        add(space, "span").set_text("&#32;")


def _lines_of(holder: Element) -> list[list[Node]]:
    lines: list[list[Node]] = [[]]
    number = int(holder.attr("start") or 1)
    for child in holder.children:
        if isinstance(child, Element) and child.tag == "pre":
            lines += [*map(_line_of_code, child.text.split("\n")), []]
        elif isinstance(child, Element) and child.tag in _BLOCKS:
            inner = list(filter(None, _lines_of(child)))
            if child.tag == "li" and inner:
                inner[0].insert(0, Text(f"{number}. " if holder.tag == "ol" else "• "))
                number += 1
            lines += [*inner, []]
        else:
            lines[-1].append(child)
    return lines


def _line_of_code(line: str) -> list[Node]:
    words = line.strip()
    if not words:
        return []
    code = Element("code")
    code.set_text(words)
    indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
    return [Text("\xa0" * indent), code] if indent else [code]
