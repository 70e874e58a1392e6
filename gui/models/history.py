"""Undo and redo."""

from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class History(Generic[T]):
    def __init__(self, state: T) -> None:
        self.current = state
        self.past: list[T] = []
        self.future: list[T] = []
        """The last of each of these two lists is the one next to `current`."""
        self._gesture: Hashable = None

    @property
    def can_undo(self) -> bool:
        return bool(self.past)

    @property
    def can_redo(self) -> bool:
        return bool(self.future)

    def record(self, state: T, gesture: Hashable = None) -> bool:
        """Changes in one gesture, such as a drag, are one step. Return whether this one began a step."""
        begins = gesture is None or gesture != self._gesture
        if begins:
            self.past.append(self.current)
        self.current, self.future, self._gesture = state, [], gesture
        return begins

    def undo(self) -> None:
        self.future.append(self.current)
        self.current, self._gesture = self.past.pop(), None

    def redo(self) -> None:
        self.past.append(self.current)
        self.current, self._gesture = self.future.pop(), None
