"""What the page declares about itself: its language, its site's name, its description and its canonical address."""

import html
import re
from urllib.parse import urljoin

from blocklens.core.inputs.source import is_url
from blocklens.core.page.page import Page

_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})((?:-[a-z0-9]{2,8})*)")
_ARTICLE_TYPES = re.compile("article|blogposting|recipe")
_LISTING_TYPES = re.compile("collection|itemlist")


def declares_article(page: Page) -> bool:
    """Tell whether the page says that it is one piece of writing, and no list of several."""
    types = page.linked_data.types
    is_dated = page.snapshot.head.declared("article:published_time")
    return bool(_ARTICLE_TYPES.search(types) or is_dated) and not _LISTING_TYPES.search(types)


def read_metadata(page: Page) -> dict[str, str | None]:
    """The keys are the names of the record's fields."""
    head, linked = page.snapshot.head, page.linked_data
    languages = [head.language, *head.declared("og:locale", "language", "dc.language"), *linked.values("inLanguage")]
    site_names = [*head.declared("og:site_name"), *linked.site_names, *head.declared("application-name")]
    descriptions = [
        *head.declared("description", "og:description", "twitter:description"),
        *linked.values("description"),
    ]
    addresses = [head.canonical.strip(), *head.declared("og:url")]
    return {
        "language": next(filter(None, map(_language_tag, languages)), None),
        "site_name": next((_one_line(name) for name in site_names if not is_url(name)), None),
        "description": next(map(_one_line, descriptions), None),
        "canonical": next(filter(None, (_absolute(page, address) for address in addresses if address)), None),
    }


def _language_tag(written: str) -> str | None:
    """Return the tag in its usual spelling, so that `en_us` gives `en-US`."""
    match = _LANGUAGE_TAG.fullmatch(written.partition(",")[0].strip().lower().replace("_", "-"))
    if not match:
        return None
    parts = (
        part.upper() if len(part) == 2 else part.title() if len(part) == 4 else part for part in match[2].split("-")
    )
    return match[1] + "-".join(parts)


def _one_line(text: str) -> str:
    """Templates often escape a meta tag's content twice."""
    return " ".join(html.unescape(text).split())


def _absolute(page: Page, address: str) -> str | None:
    try:
        address = urljoin(urljoin(page.address, page.snapshot.head.base), address)
    except ValueError:
        return None
    return address if is_url(address) else None
