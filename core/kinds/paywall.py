"""Whether a paywall has cut the article short. A page that is marked as not free may still show all of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from blocklens.core.kinds.clues import own_nodes, own_sentences
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.page import class_names
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.tokens import folded

_NOT_FREE = re.compile(r"isAccessibleForFree\W{1,12}(?:https?:\W+schema\.org\W+)?(?:false|no|0)\b", re.IGNORECASE)
_TO_READ_ON = re.compile(
    r"(?:continue|keep) reading(?!.*full archive)|to read on\b"
    r"|(?:read the (?:full|whole|entire)|(?:unlock|rest of) (?:this|the)(?: full)?) (?:article|story|post|recipe)"
    r"|weiter(?:zu)?lesen|(?:ganzen|vollständigen) artikel|lire la suite|vous reste \d|poursuivre \w+ lecture"
    r"|(?:seguir|sigue|continuar|continúa) leyendo|continu\w+ (?:lendo|a ler|a leggere)|verder (?:te )?lezen"
    r"|lees verder|läsa? vidare|l[æe]se? videre|czyta\w+ dalej|продолжить чтение|читать (?:дальше|полностью)"
    r"|дочитать|devamını oku|继续阅读|繼續閱讀|[阅閱][读讀]全文|剩余|続きを|残り\d|계속 읽"
)
_FOR_SUBSCRIBERS = re.compile(
    r"(?:article|story|post|content) is (?:only |exclusively )?(?:for|available (?:only )?to|reserved for|exclusive to)"
    r" (?:\w+ ){0,2}(?:subscribers|members)|reached (?:your|the) (?:\w+ ){0,3}(?:articles? limit|limit of free)"
    r"|(?:exklusiv|nur) für (?:\w+ )?abonnent|réservée? aux abonnés|exclusiv[oa] para (?:suscriptores|assinantes)"
    r"|riservat[oa] agli abbonati|(?:alleen|exclusief) voor abonnees|только (?:для )?подписчик"
    r"|記事は\w{0,4}(?:会員|読者)限定|有料(?:会員)?記事|付[费費](?:内容|內容|文章)|유료 (?:회원|기사)"
)
_SELLS = re.compile(
    r"subscri|a member\b|membership|(?:sign|log) ?(?:in|up)\b|regist|\babo\b|abonn|abbona|suscri|suscríb|assin[ae]"
    r"|prenumer|subskryp|abone|подпис|premium|[€$£] ?\d|\d ?(?:€|euro)|订阅|訂閱|会员|會員|付[费費]|会員|購読|구독"
)
# Sizes are in bytes. A paywall that a script puts up has the whole article before its offer.
_LONGEST_TEASER, _SHORTEST_ARTICLE, _LONGEST_APPEAL = 2000, 500, 400
_MOST_LINES_BEFORE_OFFER = 60


@dataclass(frozen=True)
class Paywall:
    sign: str
    """This clause says what shows that the article is cut."""
    offer: range = range(0)
    """These nodes ask the reader to subscribe."""
    teaser: Sequence[int] = ()
    """These texts are the start of the article, before the offer."""


def is_marked_as_paid(page: Page) -> bool:
    head = page.snapshot.head
    tiers = {one.lower() for one in head.declared("article:content_tier", "isaccessibleforfree")}
    return any(map(_NOT_FREE.search, head.linked_data)) or bool(tiers & {"locked", "metered", "false"})


def find_paywall(page: Page) -> Paywall | None:
    headline = next(iter(page.snapshot.with_tag("h1")), 0)
    sentences = [one for one in page.once(own_sentences) if one.nodes[0] > headline]
    if _size(sentences) > 2 * _LONGEST_TEASER or page.once(guess_kind).kind == "thread":
        return None
    if offer := _find_offer(page, headline, sentences):
        teaser = [one for one in sentences if one.nodes[0] < offer.start]
        rest = [one for one in _selling_nothing(page, sentences) if one.nodes[0] >= offer.start]
        if _size(teaser) <= _LONGEST_TEASER and _size(rest) <= max(_size(teaser) / 2, _SHORTEST_ARTICLE):
            texts = [node for one in teaser for node in one.nodes]
            return Paywall("an offer to subscribe stands in place of the rest", offer, texts)
    if is_marked_as_paid(page) and _shows_only_a_start(page, sentences):
        return Paywall("the page is marked as not free, and shows only its start")
    return None


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(one.prose for one in paragraphs)


def _text(page: Page, paragraph: Paragraph) -> str:
    return folded(page.flow.line(paragraph.nodes))


def _selling_nothing(page: Page, sentences: list[Paragraph]) -> list[Paragraph]:
    return [one for one in sentences if not _SELLS.search(_text(page, one))]


def _find_offer(page: Page, headline: int, sentences: list[Paragraph]) -> range:
    is_own = page.once(own_nodes)
    short = (one for one in page.paragraphs if one.nodes[0] > headline and one.size <= _LONGEST_APPEAL)
    lines = list(islice((one for one in short if is_own[one.nodes[0]]), _MOST_LINES_BEFORE_OFFER))
    texts = [_text(page, one) for one in lines]
    selling = [bool(_SELLS.search(text)) for text in texts]
    article = cache(lambda: [one.nodes[0] for one in _selling_nothing(page, sentences)])
    for line, text, sells, next_sells in zip(lines, texts, selling, [*selling[1:], False], strict=False):
        first = line.nodes[0]
        for box in _boxes_named_paywall(page, first) if sells else ():
            # Many sites give that name to the article itself.
            if not any(node in box for node in article()):
                return box
        # "Continue reading" alone is a blog's link to a whole post.
        asks = (sells or (line.prose and next_sells)) and _TO_READ_ON.search(text)
        if asks or ((sells or "limit" in text) and _FOR_SUBSCRIBERS.search(text)):
            return _box_around(page, first, [headline, *(node for node in article() if node < first)])
    return range(0)


def _boxes_named_paywall(page: Page, text: int) -> list[range]:
    """The largest comes first."""
    named = page.once(_named_paywall)
    return [range(node, page.snapshot.ends[node]) for node in named if page.snapshot.holds(node, text)]


def _named_paywall(page: Page) -> list[int]:
    return page.named(class_names.PAYWALL)


def _box_around(page: Page, appeal: int, article: list[int]) -> range:
    """The offer runs from the appeal's own box to the end of the element that it shares with the article."""
    snapshot, start = page.snapshot, appeal
    for node in snapshot.ancestors(appeal):
        if any(snapshot.holds(node, one) for one in article):
            return range(start, snapshot.ends[node])
        start = node
    return range(0)


def _shows_only_a_start(page: Page, sentences: list[Paragraph]) -> bool:
    size, declared = _size(sentences), page.linked_data.text_as_written("articleBody")
    if declared and len(declared.encode()) > max(2 * size, _SHORTEST_ARTICLE):
        return True
    breaks_off = any(page.flow.pieces[one.nodes[-1]].endswith(("…", "...")) for one in sentences[:4])
    return size <= _LONGEST_TEASER and (breaks_off or (len(sentences) <= 1 and size < _SHORTEST_ARTICLE))
