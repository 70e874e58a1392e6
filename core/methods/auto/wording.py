"""The columns that come from a paragraph's characters, in any script."""

import numpy as np

from blocklens.core.methods.auto.outline import Columns, ratio
from blocklens.core.page.page import Page
from blocklens.core.signals.headline import fold

_CLASSES = {
    "stops": ".!?。！？।؟",
    "colons": ":：",
    "quotes": '"“”»」',
    "commas": ",;，、；،",
    "digits": "0123456789",
    "prices": "$€£¥₹",
}
_TABLE = np.zeros(0x10000, dtype=np.uint8)
_TABLE[0x3040:0xA000] = len(_CLASSES) + 1
for _number, _characters in enumerate(_CLASSES.values(), 1):
    _TABLE[[ord(character) for character in _characters]] = _number
_OPENING = 40


def columns(page: Page, texts: list[str]) -> Columns:
    lengths = np.array([len(text) for text in texts])
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "replace"), dtype=np.uint32)
    classes, kinds = _TABLE.take(codes, mode="clip"), len(_CLASSES) + 2
    ends, counted = np.cumsum(lengths), np.flatnonzero(classes > 0)
    owners = ends.searchsorted(counted, "right")
    counts = np.bincount(owners * kinds + classes[counted], minlength=len(texts) * kinds).reshape(-1, kinds)
    found: Columns = {f"text_{name}": ratio(counts[:, i], lengths) for i, name in enumerate(_CLASSES, 1)}
    found |= {
        "text_last": classes[ends - 1],
        "text_cut_off": np.array([text.endswith(("…", "...", "…]", "...]")) for text in texts]),
        "page_prices": np.full(len(texts), (found["text_prices"] > 0).mean()),
        "page_wide": np.full(len(texts), counts[:, -1].sum() / lengths.sum()),
    }
    summary = fold(" ".join(page.snapshot.head.declared("description", "og:description"))[:2000])
    openings = (fold(text[: 2 * _OPENING])[:_OPENING] for text in texts)
    quoted = [len(one) * (one in summary) for one in openings] if summary else [-1] * len(texts)
    return found | {"declared_summary": np.array(quoted)}
