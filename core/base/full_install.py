"""Saying what to install where a job needs a library that the install for servers leaves out."""

from importlib.util import find_spec

from blocklens.core.base.errors import SetupError


def require_full_install(job: str, *modules: str, otherwise: str = "") -> None:
    """`job` is the subject of the error's sentence."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise SetupError(
            f"{job} needs {' and '.join(missing)}, which this install lacks: "
            f"run `pip install .` in a clone of Blocklens{otherwise and ', or '}{otherwise}."
        )
