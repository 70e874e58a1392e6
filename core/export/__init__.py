"""A result as a file: JSON Lines, CSV, Markdown, text or clean HTML."""

import codecs
import html
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from turbohtml import Text

from blocklens.core.article.settings import FRONT_MATTER
from blocklens.core.export.front_matter import front_matter
from blocklens.core.export.table import csv_header, csv_row
from blocklens.core.pipeline.analysis import Analysis
from blocklens.core.pipeline.settings import Settings

_RECORD_START = b'{"source"'
_BATCH_TITLE = "Extracted pages"
_GENERATOR = '<meta name="generator" content="Blocklens">'


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    page: Callable[[Analysis], str]
    between: str = ""
    """This separates two pages in one file."""
    head: Callable[[Settings], str] = lambda _: ""
    tail: str = ""

    def document(self, result: Analysis) -> str:
        head = self.head(result.settings).replace(
            f"<title>{_BATCH_TITLE}", f"{_GENERATOR}<title>{html.escape(result.title)}"
        )
        return head + self.page(result) + self.tail


def json_line(record: dict[str, Any]) -> str:
    line = json.dumps(record, ensure_ascii=False)
    # Python's `splitlines`, among others, ends a line at these three.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def is_half_a_record(line: bytes) -> bool:
    """A batch that is killed may leave one as its last line. A power cut may leave zeros there."""
    start = line.removeprefix(codecs.BOM_UTF8).rstrip(b"\0").strip()[: len(_RECORD_START)]
    return not line.endswith((b"\n", b"\r")) and _RECORD_START.startswith(start)


def is_clean_html(text: str) -> bool:
    """Whether Blocklens wrote this HTML, for a batch or for one page."""
    return text.startswith((_HTML_HEAD, _HTML_HEAD.partition("<title>")[0] + _GENERATOR))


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


_HTML_HEAD = f'<!DOCTYPE html>\n<html>\n<head><meta charset="utf-8"><title>{_BATCH_TITLE}</title></head>\n<body>\n'
FORMATS = {
    one.name: one
    for one in (
        Format("jsonl", "JSON", lambda result: json_line(result.record())),
        Format("markdown", "Markdown", _markdown_file, "\n---\n\n"),
        Format("text", "Text", _text, "\n\f\n"),
        Format("html", "Clean HTML", _html, head=lambda _: _HTML_HEAD, tail="</body>\n</html>\n"),
        Format("csv", "CSV", lambda result: csv_row(result.record()), head=csv_header),
    )
}
