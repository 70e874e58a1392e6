"""The two wheels, and what the one for servers can do."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import PathDistribution

import pytest
from conftest import ARTICLE
from running import ROOT, run

PACKAGES = ["browser", "cli", "core", "gui", "resources"]
NOT_ON_A_SERVER = ["PySide6", "autograd", "lightgbm", "optuna", "scipy"]


@pytest.mark.parametrize("project", [".", "server"])
def test_a_wheel_holds_every_file_and_runs_from_any_folder(tmp_path, project):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in [*PACKAGES, "server"]:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", "build", "*.egg-info"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "main.py", "py.typed"):
        shutil.copy(ROOT / name, source)
    files = {path.relative_to(source).as_posix() for name in PACKAGES for path in (source / name).rglob("*.*")}
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source / project]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {f"blocklens/{name}" for name in files} <= set(wheel.namelist())
        wheel.extractall(site)
    required = " ".join(PathDistribution(next(site.glob("*.dist-info"))).requires)
    assert "numpy" in required
    assert [name for name in NOT_ON_A_SERVER if name in required] == (NOT_ON_A_SERVER if project == "." else [])
    command = [sys.executable, "-m", "blocklens.main", "extract", ARTICLE, "--no-render"]
    done = subprocess.run(command, capture_output=True, cwd=site, check=True)
    assert json.loads(done.stdout)["title"].startswith("How a tide mill")


@pytest.fixture
def on_server(tmp_path):
    """Run a command where the libraries of the full install cannot be found."""
    (hook := tmp_path / "hook").mkdir()
    (hook / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({NOT_ON_A_SERVER}))")
    env = {"PYTHONPATH": os.pathsep.join([str(hook), os.environ.get("PYTHONPATH", "")])}
    return lambda *arguments: run(*arguments, env=env, cwd=tmp_path)


def test_a_server_extracts_reports_and_scores(on_server, corpus):
    assert "Twice a day" in json.loads(on_server("extract", ARTICLE, "--no-render").stdout)["body"]
    assert b"of 1 page" in on_server("report", ARTICLE, "--no-render").stdout
    assert json.loads(on_server("evaluate", corpus, "--no-render", "--json").stdout)["body"] > 0.5


@pytest.mark.parametrize(
    "arguments",
    [
        ["open"],
        ["extract", ARTICLE],
        ["add", "new", ARTICLE],
        ["tune", "new", "-o", "a.toml"],
        ["train", "new", "-o", "a.model"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_command_that_needs_more_says_what_to_install(on_server, tmp_path, arguments):
    done = on_server(*arguments)
    assert done.returncode == 2
    assert b"which this install lacks: run `pip install .`" in done.stderr
    assert not (tmp_path / "new").exists()
