"""What is kept of a crawl's pages, in memory and on disk, is never stale and survives damage."""

import gzip
import json
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from blocklens.core import Settings
from blocklens.core.base.progress import QUIET
from blocklens.core.inputs.listing import list_pages
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline import engine_cache
from blocklens.core.review import summary_cache
from blocklens.core.review.reviewer import Reviewer

IN_THIS_PROCESS = SimpleNamespace(processes=[SimpleNamespace(call=lambda job, *arguments: job(*arguments))])


class Crawl:
    def __init__(self, folder):
        self.path, self.page, self.cache = folder / "crawl.jsonl", folder / "a.html", folder / "cache" / "pages"
        self.path.write_text(json.dumps({"url": "https://a.example/", "path": "a.html"}))
        self.page.write_text("<title>Locks</title><h1>Locks</h1>")
        self.measured = 0

    def measure(self, page, loading):
        self.measured += 1
        return parse_input(page, loading)

    def title(self, method="expansion", **values):
        done, settings = [], Settings({f"expansion.{name}": one for name, one in values.items()}, method=method)
        tasks = [(one, [settings]) for one in list_pages(str(self.path))]
        Reviewer(self.measure, Loading()).summarise_all(IN_THIS_PROCESS, tasks, (), QUIET, done.extend)
        (summary,) = done[0][1]
        return summary.error or summary.title


@pytest.fixture
def crawl(tmp_path, monkeypatch):
    monkeypatch.setattr(summary_cache, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(engine_cache, "_kept", {})
    # A time limit needs the main thread, and tasks are handed out from others.
    monkeypatch.setattr("blocklens.core.review.reviewer.time_limit", lambda _: nullcontext())
    return Crawl(tmp_path)


def test_a_page_that_a_path_names_is_read_again_once_it_is_replaced(crawl):
    assert crawl.title() == "Locks"
    crawl.page.write_text("<title>Old weirs</title><h1>Old weirs</h1>")
    assert crawl.title() == "Old weirs"


def test_a_page_is_measured_once_even_where_its_engine_finds_no_room(crawl, monkeypatch):
    monkeypatch.setattr(engine_cache, "MOST_NODES", 0)
    assert [crawl.title(limit=limit) for limit in (3, 4, 3)] == ["Locks"] * 3
    assert crawl.measured == 1
    assert not engine_cache._kept


def test_a_kept_engine_needs_nothing_from_the_disk(crawl, monkeypatch):
    crawl.title(limit=3)
    monkeypatch.setattr(summary_cache, "MOST_BYTES", 0)
    summary_cache.trim_cache()
    assert not list(crawl.cache.iterdir())
    assert crawl.title(limit=4) == "Locks"
    assert crawl.measured == 1


def test_the_disk_holds_only_json(crawl):
    crawl.title()
    assert [type(json.loads(gzip.decompress(file.read_bytes()))) for file in crawl.cache.iterdir()] == [dict, dict]


@pytest.mark.parametrize("damage", [b"", b"\x80\x04N.", gzip.compress(b"[1]"), gzip.compress(b'{"a": {"b": 1}}')])
def test_a_damaged_file_is_worked_out_again(crawl, damage):
    crawl.title()
    engine_cache._kept.clear()
    for file in crawl.cache.iterdir():
        file.write_bytes(damage)
    assert crawl.title() == "Locks"
