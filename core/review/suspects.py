"""Which of a site's pages look wrong, judged from their results alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from blocklens.core.base.wording import quoted
from blocklens.core.review.summary import Summary

_LOW_CONFIDENCE = 0.75
_FEWEST_FOR_A_NORM = 4
_ODD_LENGTH = 6
_USUAL_SHARE = 0.75
# A shorter line, such as "Introduction", is on many pages by chance. Lengths are in bytes.
_SHORTEST_REPEAT = 20


@dataclass(frozen=True)
class Suspicion:
    reason: str
    weight: float
    """This runs from 0 to 1, and is a rough guess at how much of the result is wrong."""
    line: str = ""
    """This line of the body gave the cause, where one did."""


def suspect(pages: Sequence[Summary], *, is_one_site: bool = True) -> list[list[Suspicion]]:
    """Return each page's suspicions, with the heaviest first. Only pages of one site are held against each other."""
    norm = _Norm(pages if is_one_site else ())
    found = [[one for one in (_alone(page), norm.unlike(page), norm.repeated(page)) if one] for page in pages]
    return [sorted(some, key=lambda one: -one.weight) for some in found]


def _alone(page: Summary) -> Suspicion | None:
    if page.error:
        return Suspicion(f"Failed: {page.error}", 1)
    if not page.body:
        return Suspicion("Empty: no body was found", 1)
    if page.confidence is not None and page.confidence < _LOW_CONFIDENCE:
        return Suspicion(f"Low confidence: {page.confidence:.0%}", 1 - page.confidence)
    return None


class _Norm:
    """This is what a site's pages are like. A page that was crawled twice counts once."""

    def __init__(self, pages: Sequence[Summary]) -> None:
        self._copies = Counter(body for body, _ in {(page.body, page.title) for page in pages if page.body})
        distinct = list({page.body: page for page in pages if page.body}.values())
        self._count = len(distinct)
        self._length = median(len(page.body) for page in distinct) if distinct else 0
        self._containers = Counter(page.container for page in distinct)
        lines = Counter(line for page in distinct for line in set(page.body.splitlines()))
        least = max(min(3, self._count), 0.3 * self._count, 2)
        self._repeats = {
            line: count
            for line, count in lines.items()
            if count >= least and len(line.encode(errors="replace")) >= _SHORTEST_REPEAT
        }

    def unlike(self, page: Summary) -> Suspicion | None:
        if not page.body or self._count < _FEWEST_FOR_A_NORM:
            return None
        length, (usual, count) = len(page.body), self._containers.most_common(1)[0]
        if not self._length / _ODD_LENGTH < length < self._length * _ODD_LENGTH:
            reason = f"Unlike its site: {length:,} characters, where {self._length:,.0f} is usual"
            return Suspicion(reason, 0.4 if length < self._length else 0.2)
        if page.container != usual and count >= _USUAL_SHARE * self._count:
            return Suspicion(f"Unlike its site: the body is in {page.container}, and usually in {usual}", 0.2)
        return None

    def repeated(self, page: Summary) -> Suspicion | None:
        if (copies := self._copies[page.body]) > 1:
            return Suspicion(f"Repeated: {copies:,} pages with other titles have this very body", 0.9)
        lines = [line for line in page.body.splitlines() if line in self._repeats] if self._repeats else []
        if not lines:
            return None
        longest, share = max(lines, key=len), sum(map(len, lines)) / len(page.body)
        return Suspicion(
            f"Repeated on {self._repeats[longest]:,} pages: {quoted(longest, 80)}", min(0.1 + share, 1), longest
        )
