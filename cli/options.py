"""The arguments and flags that several commands share."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import typer

from blocklens.cli.output import print_messages
from blocklens.core.article.settings import FRONT_MATTER, LINKS, MARKDOWN, PICTURES, TABLES
from blocklens.core.base.errors import SettingsError
from blocklens.core.base.limits import DEFAULT_TIMEOUT
from blocklens.core.inputs.listing import holds_many_pages
from blocklens.core.inputs.loading import HEIGHT, REMOTE, RENDER, SCRIPTS, VIEWPORTS, WIDTH, Loading
from blocklens.core.inputs.passwords import without_login
from blocklens.core.inputs.source import is_url, site_of
from blocklens.core.methods import DEFAULT_METHOD, METHODS, is_users_method
from blocklens.core.methods.auto.model import load_model
from blocklens.core.methods.outside.predictions import predictions_method
from blocklens.core.pipeline.declared import AS_DESCRIBED
from blocklens.core.pipeline.no_browser import require_methods_that_can_run, require_model_that_can_run
from blocklens.core.pipeline.settings import Settings
from blocklens.core.workspace.own_settings import note_on_permissions, own_settings

Inputs = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="Pages, folders, crawls in JSON, WARC and WACZ archives, URLs, lists of URLs, or - for standard input.",
    ),
]
Folder = Annotated[
    Path, typer.Argument(metavar="WORKSPACE", help="A workspace, or a folder with pages/ and truth.jsonl.")
]
_METHOD_CHOICES = f"One of {', '.join(METHODS)}, or your own MODULE:FUNCTION."
MethodName = Annotated[
    str | None,
    typer.Option(
        "--method", metavar="NAME", help=f"{_METHOD_CHOICES} Default: the settings file's, or {DEFAULT_METHOD}."
    ),
]
Predictions = Annotated[
    Path | None,
    typer.Option(
        "--predictions", metavar="FILE.jsonl", help="Use the results stored in this file instead of running a method."
    ),
]
AsDescribed = Annotated[
    bool, typer.Option("--as-described", help="Run a patent's method without our additions (as_described=true).")
]
NoRender = Annotated[
    bool,
    typer.Option(
        "--no-render",
        help="Read the HTML without a browser, which is much faster (page.render=false).",
    ),
]
SettingsFile = Annotated[
    Path | None, typer.Option("--settings", metavar="FILE.toml", help="Read the settings from this TOML file.")
]
ModelFile = Annotated[
    Path | None, typer.Option("--model", metavar="MODEL", help="Have auto use this model, which `train` wrote.")
]
Values = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change one setting, overriding the file. May be repeated."),
]
Jobs = Annotated[int, typer.Option("--jobs", min=1, max=256, metavar="N", help="How many pages to work on at once.")]
Timeout = Annotated[
    float,
    typer.Option("--timeout", min=0.1, max=3600, metavar="SECONDS", help="The time allowed for each page, in seconds."),
]
UserAgent = Annotated[
    str, typer.Option("--user-agent", metavar="TEXT", help="The User-Agent header that the browser sends.")
]
Encoding = Annotated[
    str, typer.Option("--encoding", metavar="NAME", help="Read saved pages in this encoding, whatever they declare.")
]
Url = Annotated[str, typer.Option("--url", metavar="URL", help="The address that one saved page came from.")]
Viewport = Annotated[
    str | None,
    typer.Option(
        "--viewport", metavar="desktop|phone|WxH", help="The size of the browser's window (page.width and page.height)."
    ),
]
Scripts = Annotated[bool, typer.Option("--scripts", help="Run a saved page's scripts (page.scripts=true).")]
Remote = Annotated[bool, typer.Option("--remote", help="Let a saved page use the network (page.remote=true).")]
WithMarkdown = Annotated[bool, typer.Option("--markdown", help="Put Markdown in each record (output.markdown=true).")]
FrontMatter = Annotated[
    bool, typer.Option("--front-matter", help="Start Markdown with the metadata (output.front_matter=true).")
]
NoLinks = Annotated[bool, typer.Option("--no-links", help="Keep only the text of links (output.links=false).")]
NoPictures = Annotated[bool, typer.Option("--no-pictures", help="Leave pictures out (output.pictures=false).")]
NoTables = Annotated[bool, typer.Option("--no-tables", help="Leave tables out (output.tables=false).")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="The file to write. Default: standard output.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on with an interrupted run: skip the pages that the -o file has.")
]
RetryFailed = Annotated[bool, typer.Option("--retry-failed", help="Resume, and also try the failed pages again.")]
Scheduler = Annotated[str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster.")]
Annotator = Annotated[str | None, typer.Option("--annotator", metavar="NAME", help="Use this person's labels.")]
AsJson = Annotated[bool, typer.Option("--json", help="Write one JSON object.")]


@dataclass(frozen=True)
class SettingsFlags:
    file: SettingsFile = None
    assignments: Values = None

    def read(self, *more: str) -> Settings:
        """`more` are further assignments, which other flags stand for."""
        return read_settings(self.file, [*(self.assignments or ()), *more])


@dataclass(frozen=True)
class MethodFlags(SettingsFlags):
    method: MethodName = None
    as_described: AsDescribed = False
    model: ModelFile = None
    no_render: NoRender = False

    def read(self, *more: str, folder: Path | None = None) -> Settings:
        assignments = [*(self.assignments or ()), *more]
        return read_settings(self.file, assignments, self.method, self.model, self.as_described, self.no_render, folder)

    def with_predictions(self, predictions: Path | None) -> "MethodFlags":
        if self.method and predictions:
            raise SettingsError("--predictions cannot go with --method, since it takes the place of a method.")
        return replace(self, method=predictions_method(predictions)) if predictions else self


@dataclass(frozen=True)
class InputFlags:
    timeout: Timeout = DEFAULT_TIMEOUT
    user_agent: UserAgent = ""
    encoding: Encoding = ""
    url: Url = ""

    def loading(self, inputs: list[str]) -> Loading:
        loading = Loading(self.timeout, self.user_agent, encoding=self.encoding)
        if not (url := without_login(self.url.strip())):
            return loading
        if not (is_url(url) and site_of(url)):
            raise SettingsError(f"--url takes an http(s) address, such as https://example.com/page, not {url!r}.")
        if len(inputs) != 1 or is_url(inputs[0]) or holds_many_pages(inputs[0]):
            raise SettingsError("--url is for one saved page; give many pages their addresses in a JSON Lines crawl.")
        return replace(loading, url=url, url_source=os.path.abspath(inputs[0]))  # noqa: PTH100, as links keep names.


@dataclass(frozen=True)
class PageFlags(InputFlags):
    viewport: Viewport = None
    scripts: Scripts = False
    remote: Remote = False

    def assignments(self) -> list[str]:
        """Return the flags that stand for settings, as `--set` takes them."""
        switches = {SCRIPTS: self.scripts, REMOTE: self.remote}
        values = [f"{setting.name}=true" for setting, is_given in switches.items() if is_given]
        if self.viewport is None:
            return values
        name = self.viewport.strip().lower()
        found = re.fullmatch(r"(\d+)\s*[x×]\s*(\d+)", name)
        size = found.groups() if found else VIEWPORTS.get(name)
        if not size:
            choices = ", ".join(VIEWPORTS)
            raise SettingsError(f"--viewport takes {choices} or a size such as 1024x768, not {self.viewport!r}.")
        return [*values, f"{WIDTH.name}={size[0]}", f"{HEIGHT.name}={size[1]}"]


@dataclass(frozen=True)
class ContentFlags:
    markdown: WithMarkdown = False
    front_matter: FrontMatter = False
    no_links: NoLinks = False
    no_pictures: NoPictures = False
    no_tables: NoTables = False

    def assignments(self) -> list[str]:
        """Each flag turns its setting away from its default."""
        flags = {MARKDOWN: self.markdown, FRONT_MATTER: self.front_matter}
        flags |= {LINKS: self.no_links, PICTURES: self.no_pictures, TABLES: self.no_tables}
        return [f"{setting.name}={not setting.default}" for setting, is_given in flags.items() if is_given]


@dataclass(frozen=True)
class BatchFlags:
    processes: Jobs = 1
    scheduler: Scheduler = None
    resume: Resume = False
    retry_failed: RetryFailed = False
    output: Output = None


def read_settings(
    path: Path | None,
    assignments: Iterable[str] | None,
    method: str | None = None,
    model: Path | None = None,
    as_described: bool = False,
    no_render: bool = False,
    folder: Path | None = None,
) -> Settings:
    """With no `path`, the settings file that comes with the pages in `folder` is read."""
    values = {AS_DESCRIBED.name: "true"} if as_described else {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise SettingsError(f"--set takes NAME=VALUE, as in vips.pdoc=8, not {assignment!r}.")
        values[name] = value
    in_file = Settings.load(path) if path else own_settings(folder) if folder else Settings()
    settings = in_file.updated_everywhere(values, method=method).with_model(model or in_file.model)
    if no_render:
        settings = settings.updated_everywhere({RENDER.name: False})
    require_methods_that_can_run(settings)
    if settings.model:
        # A wrong file is wrong usage, to be told before the first page.
        load_model(settings.model)
        require_model_that_can_run(settings)
    print_messages([settings.warning])
    for permission in (SCRIPTS, REMOTE):
        if permission.name in values and settings[permission] and not settings[RENDER]:
            print_messages([f"{permission.name} has no effect here: it needs a browser, and {RENDER.name} is off."])
    if folder and not path:
        print_messages([note_on_permissions(folder, settings)])
    # The workers of a cluster outlive a command, and may hold the code of an earlier one.
    return settings.run_again() if is_users_method(settings.method) else settings
