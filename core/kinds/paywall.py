"""Whether a paywall has cut the article short. A page that is marked as not free may still show all of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from blocklens.core.kinds.clues import own_nodes, own_sentences
from blocklens.core.page.page import Page, Paragraph
from blocklens.core.page.tokens import folded

_NOT_FREE = re.compile(r"""isAccessibleForFree\W{1,12}(?:https?://schema\.org/)?(?:false|no|0)\b""", re.IGNORECASE)
_PAYWALL_NAME = re.compile(
    r"pay-?wall|reg-?wall|paygate|(?:offer|subscription|subscriber|premium|content)[-_](?:wall|gate)"
)
_TO_READ_ON = re.compile(
    r"(?:continue|keep) reading|read (?:on\b|the (?:rest|full|whole|entire))|unlock th|(?:rest|remainder) of th(?:is|e) "
    r"|weiter(?:zu)?lesen|(?:ganzen|vollständigen) artikel|lire la suite|reste \d|(?:poursuivre|continuer) (?:la|votre) lecture"
    r"|(?:seguir|sigue|continuar|continúa) leyendo|continu\w+ (?:lendo|a ler|a leggere)|verder (?:te )?lezen|lees verder"
    r"|läsa? vidare|l[æe]se? videre|czyta\w+ dalej|продолжить чтение|читать (?:дальше|полностью)|дочитать|devamını oku"
    r"|继续阅读|繼續閱讀|[阅閱][读讀]全文|剩余|続きを|残り\d|계속 읽"
)
_FOR_SUBSCRIBERS = re.compile(
    r"(?:article|story|post|content) is (?:only |exclusively )?(?:for|available (?:only )?to|reserved for|exclusive to) "
    r"(?:\w+ ){0,2}(?:subscribers|members)|reached (?:your|the) (?:\w+ ){0,3}limit|(?:exklusiv|nur) für (?:\w+ )?abonnent"
    r"|réservée? aux abonnés|(?:exclusiv[oa]|solo|sólo) para (?:suscriptores|assinantes)|riservat[oa] agli abbonati"
    r"|(?:alleen|exclusief) voor abonnees|(?:для|только) подписчик|(?:会員|読者)限定|有料(?:会員)?記事|付[费費](?:内容|內容|文章)|유료 (?:회원|기사)"
)
_SUBSCRIBING = re.compile(
    r"subscri|\bmember|(?:sign|log) ?(?:in|up)\b|regist|\babo\b|abonn|abbona|suscri|assin[ae]|prenumer|subskryp|abone|подпис"
    r"|premium|\bplus\b|[€$£] ?\d|\d ?(?:€|euro)|订阅|訂閱|会员|會員|付[费費]|会員|購読|구독"
)
_SENTENCE_BYTES, _LONGEST_APPEAL = 80, 400
# In bytes. A paywall that a script puts up has the whole article before its offer.
_LONGEST_TEASER = 2000
_SHORTEST_ARTICLE = 500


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
    tiers = [one.lower() for one in head.declared("article:content_tier", "isaccessibleforfree")]
    return any(map(_NOT_FREE.search, head.linked_data)) or bool({"locked", "metered", "false"} & set(tiers))


def find_paywall(page: Page) -> Paywall | None:
    is_own, headline = page.once(own_nodes), next(iter(page.snapshot.with_tag("h1")), 0)
    sentences = [one for one in page.once(own_sentences) if one.nodes[0] > headline]
    if sum(one.prose for one in sentences) > 3 * _LONGEST_TEASER:
        return None
    offer = _find_offer(page, [one for one in page.paragraphs if one.nodes[0] > headline and is_own[one.nodes[0]]])
    shown = [one for one in sentences if one.nodes[0] not in offer]
    before = sum(one.prose for one in shown if one.nodes[0] < offer.start)
    after = sum(one.prose for one in shown if one.nodes[0] >= offer.start)
    if offer and before <= _LONGEST_TEASER and after <= max(before, _SHORTEST_ARTICLE):
        teaser = [node for one in shown if one.nodes[0] < offer.start for node in one.nodes]
        return Paywall("an offer to subscribe stands in place of the rest", offer, teaser)
    if is_marked_as_paid(page) and _shows_only_a_start(page, shown):
        return Paywall("the page is marked as not free, and shows only its start")
    return None


def _find_offer(page: Page, paragraphs: list[Paragraph]) -> range:
    snapshot = page.snapshot
    texts = [folded(page.flow.line(one.nodes)) if one.size <= _LONGEST_APPEAL else "" for one in paragraphs]
    names = set(filter(_PAYWALL_NAME.search, set(page.names)))
    boxes = [range(node, snapshot.ends[node]) for node, own in enumerate(page.names) if own in names]
    sells = [bool(_SUBSCRIBING.search(text)) for text in texts]
    article = [
        one.nodes[0] for one, own in zip(paragraphs, sells, strict=True) if one.prose >= _SENTENCE_BYTES and not own
    ]
    for at, (paragraph, text) in enumerate(zip(paragraphs, texts, strict=True)):
        first = paragraph.nodes[0]
        # Many sites give the name "paywall" to the article itself.
        if sells[at] and (box := next((one for one in boxes if first in one and not _holds_any(one, article)), None)):
            return box
        # "Continue reading" alone is a blog's link to a whole post.
        asks = _TO_READ_ON.search(text) and (
            sells[at] or (not paragraph.size > paragraph.prose and any(sells[at : at + 2]))
        )
        if asks or (sells[at] and _FOR_SUBSCRIBERS.search(text)) or _FOR_SUBSCRIBERS.match(text):
            return _box_around(
                page, paragraph, [*snapshot.with_tag("h1")[:1], *(one for one in article if one < first)]
            )
    return range(0)


def _holds_any(box: range, nodes: list[int]) -> bool:
    return any(node in box for node in nodes)


def _box_around(page: Page, appeal: Paragraph, article: list[int]) -> range:
    """Return the largest element around the appeal that has none of the article, or else the appeal and what follows."""
    snapshot, start = page.snapshot, appeal.nodes[0]
    for node in snapshot.ancestors(start):
        if not node or _holds_any(range(node, snapshot.ends[node]), article):
            return range(start, snapshot.ends[node if start >= appeal.container else start])
        start = node
    return range(0)


def _shows_only_a_start(page: Page, shown: list[Paragraph]) -> bool:
    size = sum(one.prose for one in shown)
    declared = "".join(page.linked_data.values("articleBody")[:1])
    breaks_off = any(page.flow.pieces[one.nodes[-1]].endswith(("…", "...")) for one in shown[:4])
    is_a_part = len(declared.encode()) > 2 * max(size, _SHORTEST_ARTICLE / 2)
    return is_a_part or (breaks_off and size <= _LONGEST_TEASER) or (size < _SHORTEST_ARTICLE and len(shown) <= 1)
