"""The chance of each kind of page. It follows from the page alone, so a method's own model may read it."""

import re
from dataclasses import dataclass
from http import HTTPStatus

import numpy as np

from blocklens import resources
from blocklens.core.kinds.clues import Clues, read_clues
from blocklens.core.kinds.message import LONGEST_FAILURE, explains_at_length, own_prose, read_message
from blocklens.core.kinds.model import KindModel, Numbers, load_kind_model
from blocklens.core.kinds.signs import signs_of
from blocklens.core.page.page import Page

CONTENT_KINDS = ("article", "thread", "product", "listing", "other")
FAILURE_KINDS = ("error", "wall")
KINDS = (*CONTENT_KINDS, *FAILURE_KINDS)

_WALL_STATUS = re.compile(r"(?:40[1237]|429|451)\b")
_ERROR_STATUS = re.compile(r"[45]\d\d\b")
# Some servers send a whole article with an error's status. So a status only adds this much to the log-odds.
_WEIGHT_OF_STATUS = 5
_SURE = 0.8
_STATUS_LINES = {f"{status.value} {status.phrase}".lower() for status in HTTPStatus}


@dataclass(frozen=True)
class Guess:
    chances: dict[str, float]
    """Each of KINDS has one, and they add up to 1."""
    kind: str
    signs: list[str]
    """These clauses say what spoke most for the kind."""

    @property
    def is_failure(self) -> bool:
        return self.kind in FAILURE_KINDS

    @property
    def chance_of_content(self) -> float:
        return sum(self.chances[kind] for kind in CONTENT_KINDS)

    @property
    def is_sure_failure(self) -> bool:
        """Only such a page loses its body. A short page about passwords or errors may look much like one."""
        return self.chance_of_content <= 1 - _SURE


def kind_chances(page: Page) -> dict[str, float]:
    """Return the chance of each of KINDS. It is worked out once for a page."""
    return page.once(guess_kind).chances


def guess_kind(page: Page) -> Guess:
    model, message = load_kind_model(resources.KINDS_MODEL), message_of(page)
    may_be_error = message is not None and not explains_at_length(page)
    status = page.snapshot.status or (_status_in_title(page) if may_be_error else "")
    return guess_from(model, read_clues(page), message, status, may_be_error=may_be_error)


def _status_in_title(page: Page) -> str:
    """A server's own error page has its status line for a title, such as "502 Bad Gateway"."""
    title = page.snapshot.head.title
    return title if title.lower() in _STATUS_LINES else ""


def message_of(page: Page) -> Clues | None:
    """Return None for a page that is too long to be an error page or a wall, and has no status to say that it is."""
    return read_message(page) if own_prose(page) <= LONGEST_FAILURE or kind_of_status(page.snapshot.status) else None


def guess_from(
    model: KindModel, clues: Clues, message: Clues | None, status: str = "", *, may_be_error: bool = True
) -> Guess:
    has_content, *failures = 1.0, 0.0, 0.0
    by_status = kind_of_status(status)
    if message:
        of_message = model.failure.weigh(message)
        odds = of_message.log_odds.copy()
        if by_status:
            odds[0] -= _WEIGHT_OF_STATUS * 3 / 4
            odds[1 + FAILURE_KINDS.index(by_status)] += _WEIGHT_OF_STATUS / 4
        elif not may_be_error:
            odds[1 + FAILURE_KINDS.index("error")] = -np.inf
        has_content, *failures = _chances(odds).tolist()
    of_content = model.content.weigh(clues)
    contents = (has_content * _chances(of_content.log_odds)).tolist()
    chances = dict(zip(KINDS, [*contents, *failures], strict=True))
    if has_content >= 0.5:
        best = int(np.argmax(contents))
        return Guess(chances, CONTENT_KINDS[best], signs_of(of_content, best))
    best = int(np.argmax(failures))
    signs = [f"it has the HTTP status {status[:3]}"] if by_status else []
    return Guess(chances, FAILURE_KINDS[best], signs + signs_of(of_message, 1 + best))


def kind_of_status(status: str) -> str:
    return "wall" if _WALL_STATUS.match(status) else "error" if _ERROR_STATUS.match(status) else ""


def _chances(log_odds: Numbers) -> Numbers:
    odds = np.exp(log_odds - log_odds.max())
    return np.asarray(odds / odds.sum())
