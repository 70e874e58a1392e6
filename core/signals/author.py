"""Who wrote the page.

1. The names that the page declares, unless its byline has those and more.
2. The byline near the title: a labelled line, a link to an author's page, or what the markup calls the author.
3. A full name that is labelled or marked as the author's elsewhere, as at the end of the article.
4. The name of the site, an organisation or an account, where the page declares that and names no one else.
5. A full name that stands beside the day, right by the title.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from blocklens.core.base.nodes import Nodes
from blocklens.core.page import class_names
from blocklens.core.page.page import Page
from blocklens.core.page.snapshot import HEADINGS
from blocklens.core.signals.byline import Fact, names_around, texts_elsewhere, texts_near
from blocklens.core.signals.headline import Headline, fold
from blocklens.core.signals.names import LABEL, could_be_name, is_full_name, label_in_line, names_in, without_role
from blocklens.core.signals.written_date import read_date

_META = (
    "author",
    "article:author",
    "parsely-author",
    "citation_author",
    "dc.creator",
    "dcterms.creator",
    "cxenseparse:author",
    "article_author",
    "sailthru.author",
    "byl",
)
_AUTHOR_PAGE = re.compile("/(?:auth?or(?:s|en|in)?|auteurs?|autore|staff|writers?)/.")
_ACCOUNT_OR_FIRM = re.compile(
    r"^(?:[a-z0-9_.-]+|Admin\w*|\S+\.[a-z]{2,3}|[A-Z]{2,3})$|\b(?:GmbH|AG|Inc|Ltd|LLC|e\. ?V)\b"
)
_PICTURE_CREDIT = re.compile(r"photo|foto|bild|image|picture|illustrat|design|©", re.IGNORECASE)
_OTHER_CREDIT = re.compile(
    r"(?:reviewed|edited|checked|translated|photo\w*|illustrat\w*|geprüft|übersetzt|traduit|relu|revisado|traducido)"
    r" (?:by|von|par|por)\W*$",
    re.IGNORECASE,
)
_AND = re.compile(r" (?:and|und|et|y|&) ")
_TOPIC_PAGE = re.compile("categor|kategor|tag|topic|them[ae]|rubri|section")
_LABELLED = "labelled as the author"
_BARE_BYLINE_TEXTS = 6
# A small "by" is a label at the start of a line, or after a day, a separator or a word such as "posted".
_LEAD_IN = re.compile(r"^$|\d|\W$|post|writ|publi|schrieb|öffentlicht|verfasst|erstellt|[ée]s?crit", re.IGNORECASE)
_JOINER = re.compile(r",?\s*(?:and|und|et|y)\b\s*|[,&]\s*")
_JOINER_AT_END = re.compile(r"(?:[,&]|\b(?:and|und|et|y))$")
_LONGEST_UNLABELLED = 60


@dataclass(frozen=True)
class _Byline:
    names: list[str]
    nodes: list[int]
    origin: str
    sign: str
    """This says what marks the names as the author's, and reads on after "it is"."""

    def fact(self, where: str) -> Fact:
        return Fact("; ".join(self.names), self.origin, f"it is {self.sign}, {where}.", np.array(self.nodes))


def find_author(page: Page, title: Nodes, comments: Sequence[range] = ()) -> Fact | None:
    """Several authors are joined by semicolons. No name is taken from the nodes of the comments."""
    near = texts_near(page, title, comments)
    stand_in = None
    for origin, names in _declared(page):
        fact = Fact("; ".join(names), origin, f"the page declares it, as {origin}.")
        is_organisation = origin == "JSON-LD author" and page.linked_data.is_by_organisation()
        if is_organisation or all(_is_no_person(page, name) for name in names):
            stand_in = stand_in or fact
        else:
            return _against_byline(page, replace(fact, is_declared=True), names, near)
    shown = list(_bylines(page, near))
    bylines = list(_not_of_site(page, shown))
    # In a script with no capitals, such as Chinese, `is_full_name` cannot tell, so any name will do.
    fullest = [one for one in bylines if is_full_name(one.names[0]) or one.names[0].lower() == one.names[0].upper()]
    labelled = [one for one in bylines if one.sign == _LABELLED]
    for byline in fullest or (labelled if stand_in else bylines or shown):
        return byline.fact("near the title")
    for byline in _bylines_elsewhere(page, texts_elsewhere(page, title, comments)):
        return byline.fact("and no byline near the title has a name")
    return stand_in or _name_beside_day(page, near)


def _declared(page: Page) -> Iterator[tuple[str, list[str]]]:
    sources = [("JSON-LD author", page.linked_data.values("author"))]
    sources += [(f"meta {name}", page.snapshot.head.declared(name)) for name in _META]
    if LABEL.fullmatch("".join(page.snapshot.head.declared("twitter:label1"))):
        sources.append(("meta twitter:data1", page.snapshot.head.declared("twitter:data1")))
    sources.append(("JSON-LD creator", page.linked_data.values("creator")))
    for origin, values in sources:
        if names := list(filter(could_be_name, (LABEL.sub("", value).strip(" ,:：") for value in values))):
            yield origin, list(dict.fromkeys(names))


def _against_byline(page: Page, declared: Fact, names: list[str], near: list[int]) -> Fact:
    """Templates often declare only the first of several authors, a first name, or an organisation."""
    folded = [fold(name) for name in names]
    if byline := next(_not_of_site(page, _bylines(page, near)), None):
        shown = fold("".join(byline.names))
        # After a comma alone, what looks like a second name is as often the writer's employer.
        is_list = len(byline.nodes) > 1 or _AND.search(page.flow.pieces[byline.nodes[0]])
        has_more = is_list and len(byline.names) > len(names) and all(name in shown for name in folded)
        is_fuller = not any(map(is_full_name, names_in(names[0]))) and shown not in "".join(folded)
        if is_full_name(byline.names[0]) and (has_more or is_fuller):
            return byline.fact(f"near the title, and says more than {declared.origin} does")

    def shows_a_name(node: int) -> bool:
        text = fold(page.flow.pieces[node])
        return any(name in text for name in folded if name)

    first = next(filter(shows_a_name, near), None)
    if first is None:
        return declared
    line = [node for node in near if page.flow.paragraphs[node] == page.flow.paragraphs[first]]
    nodes = np.array(sorted(filter(shows_a_name, line)))
    return replace(declared, reason=f"{declared.reason} The byline shows it too.", nodes=nodes)


def _name_beside_day(page: Page, near: list[int]) -> Fact | None:
    """Find a byline that has no label or markup: only a name with a day next to it."""
    flow, snapshot, texts = page.flow, page.snapshot, sorted(near[:_BARE_BYLINE_TEXTS])
    for at, node in enumerate(texts):
        name, link = flow.pieces[node].strip(" ,|·•"), flow.links[node]
        is_topic = link >= 0 and _TOPIC_PAGE.search(snapshot.attribute(link, "href"))
        is_subject = snapshot.tags[flow.containers[node]] in HEADINGS or fold(name) in fold(snapshot.head.title)
        if is_topic or is_subject or not is_full_name(name) or _is_no_person(page, name):
            continue
        beside = (flow.pieces[one] for one in texts[max(at - 2, 0) : at + 3])
        if name.startswith(("Dr. ", "Prof. ")) or any(read_date(text, snapshot.head.language) for text in beside):
            return Fact(
                name, "byline", "it looks like a name, and is next to the date and the title.", np.array([node])
            )
    return None


def _is_site(page: Page, name: str) -> bool:
    return fold(name) in page.once(Headline).sites


def _not_of_site(page: Page, bylines: Iterable[_Byline]) -> Iterator[_Byline]:
    return (one for one in bylines if not all(_is_site(page, name) for name in one.names))


def _is_no_person(page: Page, name: str) -> bool:
    folded = fold(name)
    has_site = any(len(site) > 4 and site in folded for site in page.once(Headline).sites)
    return has_site or _is_site(page, name) or _ACCOUNT_OR_FIRM.search(name) is not None


def _bylines_elsewhere(page: Page, texts: list[int]) -> list[_Byline]:
    found = [one for one in _bylines(page, texts) if is_full_name(one.names[0]) and not _is_site(page, one.names[0])]
    # Teasers of other articles have bylines too, all made alike and with different names.
    names_by_markup = defaultdict(set)
    for one in found:
        names_by_markup[one.sign, names_around(page, one.nodes[0])].add(one.names[0])
    return [one for one in found if len(names_by_markup[one.sign, names_around(page, one.nodes[0])]) < 3]


def _bylines(page: Page, texts: Iterable[int]) -> Iterator[_Byline]:
    flow, lines_read = page.flow, set()
    parents, named = page.snapshot.parents, page.once(_named_as_author)
    for node in texts:
        if flow.paragraphs[node] in lines_read:
            continue
        line, link, parent = page.paragraphs[flow.paragraphs[node] - 1].nodes, flow.links[node], parents[node]
        piece = flow.pieces[node]
        with_next = piece if node == line[-1] else f"{piece} {flow.pieces[flow.text_after(node)]}"
        label = LABEL.match(piece) or label_in_line(with_next)
        byline = _labelled(page, node, label) if label else None
        if not byline and link >= 0 and _leads_to_author(page, link):
            byline = _marked(page, node, "author link", "a link to an author's page")
        elif not byline and (parent in named or parents[parent] in named):
            is_other_part = class_names.NOT_AUTHOR.search(page.names[parent])
            byline = None if is_other_part else _marked(page, node, "byline", "what the markup calls the author")
        if byline:
            lines_read.add(flow.paragraphs[node])
            yield byline


def _named_as_author(page: Page) -> set[int]:
    snapshot, says_author = page.snapshot, class_names.AUTHOR.search
    properties = snapshot.with_attribute("itemprop")
    by_property = [node for node in properties if says_author(snapshot.attribute(node, "itemprop").lower())]
    return {*page.named(class_names.AUTHOR), *by_property}


def _leads_to_author(page: Page, link: int) -> bool:
    attributes = page.snapshot.attributes[link] or {}
    return "author" in attributes.get("rel", "") or _AUTHOR_PAGE.search(attributes["href"]) is not None


def _labelled(page: Page, node: int, label: re.Match[str]) -> _Byline | None:
    flow, number, is_at_start = page.flow, page.flow.paragraphs[node], label.re is LABEL
    piece, line = flow.pieces[node], page.paragraphs[number - 1].nodes
    rest = line[line.index(node) + 1 :]
    text = piece[label.end() :] if is_at_start else piece[label.start(label.lastindex or 0) : label.end()]
    before = flow.line(one for one in line if one < node) + ("" if is_at_start else piece)
    if _PICTURE_CREDIT.search(before) or (is_at_start and piece[0].islower() and not _LEAD_IN.search(before)):
        return None
    if not text and not rest and number < len(page.paragraphs):
        rest = page.paragraphs[number].nodes
    names, nodes = _names_along([(node, text), *((one, flow.pieces[one]) for one in rest)])
    # "By the end of the year" starts a sentence, not a byline.
    if not names or len(names[0].split()) > 5 or (names[0][0].islower() and " " in names[0]):
        return None
    return _Byline(names, nodes, "byline", _LABELLED)


def _marked(page: Page, node: int, origin: str, sign: str) -> _Byline | None:
    snapshot, flow, piece = page.snapshot, page.flow, page.flow.pieces[node]
    if len(piece) > _LONGEST_UNLABELLED or snapshot.tags[snapshot.parents[node]] == "label":
        return None
    if _OTHER_CREDIT.search(piece) or _OTHER_CREDIT.search(flow.pieces[max(flow.text_before(node), 0)][-40:]):
        return None
    rest = [one for one in page.paragraphs[flow.paragraphs[node] - 1].nodes if one >= node]
    names, nodes = _names_along([(one, flow.pieces[one]) for one in rest])
    return _Byline(names, nodes, origin, sign) if names and nodes[0] == node else None


def _names_along(texts: list[tuple[int, str]]) -> tuple[list[str], list[int]]:
    """Read the names in the rest of a line. A further element has one only after a comma or an "and"."""
    names, nodes, is_awaited = list[str](), list[int](), True
    for node, text in texts:
        joiner = _JOINER.match(text)
        found = names_in(text[joiner.end() :] if joiner else text)
        if names:
            found = list(filter(is_full_name, found)) if is_awaited or joiner else []
        if found:
            names += found
            nodes.append(node)
        if not names and re.search(r"\w", text):
            break
        if names and re.search(r"[|·•]|\d\d", text):
            break
        is_awaited = not names or _JOINER_AT_END.search(text) is not None
    return list(dict.fromkeys([*map(without_role, names[:1]), *names[1:]])), nodes
