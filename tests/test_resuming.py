"""`--resume` and `--retry-failed`."""

import codecs
import json
import shutil
from functools import partial
from pathlib import Path

import pytest
from conftest import ARTICLE

from blocklens.cli import resume_file
from blocklens.cli.jobs import Outcome
from blocklens.cli.resuming import FailedRecord, replace_failed
from blocklens.core.inputs.listing import Input


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def pages(tmp_path):
    return [shutil.copy(ARTICLE, tmp_path / f"{number}.html") for number in range(4)]


@pytest.fixture
def batch(call, pages, out):
    return lambda *flags: call("extract", *pages, "--no-render", "-o", out, *flags)


def keep_lines(path, count):
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:count]))
    return b"".join(lines)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "expansion.limit=7"], "expansion.limit was 5, and is now 7"),
        ([], "expansion.limit was 5, and is now its default"),
        (["--set", "expansion.limit=5", "--encoding", "gbk"], "--encoding was its default"),
    ],
)
def test_other_settings_are_refused(batch, out, flags, message):
    batch("--set", "expansion.limit=5")
    whole = keep_lines(out, 2)
    status, _, error = batch("--resume", *flags)
    assert (status, out.read_bytes().count(b"\n")) == (2, 2)
    assert message in error
    assert batch("--resume", "--set", "expansion.limit=5", "--timeout", "99") == (0, "", "")
    assert out.read_bytes() == whole


def test_a_stored_note_of_the_settings_is_read_and_a_newer_one_refused(batch, out):
    batch = partial(batch, "--method", "expansion")
    batch()
    shutil.copy(Path(__file__).parent / "stored" / "2" / "batch.resume", resume_file.path_for(out))
    assert batch("--resume")[0] == 2
    assert batch("--resume", "--set", "expansion.limit=5") == (0, "", "")
    resume_file.path_for(out).write_text('{"version": 99}')
    assert "a newer Blocklens" in batch("--resume")[2]


def test_an_output_with_no_note_of_its_settings_resumes_with_a_message(batch, out):
    batch()
    whole = keep_lines(out, 2)
    resume_file.path_for(out).unlink()
    status, _, error = batch("--resume")
    assert (status, out.read_bytes()) == (0, whole)
    assert "It is not known" in error


def test_failed_pages_are_tried_again_in_their_places(batch, pages, out):
    batch()
    whole = out.read_bytes()
    for page in (pages[0], pages[2]):
        page.unlink()
    assert batch()[0] == 1
    keep_lines(out, 3)
    for page in (pages[0], pages[2]):
        shutil.copy(ARTICLE, page)
    status, _, error = batch("--resume")
    assert status == 1
    assert "2 failed pages; use --retry-failed" in error
    keep_lines(out, 3)
    pages[1].unlink()
    assert batch("--retry-failed") == (0, "", "")
    assert out.read_bytes() == whole


def test_an_interrupted_retry_loses_nothing(out):
    def outcomes():
        yield Outcome("mended\n")
        raise KeyboardInterrupt

    out.write_bytes(b"a\nb\nc\nd\n")
    with pytest.raises(KeyboardInterrupt):
        replace_failed(out, [FailedRecord(Input("a"), 0, 2), FailedRecord(Input("c"), 4, 6)], outcomes())
    assert out.read_bytes() == b"mended\nb\nc\nd\n"


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b"\n\n"),
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.rstrip(),
        lambda data: data + b"\0" * 50,
    ],
)
def test_an_output_that_an_editor_or_a_power_cut_has_touched_resumes(batch, pages, out, resave):
    batch()
    keep_lines(out, 2)
    out.write_bytes(resave(out.read_bytes()))
    pages[0].unlink()
    assert batch("--resume") == (0, "", "")
    records = map(json.loads, filter(None, out.read_bytes().splitlines()))
    assert [record["source"] for record in records] == list(map(str, pages))


def test_an_output_in_another_encoding_is_refused_and_kept(batch, out):
    batch()
    out.write_bytes(resaved := out.read_text("utf-8").encode("utf-16"))
    status, _, error = batch("--resume")
    assert (status, out.read_bytes()) == (2, resaved)
    assert "not UTF-8" in error


def write_crawl(path, *texts):
    path.write_text("".join(json.dumps({"html": text and f"<p>{text}</p>"}) + "\n" for text in texts))


@pytest.fixture
def crawl(tmp_path):
    return tmp_path / "crawl.jsonl"


@pytest.fixture
def crawl_batch(call, crawl, out):
    return lambda *flags: call("extract", crawl, "--no-render", "--method", "expansion", "-o", out, *flags)


def test_a_crawl_that_was_replaced_is_refused(crawl_batch, crawl, out):
    write_crawl(crawl, "Locks", "Weirs")
    crawl_batch()
    results = out.read_bytes()
    write_crawl(crawl, "Locks", "Mills", "Barges")
    assert "#2 has changed" in crawl_batch("--resume")[2]
    assert out.read_bytes() == results


def test_a_page_that_was_replaced_is_refused_after_any_number_of_resumes(batch, pages, out):
    batch()
    keep_lines(out, 1)
    batch("--resume")
    pages[2].write_text("<p>Another page")
    assert "2.html has changed" in batch("--resume")[2]


def test_a_crawl_may_grow_and_have_its_failed_lines_mended(crawl_batch, crawl, out):
    write_crawl(crawl, "Locks", "")
    crawl_batch()
    write_crawl(crawl, "Locks", "Weirs", "Barges")
    assert crawl_batch("--retry-failed") == (0, "", "")
    assert crawl_batch("--resume") == (0, "", "")
    assert len(out.read_bytes().splitlines()) == 3


def test_stored_checksums_are_read(crawl_batch, crawl, out):
    write_crawl(crawl, "Mills", "Barges")
    crawl_batch()
    shutil.copy(Path(__file__).parent / "stored" / "3" / "batch.resume", resume_file.path_for(out))
    assert "#1 has changed" in crawl_batch("--resume")[2]
    write_crawl(crawl, "Locks", "Weirs")
    assert crawl_batch("--resume") == (0, "", "")
