"""Which files in a folder are pages, archives and crawls."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from blocklens.core.base.errors import PageError
from blocklens.core.base.wording import some_of
from blocklens.core.inputs.crawl import is_crawl, why_no_crawl
from blocklens.core.inputs.opening import opened
from blocklens.core.inputs.parts_folders import holds_parts
from blocklens.core.inputs.source import is_archive_name, is_page_name, starts_as_document, without_endings

# These are copies and sources of pages, as wget, editors and site generators leave them.
_NO_PAGE_ENDINGS = (".orig", ".bak", "~", ".md", ".tmp")


def files_in(folder: str, tell: Callable[[str], None] = lambda _: None) -> list[str]:
    """List them by name, and `tell` of crawls that give no page. Blocklens's own results and labels are neither."""
    paths, skipped = [], {}
    for path in _files_below(Path(folder)):
        if _is_input(path):
            paths.append(str(path))
        elif path.is_file() and not path.name.startswith(".") and (reason := why_no_crawl(path)):
            skipped[str(path)] = reason
    if skipped:
        tell(f"Skipped {some_of(list(skipped))}, where no page was found. {next(iter(skipped.values()))}")
    if not paths:
        raise PageError(f"{folder} is a folder with no pages in it.")
    return paths


def pages_in(folder: Path) -> list[Path]:
    """List the files that are named as pages, which are all that a workspace or a corpus holds."""
    return [path for path in _files_below(folder) if is_page_name(path.name)]


def _files_below(folder: Path) -> Iterator[Path]:
    """Yield them by name. The folders of saved pages' parts are passed over."""
    # macOS leaves a `._` twin of each file in archives and on foreign disks.
    paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith("._")]
    pages = {without_endings(path.name).lower(): path for path in paths if is_page_name(path.name)}
    for path in paths:
        if not path.is_dir():
            yield path
        elif not path.is_symlink() and not holds_parts(path, pages):
            yield from _files_below(path)


def _is_input(path: Path) -> bool:
    if is_page_name(path.name) or is_archive_name(path.name):
        return True
    if path.name.startswith(".") or path.name.lower().endswith(_NO_PAGE_ENDINGS) or not path.is_file():
        return False
    # wget names a page as its address does: `about`, `post.php` or `index.html?page=2`.
    with suppress(PageError), opened(str(path)) as (_, stream):
        return starts_as_document(stream.peek(1)) or is_crawl(path)
    return False
