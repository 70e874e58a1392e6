"""What marks a formula, a hidden article or folded text. The browser reads resources/js/selectors.js too."""

import json
import re

from blocklens import resources

_SCRIPT = (resources.FOLDER / "js" / "selectors.js").read_text("utf-8")
_VALUES = json.loads(_SCRIPT[_SCRIPT.index("{") : _SCRIPT.rindex("}") + 1])

FORMULA = ", ".join(_VALUES["formula"])
OPENER = ", ".join(_VALUES["opener"])
PANEL = ", ".join(_VALUES["panel"])
BESIDE_TEXT = ", ".join(_VALUES["besideText"])
FIELD = ", ".join(_VALUES["field"])
PANEL_NAME = re.compile(_VALUES["panelName"], re.IGNORECASE)
OPENER_WORDS = re.compile(_VALUES["openerWords"], re.IGNORECASE | re.ASCII)
DIALOG = ", ".join(_VALUES["dialog"])
FADES_IN = re.compile(_VALUES["fadesIn"], re.IGNORECASE)
ARTICLE_LENGTH: int = _VALUES["articleLength"]
ARTICLE_SHARE: float = _VALUES["articleShare"]
STORY_LENGTH: int = _VALUES["storyLength"]
MOST_ROUNDS: int = _VALUES["mostRounds"]
SHORTEST_FOLD: int = _VALUES["shortestFold"]
LONGEST_OPENER: int = _VALUES["longestOpener"]
LONGEST_OPENER_WORDS: int = _VALUES["longestOpenerWords"]
