"""A corpus: a folder with `pages/` and `truth.jsonl`."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from blocklens.core.errors import CorpusError
from blocklens.core.source import decode, pages_in

_ENDINGS = re.compile(r"\.[sx]?html?(\.gz)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Truth:
    corpus: str
    id: str
    path: Path
    site: str
    """Pages of one site are held out together."""
    title: str | None
    body: str | None
    keywords: list[str] | None
    by_words: bool
    """Whether its body is scored by words, not by runs of four."""


def read_corpus(folder: Path) -> list[Truth]:
    labels = folder / "truth.jsonl"
    try:
        lines = decode(labels.read_bytes()).split("\n")
        pages = {_ENDINGS.sub("", path.name): path for path in pages_in(folder / "pages")}
    except OSError as error:
        raise CorpusError(f"{folder} is no corpus: {error.filename}: {error.strerror}.") from None
    truths: dict[str, Truth] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            truth = _truth(json.loads(line), str(folder), pages)
            if truths.setdefault(truth.id, truth) is not truth:
                raise ValueError(f"the id {truth.id!r} is there twice")
        except json.JSONDecodeError as error:
            raise CorpusError(f"{labels}, line {number}: this is not one JSON object ({error.msg}).") from None
        except ValueError as error:
            raise CorpusError(f"{labels}, line {number}: {error}.") from None
    return list(truths.values())


def _truth(record: Any, corpus: str, pages: dict[str, Path]) -> Truth:
    if not isinstance(record, dict) or "id" not in record:
        raise ValueError("an object with an id is needed")
    name = str(record["id"])
    if name not in pages:
        raise ValueError(f"pages/ has no page for the id {name!r}")
    for field in ("title", "body", "site", "url"):
        if not isinstance(record.get(field), str | None):
            raise ValueError(f"{field} must be text")
    keywords = record.get("keywords")
    if keywords is not None and not (isinstance(keywords, list) and all(isinstance(one, str) for one in keywords)):
        raise ValueError("keywords must be a list of texts")
    site = record.get("site") or urlsplit(record.get("url") or "").hostname or name
    title, body = record.get("title"), record.get("body")
    return Truth(corpus, name, pages[name], site.lower(), title, body, keywords, record.get("measure") == "words")
