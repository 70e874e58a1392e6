"""The link to the next page of the same article, thread or list. A link to the next post is none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape
from urllib.parse import urljoin

from blocklens.core.kinds.clues import own_sentences
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.page import class_names
from blocklens.core.page.page import Page

_PAGE_WORD = r"(?:paged?|pagina|pagenum|page_?no|seite|strona|sayfa|pg|pn)"
_NAMED_NUMBER = re.compile(rf"[?&/_,.-]{_PAGE_WORD}[=/_-]?(\d{{1,4}})(?!\w)|[?&;](?:start|offset)=(\d+)", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"(?:[/_,-]p?|[?&]p=)(\d{1,2})(?=/?$|\.[a-z]{3,5}$)")
_ENDING = re.compile(r"^\w+://(?:www\.)?|(?:/index)?\.[a-z]{3,5}$|[/?]+$")
_DAY = re.compile(r"20\d\d[/-]\d\d?[/-]\d\d?/?$")
_NEXT_PAGE = re.compile(
    r"next page|nächste seite|page suivante|página siguiente|siguiente página|próxima página|pagina successiva"
    r"|volgende pagina|następna strona|следующая страница|sonraki sayfa|下一[页頁]|次のページ|다음 페이지"
    r"|(?:next|weiter|suivante?|siguiente|successiva|volgende|далее)\W*$",
    re.IGNORECASE,
)
_LINK_IN_HEAD = re.compile(rb"""<link\b(?=[^<>]{0,500}\brel=["']?next\b)[^<>]{0,500}\bhref=["']?([^"'\s<>]+)""")


@dataclass(frozen=True)
class NextPage:
    address: str
    """It is absolute where the page's own is known."""
    link: int
    """This is -1 where only the page's head names it."""


def find_next_page(page: Page) -> NextPage | None:
    for link, written, number in _candidates(page):
        try:
            address = urljoin(page.address, written.strip()).partition("#")[0]
        except ValueError:
            continue
        if _follows(page.address.partition("#")[0], address, number) and not _turns_a_part(page, link, written):
            return NextPage(address, link)
    return None


def _candidates(page: Page) -> Iterator[tuple[int, str, int | None]]:
    """Yield links that may lead on, with their addresses. A link in a row of page numbers has its number too."""
    snapshot, flow = page.snapshot, page.flow
    for link in snapshot.with_tag("a"):
        last = snapshot.ends[link] - 1
        text = flow.pieces[last].strip("[]")
        if text.isdecimal() and len(text) < 4:
            before = flow.text_before(last)
            if (
                before >= 0
                and flow.pieces[before].strip("[]| ").split()[-1:] == [str(int(text) - 1)]
                and _is_current(page, before)
            ):
                yield link, snapshot.attribute(link, "href"), int(text)
        elif "next" in snapshot.attribute(link, "rel") or _NEXT_PAGE.match(text):
            yield link, snapshot.attribute(link, "href"), None
    if snapshot.has_html and (found := _LINK_IN_HEAD.search(snapshot.markup or page.dom.html.encode())):
        yield -1, unescape(found[1].decode(errors="replace")), None


def _is_current(page: Page, number: int) -> bool:
    link = page.flow.links[number]
    if link < 0 or page.snapshot.attribute(link, "aria-current"):
        return True
    return bool(class_names.CURRENT_PAGE.search(f"{page.names[link]} {page.names[page.snapshot.parents[link]]}"))


def _follows(own: str, other: str, in_pager: int | None) -> bool:
    """A bare number in an address may be a post's. It is a page's only in a pager, or as a 2 after the own address."""
    if found := _NAMED_NUMBER.search(other):
        own_found = _NAMED_NUMBER.search(own)
        is_later = bool(in_pager) or _number(found) > (_number(own_found) if own_found else 1)
        return is_later and (not own or _stem(_NAMED_NUMBER.sub("", other)) == _stem(_NAMED_NUMBER.sub("", own)))
    if not (found := _BARE_NUMBER.search(other)) or _DAY.search(other) or _number(found) != (in_pager or 2):
        return False
    if not own:
        return bool(in_pager)
    stems = {_stem(own), _stem(_BARE_NUMBER.sub("", own))} if in_pager else {_stem(own)}
    return _stem(_BARE_NUMBER.sub("", other)) in stems


def _number(found: re.Match[str]) -> int:
    return int(found[found.lastindex or 0][:9])


def _stem(address: str) -> str:
    return _ENDING.sub("", address.replace("?", "&")).rstrip("/&")


def _turns_a_part(page: Page, link: int, address: str) -> bool:
    """The comments on an article, or a box of other stories, may have pages of their own."""
    snapshot = page.snapshot
    around = list(snapshot.ancestors(link)) if link >= 0 else []
    if page.once(guess_kind).kind == "thread":
        return False
    if class_names.COMMENT_AREA.search(" ".join([address.lower()[-30:], *(page.names[one] for one in around[:3])])):
        return True
    sentences = page.once(own_sentences)
    sizes = (sum(one.prose for one in sentences if snapshot.holds(node, one.nodes[0])) for node in around)
    whole = sum(one.prose for one in sentences)
    return page.once(guess_kind).kind == "article" and next(filter(None, sizes), whole) < whole / 4
