"""A user's own extractor, named as MODULE:FUNCTION."""

import re

from blocklens.core.base.setting import Values
from blocklens.core.methods.outside.output import Extractor, Failure, Output, output_of
from blocklens.core.methods.outside.process import FunctionProcess
from blocklens.core.page.page import Page

_DOTTED = r"[\w-]+(\.[\w-]+)*"
_NAME = re.compile(rf"({_DOTTED}|.+\.[pP][yY]):{_DOTTED}")
# Text may quote markup, so only a result that opens with a tag is taken for HTML.
_HTML = re.compile(r"\s*<(!doctype|!--|\?xml|p>|[a-z][\w-]*[\s/>].*(</[\w-]+>|<br|>\s*$))", re.IGNORECASE | re.DOTALL)


def names_function(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


class Function(Extractor):
    def __init__(self, name: str) -> None:
        module, _, function = name.rpartition(":")
        self.name, self.summary = name, f"Runs your function {function}, from {module}."
        self._process = FunctionProcess(module, function, searches_here=True)

    def extract(self, page: Page, values: Values, timeout: float) -> Output:
        fields, seconds = self._process.call(page.dom.html, page.snapshot.url or None, {}, timeout)
        if isinstance(body := fields.get("body"), str) and _HTML.match(body):
            fields["html"] = fields.pop("body")
        try:
            return output_of(fields, seconds)
        except ValueError as error:
            raise Failure(f"returned a mapping in which {error}") from None

    def forget(self) -> None:
        self._process.stop()
