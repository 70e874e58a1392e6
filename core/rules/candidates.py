"""The selectors that could stand for an element, each with its risk of failing on another page."""

import re
from collections.abc import Iterator

from turbohtml import Element, Text

from blocklens.core.rules.names import NAMED, Candidate, own_selectors, tag_of

_ANCHORS, _NAMES_EACH, _LONGEST_PATH, _CHILDREN = 3, 2, 4, 6
_BY_WORDS, _BY_POSITION = 4.0, 6.2
_OPENING_WORDS = re.compile(r"""[^\W\d][^\d"\xa0]{3,23}(?![a-zA-Z])""")
_LONGEST_LINE = 400


def candidates_for(element: Element) -> list[Candidate]:
    """Each one matches the element, and perhaps others. The steadiest come first."""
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
    for anchor, between in _anchors(element):
        for risk, selector in ends:
            risk += anchor.risk / 3
            found.append(Candidate(risk + 0.1 * len(between), f"{anchor.selector} {selector}"))
            if len(between) < _LONGEST_PATH:
                path = " > ".join([anchor.selector, *between, selector])
                found.append(Candidate(risk + 0.05 + 0.25 * len(between), path))
    risks: dict[str, float] = {}
    for risk, selector in sorted(found, key=lambda one: one.risk):
        risks.setdefault(selector, risk)
    return [Candidate(risk, selector) for selector, risk in risks.items()]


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


def _by_child(element: Element, own: Candidate) -> Iterator[Candidate]:
    children = [child for child in element.children if isinstance(child, Element)][:_CHILDREN]
    names = sorted({own_selectors(child)[0] for child in children})[:_NAMES_EACH]
    yield from (Candidate(1.5 + risk, f"{own.selector}:has(> {selector})") for risk, selector in names if risk < NAMED)


def _by_words(element: Element) -> Iterator[Candidate]:
    """A line such as "Read more: …" often has nothing but its first words to tell it from the article."""
    first = next((one.data for one in element.descendants if isinstance(one, Text) and one.data.strip()), "")
    words = _OPENING_WORDS.match(re.sub(r"[ \t\r\n]+", " ", first).lstrip(" "))
    if words and element.tag.isalnum() and len(element.text) <= _LONGEST_LINE:
        opening = re.split("(?<=[:：])", words[0])[0].strip()
        test = f'starts-with(normalize-space(), "{opening}")'
        # An ancestor with the same tag may start with the same words, and hold the whole article.
        innermost = "" if element.tag == "p" else f"[not(.//{element.tag})]"
        yield Candidate(_BY_WORDS, f"//{element.tag}[{test}]{innermost}")


def _by_position(element: Element) -> Iterator[Candidate]:
    """A path starts at an ancestor with a name, and counts only where siblings share a tag."""
    steps: list[str] = []
    for one in [element, *elements_above(element)]:
        name = Candidate(0, one.tag) if one.tag in ("body", "html") else own_selectors(one)[0]
        if steps and name.risk < NAMED:
            yield Candidate(_BY_POSITION + 0.2 * len(steps), " > ".join([name.selector, *reversed(steps)]))
        before, after = (
            sum(isinstance(other, Element) and other.tag == one.tag for other in siblings)
            for siblings in (one.previous_siblings, one.next_siblings)
        )
        steps.append(tag_of(one) + (f":nth-of-type({before + 1})" if before or after else ""))
