"""Undo and redo."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self, state: T) -> None:
        self._states = [state]
        self._at = 0
        self._gesture: Hashable = None

    @property
    def current(self) -> T:
        return self._states[self._at]

    def record(self, state: T, gesture: Hashable = None) -> bool:
        """Changes in one gesture, such as a drag, are one step. Returns whether this one began a step."""
        begins = gesture is None or gesture != self._gesture
        self._at += begins
        self._states[self._at :] = [state]
        self._gesture = gesture
        return begins

    def can_move(self, steps: int) -> bool:
        return 0 <= self._at + steps < len(self._states)

    def move(self, steps: int) -> None:
        self._at += steps
        self._gesture = None
