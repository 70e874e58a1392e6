"""Which of a site's pages look wrong, judged from their results alone. The list and the report both ask here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from blocklens.core.base.wording import quoted
from blocklens.core.review.summary import Summary, opening_of
from blocklens.core.rules.counts import RuleCounts, missed_rules
from blocklens.core.rules.rule import EVERY_SITE, Rule

_LOW_CONFIDENCE = 0.75
_FEWEST_LEFT_OUT = 200
_FEWEST_FOR_A_NORM = 4
_ODD_LENGTH = 6
_USUAL_SHARE = 0.75
# A shorter line, such as "Introduction", is on many pages by chance. Lengths are in bytes.
_SHORTEST_REPEAT = 20
_MOST_LINES_COUNTED, _MOST_OPENINGS_COUNTED = 200_000, 2_000


@dataclass(frozen=True)
class Suspicion:
    reason: str
    weight: float
    """This runs from 0 to 1, and is a rough guess at how much of the result is wrong."""
    line: str = ""
    """This line of the body gave the cause, where one did."""


_MISSING_CONTENT = {
    "error-page": Suspicion("Error page: it looks like an error message in place of the content", 1),
    "wall": Suspicion("Wall: it looks like a bot check, a consent form or a login in place of the content", 1),
    "paywalled": Suspicion("Paywalled: only the start of the article is shown", 0.8),
    "in-script-data": Suspicion("Not shown: the content is only in the data of the page's scripts", 1),
}


def suspect(pages: Sequence[Summary], rules: RuleCounts, *, is_one_site: bool = True) -> list[list[Suspicion]]:
    """Return each page's suspicions. Only pages of one site are held against each other."""
    norm = SiteNorm(pages if is_one_site else ())
    return [suspicions_of(page, norm, rules) for page in pages]


def suspicions_of(page: Summary, norm: "SiteNorm", rules: RuleCounts) -> list[Suspicion]:
    """The heaviest comes first. `rules` is counted over all sites, since a rule covers subdomains too."""
    found = [*_unmatched_rules(page, norm, rules), _garbled(page), _alone(page), norm.unlike(page), norm.repeated(page)]
    return sorted(filter(None, found), key=lambda one: -one.weight)


def weight_of(suspicions: Iterable[Suspicion]) -> float:
    return min(sum(one.weight for one in suspicions), 1)


def _unmatched_rules(page: Summary, norm: "SiteNorm", rules: RuleCounts) -> Iterator[Suspicion]:
    for rule in missed_rules(page.rules):
        name = f"{rule.kind} {quoted(rule.selector, 80)}"
        if (count := rules[rule]).has_stopped:
            reason = f"Rule stopped matching: {name} matches {count.in_brief}"
            yield Suspicion(reason, 1 if rule.gives_field else 0.3)
        elif rule.site == EVERY_SITE and not norm.has_matched(rule):
            # A price is sought on every site, and a newspaper is not wrong to have none.
            continue
        elif rule.gives_field:
            yield Suspicion(f"Rule unmatched: {name} finds nothing on this page", 0.3 if rule.kind == "only" else 0.1)
        elif line := norm.line_like_dropped(page, rule):
            reason = f"Rule unmatched: {name} misses {quoted(line, 80)}, and drops such a line on other pages"
            yield Suspicion(reason, min(0.3 + len(line) / len(page.body), 1), line)
        elif usual := norm.container_where_matched(page, rule):
            layouts = f"the body is in {page.container}, and in {usual} where it matches"
            yield Suspicion(f"Rule unmatched: {name} finds nothing on this page; {layouts}", 0.2)
        elif page.is_from_record:
            yield Suspicion(f"Rule unmatched when extracted: {name} found nothing on this page", 0.1)


def _garbled(page: Summary) -> Suspicion | None:
    return Suspicion("Garbled: some text could not be decoded", 0.3) if page.is_garbled else None


def _alone(page: Summary) -> Suspicion | None:
    if page.error:
        return Suspicion(f"Failed: {page.error}", 1)
    if page.missing_content:
        return _MISSING_CONTENT[page.missing_content]
    if not page.body:
        return Suspicion("Empty: no body was found", 1)
    if page.sure_left_out > max(len(page.body), _FEWEST_LEFT_OUT):
        left_out = f"{page.sure_left_out:,} characters that the model is sure of"
        return Suspicion(f"Rule leaves out much: the body has {len(page.body):,} characters, and lacks {left_out}", 0.4)
    if page.confidence is not None and page.confidence < _LOW_CONFIDENCE:
        is_ruled = any(is_matched and not rule.gives_field for rule, is_matched in page.rules.items())
        reason = f"Low confidence: {page.confidence:.0%}" + (" in the body before its rules" if is_ruled else "")
        return Suspicion(reason, 1 - page.confidence)
    return None


class SiteNorm:
    """This is what a site's pages are like. A page that was crawled twice counts once.

    The pages are read in one pass and not kept, so that a site may have a million of them.
    """

    def __init__(self, pages: Iterable[Summary]) -> None:
        self._titles_by_body, self._containers = Counter[int](), Counter[str]()
        self._matched_in = defaultdict[Rule, Counter[str]](Counter)
        """For each rule, this counts the pages where it matches by their containers."""
        self._dropped = defaultdict[str, Counter[str]](Counter)
        seen, lengths, lines = set[int](), list[int](), Counter[str]()
        for page in pages:
            if not page.body or hash((page.body, page.title)) in seen:
                continue
            seen.add(hash((page.body, page.title)))
            self._titles_by_body[hash(page.body)] += 1
            if self._titles_by_body[hash(page.body)] == 1:
                lengths.append(len(page.body))
                self._containers[page.container] += 1
                lines.update(set(page.body.splitlines()))
                self._note_rules(page)
            if len(lines) > _MOST_LINES_COUNTED:
                lines = Counter(dict(lines.most_common(_MOST_LINES_COUNTED // 4)))
        self._count, self._length = len(lengths), median(lengths or [0])
        self._usual_container = max(self._containers, key=self._containers.__getitem__, default="")
        least = max(min(3, self._count), 0.3 * self._count, 2)
        self._repeats = {
            line: count
            for line, count in lines.items()
            if count >= least and len(line.encode(errors="replace")) >= _SHORTEST_REPEAT
        }

    def _note_rules(self, page: Summary) -> None:
        for rule, is_matched in page.rules.items():
            if is_matched:
                self._matched_in[rule][page.container] += 1
        for selector, openings in page.dropped.items():
            counts = self._dropped[selector]
            counts.update(one for one in openings if one in counts or len(counts) < _MOST_OPENINGS_COUNTED)

    def has_matched(self, rule: Rule) -> bool:
        return bool(self._matched_in[rule])

    def line_like_dropped(self, page: Summary, rule: Rule) -> str:
        """Find a line that opens as one does that the rule drops on at least half of the pages where it matches."""
        counts, least = self._dropped[rule.selector], max(self._matched_in[rule].total() / 2, 1)
        lines = page.body.splitlines() if counts and rule.kind == "drop" else ()
        return max((line for line in lines if counts[opening_of(line)] >= least), key=len, default="")

    def container_where_matched(self, page: Summary, rule: Rule) -> str:
        """This is empty unless the rule matches on all the pages of another layout, and on none of this page's."""
        matched = self._matched_in[rule]
        if not page.container or page.container in matched:
            return ""
        return next((name for name, count in matched.most_common(1) if count == self._containers[name] > 1), "")

    def _is_from_before_redesign(self, page: Summary) -> bool:
        """A rule matches here, and on none of the pages with the usual layout. So it is those that have changed."""
        matched = (rule for rule, is_matched in page.rules.items() if is_matched)
        return any(self._usual_container not in self._matched_in[rule] for rule in matched)

    def unlike(self, page: Summary) -> Suspicion | None:
        if not page.body or self._count < _FEWEST_FOR_A_NORM or self._is_from_before_redesign(page):
            return None
        length, usual = len(page.body), self._usual_container
        if not self._length / _ODD_LENGTH < length < self._length * _ODD_LENGTH:
            reason = f"Unlike its site: {length:,} characters, where {self._length:,.0f} is usual"
            return Suspicion(reason, 0.4 if length < self._length else 0.2)
        if page.container != usual and self._containers[usual] >= _USUAL_SHARE * self._count:
            return Suspicion(f"Unlike its site: the body is in {page.container}, and usually in {usual}", 0.2)
        return None

    def repeated(self, page: Summary) -> Suspicion | None:
        if (copies := self._titles_by_body[hash(page.body)]) > 1:
            return Suspicion(f"Repeated: {copies:,} pages with other titles have the same body", 0.9)
        lines = [line for line in page.body.splitlines() if line in self._repeats] if self._repeats else []
        if not lines:
            return None
        longest, share = max(lines, key=len), sum(map(len, lines)) / len(page.body)
        return Suspicion(
            f"Repeated on {self._repeats[longest]:,} pages: {quoted(longest, 80)}", min(0.1 + share, 1), longest
        )
