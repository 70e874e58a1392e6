"""What marks a formula or folded text. The browser's scripts and the parser both read resources/js/selectors.js."""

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
