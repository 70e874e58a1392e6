"""A result as a file: JSON Lines, Markdown, text or clean HTML."""

import html
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from turbohtml import Text

from blocklens.core.article.settings import FRONT_MATTER
from blocklens.core.export.front_matter import front_matter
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
    line = json.dumps(record, ensure_ascii=False)
    # Python's `splitlines`, among others, ends a line at these three.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def to_markdown(result: Analysis) -> str:
    """Return the title, body and keywords as Markdown, with no front matter."""
    return result.markdown


def _markdown_file(result: Analysis) -> str:
    return (front_matter(result.record()) if result.settings[FRONT_MATTER] else "") + result.markdown


def _html(result: Analysis) -> str:
    article = result.article()
    for block in article.select(
        "h1, h2, h3, h4, h5, h6, p, pre, ul, ol, li, dl, dt, dd, table, tr, blockquote, figure"
    ):
        block.insert_after(Text("\n"))
    return article.html + "\n"


def _text(result: Analysis) -> str:
    return "\n\n".join(filter(None, (result.title, result.body))) + "\n"


_HTML_HEAD = '<!DOCTYPE html>\n<html>\n<head><meta charset="utf-8"><title>Extracted pages</title></head>\n<body>\n'
FORMATS = {
    one.name: one
    for one in (
        Format("jsonl", "JSON", ".json", lambda result: json_line(result.record())),
        Format("markdown", "Markdown", ".md", _markdown_file, "\n---\n\n"),
        Format("text", "Text", ".txt", _text, "\n\f\n"),
        Format("html", "Clean HTML", ".html", _html, head=_HTML_HEAD, tail="</body>\n</html>\n"),
    )
}
