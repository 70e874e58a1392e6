"""The mark of customers' reviews. It is for a product's page alone, since an article may be a review itself."""

from collections.abc import Iterator

from blocklens.core.kinds.guess import guess_kind
from blocklens.core.methods.policy.mark import Landmarks, Marked, inside
from blocklens.core.page import class_names


def customer_reviews(on: Landmarks) -> Iterator[Marked]:
    """They stand below the title. An element that holds the title is the product's own frame, whatever its name."""
    page = on.page
    if page.once(guess_kind).kind != "product" or not len(on.title):
        return
    end = int(on.title[-1]) + 1
    for node in page.named(class_names.REVIEWS):
        if node >= end and class_names.REVIEWS.search(class_names.MODIFIER.sub("", page.names[node])):
            end = page.snapshot.ends[node]
            yield Marked(inside(page, node), "it is among the customers' reviews of the product.")
