"""`--timeout` cuts off whatever is slow, and costs that page alone."""

import json
import os
import signal
import time

import pytest
from conftest import ARTICLE, CHINESE

from blocklens.browser import capture
from blocklens.core import PageError
from blocklens.core.base import deadline
from blocklens.core.base.workers import WorkerPool
from blocklens.core.export import FORMATS, Format

pytestmark = pytest.mark.skipif(not deadline.has_alarm(), reason="Without an alarm, pages are read in other processes.")


def never_end(*_):
    time.sleep(600)


@pytest.fixture(autouse=True)
def _no_time_to_start(monkeypatch):
    monkeypatch.setattr(deadline, "_START_SECONDS", 0)


@pytest.mark.parametrize("flags", [["--no-render", CHINESE], ["--method", "expansion"]])
def test_writing_a_page_is_cut_off(call, monkeypatch, flags):
    def page(result):
        return never_end() if result.source == str(ARTICLE) else "done"

    monkeypatch.setitem(FORMATS, "text", Format("text", "Text", page))
    timeout = 1 if "--no-render" in flags else 4
    status, out, error = call("extract", ARTICLE, *flags, "--format", "text", "--timeout", timeout)
    assert (status, error) == (1, f"{ARTICLE} was not done within the timeout of {timeout} seconds.\n")
    assert out == ("done" if CHINESE in flags else "")


def test_a_page_that_is_cut_off_has_a_record(call, monkeypatch):
    monkeypatch.setattr("blocklens.cli.jobs.measure", never_end)
    status, out, _ = call("extract", ARTICLE, "--no-render", "--timeout", 0.1)
    assert status == 1
    assert "timeout" in json.loads(out)["error"]


def test_reading_a_file_is_cut_off_and_a_programs_own_alarm_is_kept(qapp, monkeypatch):
    monkeypatch.setattr("blocklens.core.inputs.listing.read_document", never_end)
    handler = signal.signal(signal.SIGALRM, never_end)
    signal.alarm(500)
    try:
        with pytest.raises(PageError, match="timeout"):
            capture(ARTICLE, timeout=0.1)
    finally:
        left, kept = signal.alarm(0), signal.signal(signal.SIGALRM, handler)
    assert left > 400
    assert kept is never_end


def add_up_in_c(count):
    with deadline.time_limit(0.1):
        return sum(range(count)) and os.getpid()


def test_a_worker_that_is_stuck_in_c_is_replaced():
    with WorkerPool(1) as workers:
        outcomes = workers.map(add_up_in_c, [2, 10**15, 2], lambda _: "died", lambda _: "timed out")
        before, stuck, after = outcomes
    assert stuck == "timed out"
    assert isinstance(after, int)
    assert before != after
