"""Finding the values of a setting at which a result changes, with few runs of the engine."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from blocklens.core.base.setting import Setting, Value

# A result may change and then change back, so these shares of the way to the end are always tried.
_ALWAYS_TRIED = (0, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8, 1)


def turning_points(
    setting: Setting[Any], start: Value, end: Value, outcome: Callable[[Value], object]
) -> Iterator[Value]:
    """Yield each value whose outcome differs from that of the value before it, going from `start` to `end`."""
    direction = 1 if end > start else -1
    count = round(abs(end - start) / setting.step)

    def value_at(steps: int) -> Value:
        return setting.nearest(start + direction * steps * setting.step) if steps else start

    outcome_at = cache(lambda steps: outcome(value_at(steps)))

    def between(near: int, far: int) -> Iterator[Value]:
        if near == far or outcome_at(near) == outcome_at(far):
            return
        if far == near + 1:
            yield value_at(far)
        else:
            middle = (near + far) // 2
            yield from between(near, middle)
            yield from between(middle, far)

    for near, far in pairwise(round(count * share) for share in _ALWAYS_TRIED):
        yield from between(near, far)
