"""A result as a file: JSON Lines, Markdown, text or clean HTML."""

import html
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from blocklens.core.export.article import article_html
from blocklens.core.pipeline.analysis import Analysis


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    page: Callable[[Analysis], str]
    between: str = ""
    """This separates two pages in one file."""
    head: str = ""
    tail: str = ""

    def document(self, result: Analysis) -> str:
        return self.head.replace("Extracted pages", html.escape(result.title)) + self.page(result) + self.tail


def json_line(record: dict[str, Any]) -> str:
    # Python's `splitlines`, among others, ends a line at these three.
    breaks = {0x85: "\\u0085", 0x2028: "\\u2028", 0x2029: "\\u2029"}
    return json.dumps(record, ensure_ascii=False).translate(breaks) + "\n"


def _markdown(result: Analysis) -> str:
    # Its library takes a sixth of the program's start to import.
    from blocklens.core.export.markdown import to_markdown

    return to_markdown(article_html(result))


def _text(result: Analysis) -> str:
    return "\n\n".join(filter(None, (result.title, result.body))) + "\n"


_HTML_HEAD = '<!DOCTYPE html>\n<html>\n<head><meta charset="utf-8"><title>Extracted pages</title></head>\n<body>\n'
FORMATS = {
    one.name: one
    for one in (
        Format("jsonl", "JSON", ".json", lambda result: json_line(result.record())),
        Format("markdown", "Markdown", ".md", _markdown, "\n---\n\n"),
        Format("text", "Text", ".txt", _text, "\n\f\n"),
        Format("html", "Clean HTML", ".html", article_html, head=_HTML_HEAD, tail="</body>\n</html>\n"),
    )
}
