"""The engine. It is pure, and never imports Qt. The names here are its public API."""

from blocklens.core.engine import extract
from blocklens.core.errors import BlocklensError, PageError, SettingsError
from blocklens.core.extraction import Extraction
from blocklens.core.markup import parse
from blocklens.core.settings import Settings
from blocklens.core.snapshot import Snapshot

__all__ = ["BlocklensError", "Extraction", "PageError", "Settings", "SettingsError", "Snapshot", "extract", "parse"]
