"""How a page is loaded. Unlike the engine's settings, a change to these measures the page again."""

import os
from dataclasses import dataclass, replace

from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.base.setting import Section, Values
from blocklens.core.inputs.decoding import codec_named
from blocklens.core.inputs.listing import Input
from blocklens.core.inputs.passwords import without_login

VIEWPORTS = {"desktop": (1366, 768), "phone": (390, 844)}
SECTION = Section("page", "Loading")
RENDER = SECTION.switch(
    "render",
    True,
    "Lay the page out in a browser. When this is off, only the HTML is read, which is many times faster.",
    title="Use a browser",
)
WIDTH = SECTION.count(
    "width", VIEWPORTS["desktop"][0], 240, 3840, "The viewport's width.", "px", title="Viewport width"
)
HEIGHT = SECTION.count(
    "height", VIEWPORTS["desktop"][1], 240, 2160, "The viewport's height.", "px", title="Viewport height"
)
SCRIPTS = SECTION.switch(
    "scripts",
    False,
    "Run a saved page's scripts. Use it only on pages that you trust.",
    title="Run a saved page's scripts",
)
REMOTE = SECTION.switch(
    "remote",
    False,
    "Let a saved page fetch missing styles and pictures from the network.",
    title="Let a saved page use the network",
)
UNFOLD = SECTION.switch(
    "unfold", True, 'Open text that is folded away: closed details, tabs and "read more".', title="Open folded text"
)


@dataclass(frozen=True)
class Loading:
    timeout: float = DEFAULT_TIMEOUT
    user_agent: str = ""
    viewport: tuple[int, int] = VIEWPORTS["desktop"]
    scripts: bool = False
    remote: bool = False
    """Like `scripts`, this is for saved pages. A URL always has both."""
    encoding: str = ""
    """A saved page is read in this encoding, whatever it declares."""
    url: str = ""
    url_source: str = ""
    """`url` is the address that the user has given to this one page, which is named by its absolute path."""
    unfold: bool = True
    render: bool = True

    def __post_init__(self) -> None:
        """A wrong name is wrong usage, to be told before the first page."""
        if self.encoding:
            codec_named(self.encoding)
        object.__setattr__(self, "url", without_login(self.url))

    def under(self, settings: Values) -> "Loading":
        """With no browser no script runs and nothing is fetched, even where the window draws the page."""
        render = settings[RENDER]
        return replace(
            self,
            viewport=(settings[WIDTH], settings[HEIGHT]),
            scripts=render and settings[SCRIPTS],
            remote=render and settings[REMOTE],
            unfold=settings[UNFOLD],
            render=render,
        )

    def with_url(self, page: Input) -> Input:
        is_named = self.url and os.path.abspath(page.source) == self.url_source  # noqa: PTH100, as a link keeps its name.
        return replace(page, url=self.url) if is_named else page
