"""Where the page's links lead."""

from blocklens.core.page.page import Page


def link_addresses(page: Page) -> dict[int, str]:
    """Return where each link leads, as it is written."""
    attributes = page.snapshot.attributes
    return {
        link: address
        for link in page.snapshot.with_tag("a")
        if (one := attributes[link]) and (address := one.get("href"))
    }
