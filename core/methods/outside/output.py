"""What an outside extractor gave for a page, or why it gave nothing."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blocklens.core.base.setting import Setting, Values
from blocklens.core.base.wording import without_surrogates
from blocklens.core.page.flow import Flow
from blocklens.core.page.page import Page
from blocklens.core.page.parsing import parse_html

FIELDS = ("body", "html", "title", "keywords", "author", "date")


class Failure(Exception):
    """`cause` follows the extractor's name in a sentence. `is_setup` means that every page would fail alike."""

    def __init__(self, cause: str, traceback: str = "", *, is_setup: bool = False) -> None:
        super().__init__(cause)
        self.traceback, self.is_setup = traceback, is_setup


@dataclass(frozen=True)
class Output:
    body: str = ""
    title: str = ""
    keywords: Sequence[str] = ()
    author: str = ""
    date: str = ""
    note: str = ""
    """This tells the user why the output is empty, where that is known and is no failure."""
    line: int | None = None
    """A stored result comes from this line of its file."""
    seconds: float = 0.0
    """The time spent in the extractor itself."""


class Extractor(ABC):
    name: str
    summary: str
    settings: Sequence[Setting[Any]] = ()

    @abstractmethod
    def extract(self, page: Page, values: Values, timeout: float) -> Output:
        """Raises Failure where there is no output."""

    @abstractmethod
    def forget(self) -> None:
        """Drops the code or the file that was loaded, and cuts short a page that is being worked on."""


def output_of(fields: Mapping[str, object], seconds: float = 0.0) -> Output:
    """The body is `body`, or else the text of `html`. ValueError says what is wrong with the fields."""
    if not {"body", "html"} & fields.keys():
        given = ", ".join(list(fields)[:8])
        raise ValueError(f"there is no `body`, only {given}" if given else "there is no `body`")
    body = _text(fields, "body")
    if "body" not in fields:
        flow = Flow(parse_html(_text(fields, "html")))
        body = flow.text(flow.texts)
    keywords = fields.get("keywords")
    words = re.split("[,，]", _text(fields, "keywords")) if isinstance(keywords, str) else _texts(fields, "keywords")
    return Output(
        body=body,
        title=_text(fields, "title").strip(),
        keywords=[word.strip() for word in words if word.strip()],
        author="; ".join(_texts(fields, "author")),
        date=_text(fields, "date"),
        seconds=seconds,
    )


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise ValueError(f"`{name}` must be text")
    return without_surrogates(value or "")


def _texts(fields: Mapping[str, object], name: str) -> list[str]:
    value = fields.get(name)
    values = value if isinstance(value, list) else [value]
    if not all(isinstance(one, str | None) for one in values):
        raise ValueError(f"`{name}` must be text or a list of texts")
    return [without_surrogates(str(one)) for one in values if one]
