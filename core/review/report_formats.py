"""A report as HTML, CSV, JSON or plain text. Each is made piece by piece, and never held whole."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from blocklens import resources
from blocklens.core.base.files import replacing
from blocklens.core.base.wording import counted, quoted
from blocklens.core.export.spreadsheet import REPORT_COLUMNS, inert
from blocklens.core.inputs.source import is_url
from blocklens.core.review.report import Finding, Findings, Report, SiteReport

_LINES_IN_A_CELL = 8


def save_report(report: Report, path: Path, form: str) -> None:
    """`form` is html or csv."""
    with replacing(path) as file:
        for piece in {"html": as_html, "csv": as_csv}[form](report):
            file.write(piece.encode(errors="backslashreplace"))


def as_html(report: Report) -> Iterator[str]:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"counted": counted, "first_of": islice, "number": "{:,}".format}
    environment.tests["url"] = is_url
    return environment.from_string(resources.REPORT.read_text("utf-8")).generate(report=report)


def as_csv(report: Report) -> Iterator[str]:
    # Without the byte order mark, Excel misreads UTF-8.
    yield "\ufeff" + _csv_line(*REPORT_COLUMNS)
    for site in report.sites():
        for rule in site.rules:
            finding = "stopped rule" if rule["stopped"] else "rule"
            detail = f"{rule['kind']} {rule['selector']} for {rule['scope']}"
            yield _csv_line(site.site, finding, "", "", "", detail, str(rule["covered"]), str(rule["matched"]))
        for page in site.suspects:
            yield _page_line(site, "suspect", page, "\n".join(page["reasons"]))
        for page in site.duplicates:
            for source in page["copies"]:
                copy = {"source": source, "url": "", "title": ""}
                yield _page_line(site, "duplicate", copy, f"The same body as {page['source']}")
        for page in site.changes:
            sides = ("Lost", page["lost"]), ("Gained", page["gained"])
            lines = [f"{verb} {quoted(line, 200)}" for verb, some in sides for line in some[:_LINES_IN_A_CELL]]
            yield _page_line(site, "change", page, "\n".join([", ".join(page["fields"]), *lines]))


def as_json(report: Report) -> Iterator[str]:
    yield f'{{"pages": {report.pages}, "since": {json.dumps(report.since)}, "sites": ['
    for number, site in enumerate(report.sites()):
        yield f'{"," if number else ""}\n{{"site": {json.dumps(site.site)}, "pages": {site.pages}'
        yield f', "rules": {json.dumps(site.rules)}'
        for name in ("suspects", "duplicates", "changes"):
            yield from _json_list(name, getattr(site, name))
        yield "}"
    yield "]}\n"


def as_text(report: Report) -> Iterator[str]:
    """Each site with a finding gets a line, as in the window's list."""
    for site in report.sites():
        counts = {"suspect": site.suspects, "duplicated page": site.duplicates, "changed page": site.changes}
        if found := ", ".join(counted(len(some), noun) for noun, some in counts.items() if some):
            worst = next((f" {page['reasons'][0]}" for page in site.suspects), "")
            line = f"{site.site or 'No site'}, {counted(site.pages, 'page')}: {found}.{worst}"
            # A page's control characters would act on the terminal.
            yield "".join(filter(str.isprintable, line)) + "\n"
    yield from (f"{sentence}\n" for sentence in report.sentences)


def _json_list(name: str, findings: Findings) -> Iterator[str]:
    yield f', "{name}": ['
    yield from ((", " if number else "") + json.dumps(finding) for number, finding in enumerate(findings))
    yield "]"


def _page_line(site: SiteReport, finding: str, page: Finding, detail: str) -> str:
    return _csv_line(site.site, finding, page["source"], page["url"] or "", page["title"], detail, "", "")


def _csv_line(*cells: str) -> str:
    # Quotes keep a cell whole where the spreadsheet parts cells at semicolons.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL).writerow(map(inert, cells))
    return line.getvalue()
