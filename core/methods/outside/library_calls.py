"""How each library is called. Only the extractor's process loads this file, and the options are the settings."""

from typing import Any


def trafilatura(html: str, url: str | None, **options: Any) -> dict[str, object]:
    from trafilatura import extract, extract_metadata

    found = extract_metadata(html, default_url=url)
    return {
        "body": extract(html, url=url, **options),
        "title": found.title,
        "keywords": ",".join(found.tags or ()),
        "author": found.author,
        "date": found.date,
    }


def readability(html: str, url: str | None, **options: Any) -> dict[str, object]:
    from readability import Document
    from resiliparse.extract.html2text import extract_plain_text

    # The library raises an error for a page with nothing in it.
    if not html.strip():
        return {"body": ""}
    document = Document(html, url=url, **options)
    # The library gives HTML. Were it Blocklens that made text of it, its score would move with our own code.
    body = extract_plain_text(document.summary(), alt_texts=False, list_bullets=False)
    return {"title": document.short_title(), "body": body}


def resiliparse(html: str, url: str | None, **options: Any) -> dict[str, object]:
    from resiliparse.extract.html2text import extract_plain_text

    return {"body": extract_plain_text(html, **options)}
