"""Undo and redo for the settings."""

from collections.abc import Hashable

from blocklens.core.settings import Settings


class History:
    def __init__(self, settings: Settings) -> None:
        self._states = [settings]
        self._at = 0
        self._gesture: Hashable = None

    @property
    def current(self) -> Settings:
        return self._states[self._at]

    def record(self, settings: Settings, gesture: Hashable = None) -> bool:
        """Changes in one gesture, such as a drag, are one step. Returns whether this one began a step."""
        begins = gesture is None or gesture != self._gesture
        self._at += begins
        self._states[self._at :] = [settings]
        self._gesture = gesture
        return begins

    def can_move(self, steps: int) -> bool:
        return 0 <= self._at + steps < len(self._states)

    def move(self, steps: int) -> None:
        self._at += steps
        self._gesture = None
