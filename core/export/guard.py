"""Whether a path that the user has named may be written. Every command and dialog asks here before it starts work.

An output may replace earlier output. It never replaces a page, a crawl, settings or labels.
"""

import os
import re
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blocklens.core.base.errors import OutputError, PageError, SettingsError
from blocklens.core.export import is_clean_html, is_half_a_record
from blocklens.core.export.spreadsheet import is_report_csv
from blocklens.core.export.table import is_records_csv
from blocklens.core.inputs import crawl
from blocklens.core.inputs.decoding import decode
from blocklens.core.inputs.lines import starts_as_json
from blocklens.core.inputs.mhtml import is_mhtml
from blocklens.core.inputs.source import STANDARD_INPUT, is_crawl_name, is_page_name
from blocklens.core.inputs.url_lists import is_url_list
from blocklens.core.methods import file_of_method
from blocklens.core.methods.auto.model import load_model
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.settings import Settings

ENDINGS = {
    "jsonl": ("json", "jsonl", "ndjson", "jl"),
    "markdown": ("md", "markdown"),
    "text": ("txt",),
    "html": ("html", "htm"),
    "csv": ("csv",),
    "json": ("json",),
    "latex": ("tex",),
    "png": ("png",),
    "svg": ("svg",),
    "pdf": ("pdf",),
    "toml": ("toml",),
    "model": ("model",),
    "kinds": ("model",),
}
"""These are the formats that Blocklens writes, and the endings that name them. A dialog offers the first."""
_OTHER_ENDINGS = re.compile(
    r"\.(parquet|arrow|feather|avro|orc|xlsx?|ods|tsv|xml|ya?ml|sqlite3?|db|pkl|pickle|docx?|odt|epub|rtf|eps"
    r"|jpe?g|gif|webp|avif|bmp|tiff?|zip|tar|7z|gz|bz2|xz|zst|warc|wacz|mhtml?|mht|xhtml)"
)
MADE_BY = "Made by Blocklens"
"""A table or a drawing says this near its start, which tells it from a user's own paper or figure."""
_SETTING_NAMES = "|".join(map(re.escape, DECLARED))
_MARKS = {
    "json": re.compile(rb'\A{"version": "[^"]+", "pages": \d+, "sites": '),
    "latex": re.compile(rb"\A% " + MADE_BY.encode()),
    "csv": re.compile(rb"\A(\xef\xbb\xbf)?(id,site,status|method,figure,score|%s)," % _SETTING_NAMES.encode()),
    "markdown": re.compile(rb"\AScores on .+, by Blocklens "),
    "kinds": re.compile(rb"\APK.{28}content\.vocabulary", re.DOTALL),
    "png": re.compile(rb"tEXtSoftware\0" + MADE_BY.encode()),
    "svg": re.compile(f"<desc>{MADE_BY}".encode()),
    "pdf": re.compile(rb"/Creator \(\xfe\xff" + MADE_BY.encode("utf-16-be")),
}
_NOT_TEXT = ("png", "svg", "pdf", "model", "kinds")
_BYTES_READ = 2**16
_LINES_READ = 100
# A title, a blank line and the body's lines, up to the end or to the next page.
_TEXT_OUTPUT = re.compile(rb".+\n\n(?:.+\n)+(?:.*\Z|\n\f)")
_TAG = re.compile(r"\s*<[!?a-z]", re.IGNORECASE)


def format_named_by(path: Path) -> str | None:
    return next((form for form, endings in ENDINGS.items() if path.suffix.lower()[1:] in endings), None)


def check_output(path: Path, form: str, inputs: Iterable[str | Path | None] = ()) -> None:
    """Raise OutputError unless `path` may be written in that format. `inputs` are the files that the work reads."""
    checked_format(path, [form], inputs)


def checked_format(path: Path, forms: Sequence[str], inputs: Iterable[str | Path | None] = ()) -> str:
    """Check an output that may have one of several formats. Return the one that its name says, or else the first."""
    form = next((one for one in forms if path.suffix.lower()[1:] in ENDINGS[one]), forms[0])
    try:
        if path.is_dir() or not path.absolute().parent.is_dir():
            raise OutputError(f"{path} cannot be written: it is a folder, or its folder does not exist.")
        if path.is_file():
            check_not_an_input(path.stat(), str(path), inputs)
            if content := _content_to_keep(path, form):
                raise OutputError(f"{path} holds {content}, and is left as it is. Name another output, or delete it.")
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror}.") from None
    if not _suits(path, form):
        *others, last = map(_usual_ending, forms)
        kind, endings = ("this", f"{', '.join(others)} or {last}") if others else (form, last)
        raise OutputError(f"{path} has the wrong ending for {kind} output; end its name in {endings}.")
    return form


def check_not_other_text(path: Path, form: str, advice: str) -> None:
    """A page's text or Markdown bears no mark, so `check_output` lets those two replace any plain text.

    Where that has not been asked for, the file must also be a table of methods, or be laid out as text output is.
    """
    with suppress(OSError):
        if path.is_file() and not _content_to_keep(path, form):
            with path.open("rb") as file:
                start = file.read(_BYTES_READ)
            if start.strip() and not _MARKS.get(form, _TEXT_OUTPUT).match(start):
                raise OutputError(f"{path} holds text that may be your own. {advice}")


def files_read_under(settings: Settings) -> list[str | Path | None]:
    """These count among the inputs: the model, a user's extractor, and stored predictions."""
    return [settings.model, *map(file_of_method, settings.methods)]


def check_not_an_input(output: os.stat_result, name: str, inputs: Iterable[str | Path | None]) -> None:
    if stat.S_ISREG(output.st_mode) and output.st_size and any(_is_file(one, output) for one in inputs if one):
        raise OutputError(f"{name} is one of the inputs, and writing to it would destroy it.")


def _is_file(name: str | Path, file: os.stat_result) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        return os.path.samestat(file, os.fstat(sys.stdin.fileno()) if name == STANDARD_INPUT else Path(name).stat())
    return False


def _suits(path: Path, form: str) -> bool:
    """An ending that names no format, such as `.out`, suits them all."""
    ending = path.suffix.lower()
    if ending[1:] in ENDINGS[form] or (ending, form) == (".gz", "model"):
        return True
    if ending == ".txt":
        return form not in _NOT_TEXT
    return not (format_named_by(path) or _OTHER_ENDINGS.fullmatch(ending))


def _usual_ending(form: str) -> str:
    return ".jsonl" if form == "jsonl" else f".{ENDINGS[form][0]}"


def _content_to_keep(path: Path, form: str) -> str:
    """Say what the file holds, unless that is nothing or could be earlier output."""
    with path.open("rb") as file:
        is_json, start = starts_as_json(file), file.read(_BYTES_READ)
    text = decode(start).rstrip("\0")
    if not text.strip() or is_clean_html(text) or is_report_csv(text) or is_records_csv(text):
        return ""
    if form in _MARKS and _MARKS[form].search(start):
        return ""
    if form in ("latex", "png", "svg", "pdf") and format_named_by(path) == form:
        return "a document or a drawing that Blocklens did not make"
    if path.name == "truth.jsonl":
        return "labels"
    if is_page_name(path.name) or is_mhtml(start) or (_TAG.match(text) and format_named_by(path) != "markdown"):
        return "a page"
    if "\0" in text or text.startswith("WARC/"):
        return "" if form == "model" and _is_model(path) else "an archive or other data"
    if is_json or is_crawl_name(path.name):
        return "a crawl, labels or other JSON that is not Blocklens output" if _has_other_json(path) else ""
    if form == "toml":
        # Settings are saved into the file as it stands, so it has to be a sound one.
        Settings.load(path)
        return ""
    if _is_toml(text):
        return "settings"
    if _lists_mostly_urls(path.name, text):
        return "a list of URLs"
    if form == "csv" == format_named_by(path):
        return "a table that Blocklens did not make"
    return "" if form in ("text", "markdown") else "plain text"


def _has_other_json(path: Path) -> bool:
    with suppress(PageError):
        return not all(map(_may_be_result, islice(crawl.lines_of(str(path)), _LINES_READ)))
    return True


def _may_be_result(line: crawl.CrawlLine) -> bool:
    try:
        fields = line.fields()
    except PageError:
        return is_half_a_record(line.content) or not line.content.lstrip().startswith((b"{", b"["))
    return crawl.is_result(fields) and "error" in fields


def _is_model(path: Path) -> bool:
    with suppress(SettingsError):
        return load_model(str(path)) is not None
    return False


def _is_toml(text: str) -> bool:
    with suppress(TOMLKitError):
        return bool(tomlkit.parse(text))
    return False


def _lists_mostly_urls(name: str, text: str) -> bool:
    """A list may have headings and remarks among its addresses."""
    rows = [row for row in text.splitlines() if row.strip() and not row.startswith("#")]
    return bool(rows) and 2 * sum(is_url_list(name, row) for row in rows) >= len(rows)
