"""Batches that are interrupted, killed and resumed, here and on Dask."""

import json
import os
import shutil
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

import psutil
import pytest
from conftest import ARTICLE
from running import run, start, wait_until

from blocklens.core.base.workers import WorkerDied, WorkerPool

pytestmark = pytest.mark.skipif(os.name != "posix", reason="These send POSIX signals.")


@pytest.fixture
def inputs(server, tmp_path):
    """Eight pages. The fifth is held back until the server's `closing` is set."""
    pages = [str(shutil.copy(ARTICLE, tmp_path / f"{i}.html")) for i in range(7)]
    server.page("/slow", ARTICLE.read_text("utf-8"))
    return [*pages[:4], f"{server.url}/slow", *pages[4:]]


def written(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def are_gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


@pytest.mark.parametrize("how", ["Ctrl-C", "terminate", "kill"])
@pytest.mark.starts_browser
def test_a_stopped_batch_leaves_no_process_and_resumes(inputs, server, tmp_path, how):
    arguments = ["extract", *inputs, "--method", "regions", "--jobs", "2", "-o", out := tmp_path / "out.jsonl"]
    with start(*arguments) as batch:
        wait_until(lambda: "/slow" in server.paths and len(written(out)) == 4)
        children = psutil.Process(batch.pid).children(recursive=True)
        if how == "kill":
            batch.kill()
        elif how == "terminate":
            batch.terminate()
            assert (batch.wait(30), batch.stderr.read()) == (143, b"")
        else:
            os.killpg(batch.pid, signal.SIGINT)
            assert (batch.wait(30), batch.stderr.read()) == (130, b"")
    wait_until(lambda: are_gone(children))
    if how != "kill":
        return
    server.closing.set()
    out.write_bytes(out.read_bytes() + b'{"source": "half a rec')
    os.remove(inputs[0])  # noqa: PTH107
    assert run(*arguments, "--resume").returncode == 0
    assert [(one["source"], one["error"]) for one in written(out)] == [(source, None) for source in inputs]


def test_a_worker_is_replaced_at_the_end_of_its_lifetime():
    with WorkerPool(1, most_jobs=2) as workers:
        first, second, third, fourth = (workers.processes[0].call(os.getpid) for _ in range(4))
        assert first == second != third == fourth
        assert not psutil.pid_exists(first)


def die_while_sending_the_result():
    def send_part(connection, data):
        os.write(connection.fileno(), (10**6).to_bytes(4, "big"))
        os.kill(os.getpid(), signal.SIGKILL)

    Connection._send_bytes = send_part


def test_a_worker_that_dies_while_sending_does_not_hold_up_the_next_job():
    with ThreadPoolExecutor(1) as thread, WorkerPool(1) as workers:
        with pytest.raises(WorkerDied):
            workers.processes[0].call(die_while_sending_the_result)
        assert thread.submit(workers.processes[0].call, abs, -1).result(45) == 1


@pytest.mark.parametrize("command", [["segment"], ["extract", "--method", "regions"]])
def test_resume_refuses_the_output_of_another_job(call, tmp_path, command):
    call("extract", ARTICLE, "--no-render", "-o", out := tmp_path / "out.jsonl")
    status, _, error = call(*command, ARTICLE, ARTICLE, "--resume", "-o", out)
    assert (status, len(written(out))) == (2, 1)
    assert "another command or method" in error


def test_a_mistyped_input_leaves_the_last_results(call, tmp_path):
    (out := tmp_path / "out.jsonl").write_text("results")
    status, _, error = call("extract", tmp_path / "pagse", "-o", out)
    assert (status, out.read_text()) == (1, "results")
    assert "no file at" in error


def test_resume_refuses_the_output_of_other_inputs(call, tmp_path):
    (out := tmp_path / "out.jsonl").write_text('{"source": "other.html", "method": "auto", "error": null}\n')
    status, _, error = call("extract", ARTICLE, "--resume", "-o", out)
    assert (status, len(written(out))) == (2, 1)
    assert "is from other inputs" in error


@pytest.mark.starts_browser
def test_a_worker_that_dies_costs_its_page_alone(inputs, server, tmp_path):
    with start("extract", *inputs, "--method", "regions", "-o", out := tmp_path / "out.jsonl") as batch:
        wait_until(lambda: "/slow" in server.paths)
        next(one for one in psutil.Process(batch.pid).children() if one.children()).kill()
        assert batch.wait(60) == 1
    assert [bool(one["error"]) for one in written(out)] == [source == inputs[4] for source in inputs]


@pytest.mark.starts_browser
def test_ctrl_c_closes_the_window_and_leaves_no_process(workspace, tmp_path):
    env = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path)}
    with start(workspace.folder, env=env) as window:
        wait_until(lambda: len(list(workspace.cache.glob("*.gz"))) == 3)
        children = psutil.Process(window.pid).children(recursive=True)
        os.killpg(window.pid, signal.SIGINT)
        assert window.wait(30) == 0
        assert b"Traceback" not in window.stderr.read()
    wait_until(lambda: are_gone(children))


@pytest.mark.starts_browser
def test_a_dask_cluster_loses_no_page_with_a_worker_killed(inputs, server, tmp_path):
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, local_directory=tmp_path, **options) as cluster:
        flags = ["--method", "regions", "--scheduler", cluster.scheduler_address, "-o", out := tmp_path / "out.jsonl"]
        with start("extract", *inputs, *flags) as batch:
            wait_until(lambda: "/slow" in server.paths)
            workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values()]
            waiting = next(one for one in workers if is_connected(one, server.server_port))
            children = waiting.children(recursive=True)
            waiting.kill()
            wait_until(lambda: are_gone(children))
            server.closing.set()
            assert batch.wait(90) == 0
    assert [(one["source"], bool(one["body"])) for one in written(out)] == [(source, True) for source in inputs]
    assert server.paths.count("/slow") == 2


@pytest.mark.starts_browser
def test_dask_workers_end_their_browsers_and_serve_the_next_batch(tmp_path):
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=1, local_directory=tmp_path, **options) as cluster:
        worker = psutil.Process(cluster.workers[0].pid)
        for _batch in range(2):
            assert run("segment", ARTICLE, "--scheduler", cluster.scheduler_address).returncode == 0
            wait_until(lambda: are_gone(worker.children(recursive=True)))


def is_connected(worker, port):
    return any(one.raddr and one.raddr.port == port for child in worker.children() for one in child.net_connections())


def test_a_scheduler_that_does_not_answer_is_told(call, monkeypatch):
    monkeypatch.setattr("blocklens.cli.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        status, _, error = call("extract", ARTICLE, "--scheduler", f"tcp://127.0.0.1:{bound.getsockname()[1]}")
    assert status == 2
    assert error.startswith("No Dask scheduler answers")
