"""The engine. It never imports Qt. The names here are its public API."""

from blocklens.core.base.errors import BlocklensError, PageError, SettingsError
from blocklens.core.page.parsing import parse
from blocklens.core.page.snapshot import Snapshot
from blocklens.core.pipeline.engine import extract
from blocklens.core.pipeline.extraction import Extraction
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.rule import Rule

__all__ = [
    "BlocklensError",
    "Extraction",
    "PageError",
    "Rule",
    "Settings",
    "SettingsError",
    "Snapshot",
    "extract",
    "parse",
]
