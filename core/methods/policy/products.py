"""The marks of what stands around a product. On other pages, a review or a recommendation may be the content."""

import re
from collections.abc import Iterator

from blocklens.core.kinds.guess import guess_kind
from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page import class_names


def customer_reviews(on: Landmarks) -> Iterator[Marked]:
    for element in _named_on_product_page(on, class_names.REVIEWS):
        yield Marked(inside(on.page, element), "it is among the customers' reviews of the product.")


def other_products(on: Landmarks) -> Iterator[Marked]:
    for element in _named_on_product_page(on, class_names.OTHER_PRODUCTS):
        yield Marked(inside(on.page, element), "it recommends other products.")


def _named_on_product_page(on: Landmarks, words: re.Pattern[str]) -> Iterator[int]:
    """Yield the outermost such elements below the title. What holds the title is the product's own frame."""
    page = on.page
    if page.once(guess_kind).kind != "product" or not len(on.title):
        return
    end = int(on.title[-1]) + 1
    for node, names in enumerate(page.names):
        if node >= end and names and words.search(class_names.MODIFIER.sub("", names)):
            end = page.snapshot.ends[node]
            yield node
