"""The three libraries that are methods by name. Each setting has the name of the library's own option."""

from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from blocklens.core.base.setting import Section, Values
from blocklens.core.methods.outside.output import Failure, Output, output_of
from blocklens.core.methods.outside.process import ProcessExtractor
from blocklens.core.page.page import Page

_CALLS = Path(__file__).with_name("library_calls.py")

_TRAFILATURA = Section("trafilatura", "Options of trafilatura")
_TRAFILATURA.switch(
    "favor_precision",
    False,
    "Leave doubtful text out, even if some of the body is lost.",
    title="Favour precision",
    is_main=True,
)
_TRAFILATURA.switch(
    "favor_recall", False, "Keep doubtful text, even if some of it is not body.", title="Favour recall", is_main=True
)
_TRAFILATURA.switch(
    "include_comments", False, "Add the readers' comments to the body.", title="Take comments", is_main=True
)
_TRAFILATURA.switch("include_tables", True, "Keep the text of tables.", title="Take tables")
_TRAFILATURA.switch(
    "fast", False, "Skip the two other extractors that trafilatura falls back on.", title="Skip the fallbacks"
)

_READABILITY = Section("readability", "Options of readability")
_READABILITY.count(
    "min_text_length",
    25,
    0,
    500,
    "A paragraph with fewer characters adds nothing to a score.",
    title="Shortest paragraph",
    is_main=True,
)
_READABILITY.count(
    "retry_length",
    250,
    0,
    5000,
    "Try again, more leniently, if the HTML found has fewer characters.",
    title="Retry if shorter than",
)

_RESILIPARSE = Section("resiliparse", "Options of resiliparse")
_RESILIPARSE.switch(
    "main_content",
    True,
    "Keep only the main content, and not all the page's text.",
    title="Only the main content",
    is_main=True,
)
_RESILIPARSE.switch(
    "comments", True, "Count the readers' comments as main content.", title="Take comments", is_main=True
)
_RESILIPARSE.switch(
    "post_meta", True, "Count an article's byline and the like as main content.", title="Take the byline"
)
_RESILIPARSE.switch("alt_texts", False, "Add the alternative texts of pictures.", title="Take pictures' alt text")
_RESILIPARSE.switch(
    "list_bullets", False, "Put a bullet or a number before each item of a list.", title="Mark the items of lists"
)


class Library(ProcessExtractor):
    def __init__(self, section: Section, summary: str, package: str = "") -> None:
        self._package = package or section.name
        self.name, self.summary, self.settings = section.name, summary, section.settings
        super().__init__(str(_CALLS), self.name, library=self.name)

    @property
    def is_installed(self) -> bool:
        return find_spec(self.name) is not None

    @property
    def version(self) -> str | None:
        return next((found.version for found in metadata.distributions(name=self._package)), None)

    def extract(self, page: Page, values: Values, timeout: float) -> Output:
        if not self.is_installed:
            raise Failure(f"is not installed; run `pip install {self._package}`", is_setup=True)
        options = {setting.label: values[setting] for setting in self.settings}
        return output_of(*self.call(page, options, timeout))


LIBRARIES = [
    Library(_TRAFILATURA, "Runs the trafilatura library on the page's HTML."),
    Library(_READABILITY, "Runs readability-lxml, a port of Readability, on the page's HTML.", "readability-lxml"),
    Library(_RESILIPARSE, "Runs the main-content extraction of Resiliparse on the page's HTML."),
]
