"""The install for servers: `pip install ./server`. It has no libraries for the window, a browser, tuning or training.

An extra can only add dependencies, and `pip install .` must bring the window. So this is a second way to build.
"""

import re
import tomllib
from pathlib import Path

from setuptools import setup

LEFT_OUT = {"PySide6", "PySide6-WebEngine", "autograd", "lightgbm", "optuna", "scipy"}

full = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text(encoding="utf-8"))
project, layout = full["project"], full["tool"]["setuptools"]
layout["package-data"]["blocklens"].append("LICENSE")

setup(
    name=project["name"],
    version=project["version"],
    description=project["description"],
    license_expression=project["license"],
    python_requires=project["requires-python"],
    install_requires=[one for one in project["dependencies"] if re.split(r"[\[<>=]", one)[0] not in LEFT_OUT],
    extras_require={name: project["optional-dependencies"][name] for name in ("dask", "extractors")},
    entry_points={"console_scripts": [f"{name} = {target}" for name, target in project["scripts"].items()]},
    package_dir={"blocklens": ".."},
    packages=layout["packages"],
    package_data=layout["package-data"],
)
