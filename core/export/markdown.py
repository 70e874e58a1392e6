"""Markdown from the clean HTML."""

import re
from typing import Any

from markdownify import MarkdownConverter


class _Converter(MarkdownConverter):
    """Closes the two places where the library would let a page's text out as markup."""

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


def to_markdown(html: str) -> str:
    converter = _Converter(heading_style="atx", bullets="-", escape_misc=True, autolinks=False, table_infer_header=True)
    return converter.convert(html).strip() + "\n"
