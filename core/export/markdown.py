"""Markdown from the clean HTML."""

import re
from typing import Any

from markdownify import MarkdownConverter


class _Converter(MarkdownConverter):
    """This keeps a table's columns, and closes two places where the library lets a page's text out as markup."""

    def convert_soup(self, soup: Any) -> str:
        for table in soup.find_all("table"):
            _fill_row_spans(soup, table)
        return str(super().convert_soup(soup))

    def convert_pre(self, element: Any, text: str, parent_tags: set[str]) -> str:
        if "td" in parent_tags or "th" in parent_tags:
            return self._as_text(text)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"\n\n{fence}\n{text.strip(chr(10))}\n{fence}\n\n"

    def convert_img(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return f"![{self._as_text(element['alt'])}]({element['src']})"

    @staticmethod
    def _as_text(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>&|])", r"\\\1", text)


def _fill_row_spans(soup: Any, table: Any) -> None:
    """Markdown has no `rowspan`, so each place that one covers gets an empty cell."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(table.find_all("tr")):
        column = 0
        for cell in row.find_all(["td", "th"]):
            while covered_until.get(column, 0) > number:
                cell.insert_before(soup.new_tag("td"))
                column += 1
            for _ in range(int(cell.get("colspan", 1)) or 1):
                covered_until[column] = number + int(cell.get("rowspan", 1))
                column += 1


def to_markdown(html: str) -> str:
    converter = _Converter(
        heading_style="atx",
        bullets="-",
        escape_misc=True,
        autolinks=False,
        table_infer_header=True,
        sub_symbol="<sub>",
        sup_symbol="<sup>",
    )
    return converter.convert(html).strip() + "\n"
