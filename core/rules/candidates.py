"""The selectors that could stand for an element, each with its risk of failing on another page.

The risk comes from the names that a selector relies on, and from the changes to the page that it does not survive.
"""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element, Text

from blocklens.core.rules.names import NAMED, Candidate, own_selectors, tag_of
from blocklens.core.rules.survival import risks_of_change

_ANCHORS, _NAMES_EACH, _LONGEST_PATH, _CHILDREN = 3, 2, 4, 6
_FARTHEST, _NARROWED = 15, 8
_BY_WORDS, _BY_POSITION = 4.0, 3.0
_OPENING_WORDS = re.compile(r"""[^"\xa0]{4}[^\d"\xa0]{0,20}(?![a-zA-Z])""")
_LONGEST_LINE = 400


def candidates_for(element: Element, *, narrow: bool = False) -> list[Candidate]:
    """Each one matches the element, and perhaps others. The steadiest come first.

    `narrow` adds many more, which tell the element from its like by the name of a distant ancestor.
    """
    own = own_selectors(element)
    # With nothing to say where it is, a bare `p` or `a` will match something else on another page.
    found = [one for one in own if one.risk < NAMED or one.selector != tag_of(element)]
    found += [*_by_words(element), *_by_position(element)]
    # The tag is always among them, since a variant of the element may lack its classes.
    ends = list(dict.fromkeys([*own[:_NAMES_EACH], *(one for one in own if one.selector == tag_of(element))]))
    if own[0].risk >= NAMED:
        by_child = list(_by_child(element, own[0]))
        found += by_child
        ends += by_child[:1]
    by_anchor = []
    for anchor, between in _anchors(element):
        for risk, selector in ends:
            risk += anchor.risk / 3
            by_anchor.append(Candidate(risk, f"{anchor.selector} {selector}"))
            if len(between) < _LONGEST_PATH:
                by_anchor.append(Candidate(risk, " > ".join([anchor.selector, *between, selector])))
    found += by_anchor
    if narrow:
        found += _narrowed(element, [own[0], *by_anchor[:_NARROWED], *islice(_by_position(element), 1)])
    of_names: dict[str, float] = {}
    for risk, selector in sorted(found, key=lambda one: one.risk):
        of_names.setdefault(selector, risk)
    of_change = risks_of_change(element, of_names)
    ranked = (Candidate(risk + of_change[selector], selector) for selector, risk in of_names.items())
    return sorted(ranked, key=lambda one: one.risk)


def candidates_for_text(text: Text) -> list[Candidate]:
    """A text with no element of its own is known only by its first words, and some texts have none that serve."""
    test, tag = _test_of_opening(text.data), getattr(text.parent, "tag", "")
    return [Candidate(_BY_WORDS, f"//{tag}/text()[{test}]")] if test and tag.isalnum() else []


def is_by_words(selector: str) -> bool:
    return selector.startswith("//")


def elements_above(element: Element) -> list[Element]:
    return [one for one in element.ancestors if isinstance(one, Element)]


def _anchors(element: Element) -> Iterator[tuple[Candidate, list[str]]]:
    """Gives names of the nearest ancestors that have one, each with the tags between it and the element."""
    between: list[str] = []
    anchors = 0
    for ancestor in elements_above(element):
        # A body's classes describe one page.
        names = [Candidate(1.3, "body")] if ancestor.tag == "body" else own_selectors(ancestor)[:_NAMES_EACH]
        yield from ((name, between) for name in names if name.risk < NAMED or (not between and name is names[0]))
        anchors += names[0].risk < NAMED
        if anchors == _ANCHORS or ancestor.tag == "body":
            return
        between = [tag_of(ancestor), *between]


def _narrowed(element: Element, nearby: list[Candidate]) -> Iterator[Candidate]:
    for ancestor in elements_above(element)[:-2][:_FARTHEST]:
        for name in (one for one in own_selectors(ancestor) if one.risk < NAMED):
            joined = (Candidate(risk + name.risk / 3, f"{name.selector} {selector}") for risk, selector in nearby)
            yield from (one for one in joined if element.matches(one.selector))


def _by_child(element: Element, own: Candidate) -> Iterator[Candidate]:
    children = [child for child in element.children if isinstance(child, Element)][:_CHILDREN]
    names = sorted({own_selectors(child)[0] for child in children})[:_NAMES_EACH]
    yield from (Candidate(1.5 + risk, f"{own.selector}:has(> {selector})") for risk, selector in names if risk < NAMED)


def _by_words(element: Element) -> Iterator[Candidate]:
    """A line such as "Read more: …" often has nothing but its first words to tell it from the article."""
    first = next((one.data for one in element.descendants if isinstance(one, Text) and one.data.strip()), "")
    is_line = element.tag == "p" or (element.tag.isalnum() and len(element.text) <= _LONGEST_LINE)
    if is_line and (test := _test_of_opening(first)):
        # An ancestor with the same tag may start with the same words, and hold the whole article.
        innermost = "" if element.tag == "p" else f"[not(.//{element.tag})]"
        yield Candidate(_BY_WORDS, f"//{element.tag}[{test}]{innermost}")


def _test_of_opening(text: str) -> str:
    words = _OPENING_WORDS.match(re.sub(r"[ \t\r\n]+", " ", text).lstrip(" "))
    opening = re.split("(?<=[:：])", words[0])[0].strip() if words else ""
    return f'starts-with(normalize-space(), "{opening}")' if opening else ""


def _by_position(element: Element) -> Iterator[Candidate]:
    """A path starts at an ancestor with a name, and counts only where siblings share a tag."""
    steps: list[str] = []
    for one in [element, *elements_above(element)]:
        name = Candidate(0, one.tag) if one.tag in ("body", "html") else own_selectors(one)[0]
        if steps and name.risk < NAMED:
            yield Candidate(_BY_POSITION + name.risk / 3, " > ".join([name.selector, *reversed(steps)]))
        before, after = (
            sum(isinstance(other, Element) and other.tag == one.tag for other in siblings)
            for siblings in (one.previous_siblings, one.next_siblings)
        )
        steps.append(tag_of(one) + (f":nth-of-type({before + 1})" if before or after else ""))
