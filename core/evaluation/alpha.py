"""Krippendorff's alpha for nominal values."""

from collections import Counter
from collections.abc import Hashable, Iterable


def nominal_alpha(units: Iterable[Iterable[Hashable | None]]) -> float | None:
    """Each unit has the values that the annotators gave it, with None where one gave none.

    Alpha is 1 less the observed disagreement over that expected by chance. It is undefined, and None here, where only
    one value was ever given.
    """
    observed, totals = 0.0, Counter[Hashable]()
    for unit in units:
        counts = Counter(value for value in unit if value is not None)
        if counts.total() > 1:
            observed += _disagreement(counts)
            totals += counts
    return 1 - observed / _disagreement(totals) if len(totals) > 1 else None


def _disagreement(counts: Counter[Hashable]) -> float:
    """Count the ordered pairs of unlike values, each weighted so that a value counts once in all its pairs."""
    size = counts.total()
    return (size**2 - sum(count**2 for count in counts.values())) / (size - 1)
