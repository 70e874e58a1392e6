"""A user's own extractor, named as MODULE:FUNCTION."""

import re

from blocklens.core.base.setting import Values
from blocklens.core.methods.outside.output import Failure, Output, output_of
from blocklens.core.methods.outside.process import ProcessExtractor
from blocklens.core.page.page import Page

_DOTTED = r"[\w-]+(\.[\w-]+)*"
_NAME = re.compile(rf"({_DOTTED}|.+\.[pP][yY]):{_DOTTED}")
# Text may quote markup, so only a result that opens with a tag is taken for HTML.
_HTML = re.compile(r"\s*<(!doctype|!--|\?xml|p>|[a-z][\w-]*[\s/>].*(</[\w-]+>|<br|>\s*$))", re.IGNORECASE | re.DOTALL)


def names_function(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


class Function(ProcessExtractor):
    def __init__(self, name: str) -> None:
        module, _, function = name.rpartition(":")
        self.name, self.summary = name, f"Runs your function {function}, from {module}."
        super().__init__(module, function)

    def extract(self, page: Page, values: Values, timeout: float) -> Output:
        fields, seconds = self.call(page, {}, timeout)
        if isinstance(body := fields.get("body"), str) and _HTML.match(body):
            fields["html"] = fields.pop("body")
        try:
            return output_of(fields, seconds)
        except ValueError as error:
            raise Failure(f"returned a mapping in which {error}") from None
