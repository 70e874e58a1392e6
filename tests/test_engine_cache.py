"""What is kept of a page, in memory and on disk, gives exactly what a fresh engine gives, and is never stale."""

import errno
import gzip
import json

import pytest
from conftest import PAGES

from blocklens.core import Rule, Settings
from blocklens.core.base.errors import PageError
from blocklens.core.inputs.listing import Input, list_pages
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline import engine_cache
from blocklens.core.pipeline.engine import Engine
from blocklens.core.pipeline.engine_cache import EngineCache
from blocklens.core.review.summary import summarise
from blocklens.core.workspace.snapshots import SnapshotCache

CHANGES = [{}, {"auto.min_score": 0.9}, {"auto.min_score": 0.1}, {"auto.in_posts": 0.9}, {"keywords.min_items": 1}]


class Reader:
    def __init__(self, measure=parse_input):
        self.cache, self.measured, self._measure = EngineCache(), 0, measure

    def measure(self, page, loading):
        self.measured += 1
        return self._measure(page, loading)

    def summary(self, page, settings):
        return self.cache.run(page, Loading(), settings, self.measure, lambda result, _: summarise(result), 1)


@pytest.fixture
def crawled(tmp_path):
    (tmp_path / "crawl.jsonl").write_text(json.dumps({"url": "https://a.example/", "path": "a.html"}))
    (tmp_path / "a.html").write_text("<title>Locks</title><h1>Locks</h1><p>The gates open at six.<p class=ad>Buy now.")
    return next(list_pages(str(tmp_path / "crawl.jsonl")))


@pytest.mark.parametrize("folder", sorted(PAGES.iterdir()), ids=lambda folder: folder.name)
def test_a_threshold_needs_no_second_reading_and_gives_what_the_engine_gives(folder):
    reader, page = Reader(), Input(str(folder / "page.html"))
    snapshot = parse_input(page, Loading())
    for values in CHANGES:
        assert reader.summary(page, Settings(values)) == summarise(Engine(snapshot).run(Settings(values)))
    assert reader.measured == 1


@pytest.mark.parametrize(
    ("method", "values"),
    [
        ("auto", {"auto.min_score": 0.99}),
        ("regions", {"regions.min_density": 0.9}),
        ("expansion", {"expansion.limit": 2}),
        ("sampling", {"vips.pdoc": 3}),
    ],
)
def test_each_method_runs_on_a_kept_page_that_was_rendered(article, method, values):
    reader, page = Reader(lambda *_: article), Input(article.source)
    for settings in (Settings(method=method), Settings(values, method=method)):
        assert reader.summary(page, settings) == summarise(Engine(article).run(settings))
    assert reader.measured == 1


def test_the_first_rule_reads_a_page_again_for_its_html_and_later_ones_do_not(crawled):
    reader = Reader()
    reader.summary(crawled, Settings())
    bodies = [reader.summary(crawled, Settings(rules=[Rule("a.example", "only", one)])).body for one in (".ad", "p")]
    assert bodies == ["Buy now.", "The gates open at six.\nBuy now."]
    assert reader.measured == 2


def test_a_page_that_a_path_names_is_read_again_once_it_is_replaced(crawled, tmp_path):
    reader = Reader()
    assert reader.summary(crawled, Settings()).title == "Locks"
    (tmp_path / "a.html").write_text("<title>Old weirs</title><h1>Old weirs</h1>")
    assert reader.summary(crawled, Settings()).title == "Old weirs"


def test_a_page_that_finds_no_room_is_read_each_time(crawled, monkeypatch):
    monkeypatch.setattr(engine_cache, "MOST_BYTES", 0)
    reader = Reader()
    assert [reader.summary(crawled, Settings(values)).title for values in CHANGES[:2]] == ["Locks"] * 2
    assert reader.measured == 2


def test_a_full_file_of_replaced_pages_is_emptied_and_used_again(crawled, tmp_path, monkeypatch):
    monkeypatch.setattr(engine_cache, "MOST_BYTES", 1)
    reader = Reader()
    reader.summary(crawled, Settings())
    (tmp_path / "a.html").write_text("<title>Old weirs</title><h1>Old weirs</h1>")
    assert [reader.summary(crawled, Settings(values)).title for values in CHANGES[:2]] == ["Old weirs"] * 2
    assert reader.measured == 2


def test_a_page_is_read_each_time_where_the_disk_is_full(crawled, monkeypatch):
    def fail(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(engine_cache, "TemporaryFile", fail)
    reader = Reader()
    assert [reader.summary(crawled, Settings(values)).title for values in CHANGES[:2]] == ["Locks"] * 2


def test_a_kept_page_serves_one_method_after_another(article):
    reader, page = Reader(lambda *_: article), Input(article.source)
    for settings in (Settings(method=name) for name in ("regions", "expansion", "sampling", "regions")):
        assert reader.summary(page, settings) == summarise(Engine(article).run(settings))


def test_a_page_that_does_not_load_is_tried_once(crawled):
    def fail(*_):
        raise PageError("It is damaged.")

    reader = Reader(fail)
    for values in CHANGES[:2]:
        with pytest.raises(PageError, match="damaged"):
            reader.summary(crawled, Settings(values))
    assert reader.measured == 1


def test_the_disk_holds_only_json(crawled, tmp_path):
    SnapshotCache(tmp_path / "cache", parse_input).snapshot(crawled, Loading())
    assert [type(json.loads(gzip.decompress(file.read_bytes()))) for file in (tmp_path / "cache").iterdir()] == [dict]


@pytest.mark.parametrize("damage", [b"", b"\x80\x04N.", gzip.compress(b"[1]"), gzip.compress(b'{"a": {"b": 1}}')])
def test_a_damaged_snapshot_is_measured_again(crawled, tmp_path, damage):
    cache = SnapshotCache(tmp_path / "cache", parse_input)
    texts = cache.snapshot(crawled, Loading()).texts
    for file in cache.folder.iterdir():
        file.write_bytes(damage)
    assert cache.snapshot(crawled, Loading()).texts == texts
