"""Loads a page safely in Qt WebEngine and measures it into a snapshot."""

from blocklens.browser.deferred import capture

__all__ = ["capture"]
