"""The extraction methods. A new one is a module with a `METHOD`, and its name in the list here."""

import threading

from blocklens.core.methods import expansion, regions, sampling
from blocklens.core.methods.auto import stages as auto
from blocklens.core.methods.method import Method
from blocklens.core.methods.outside.function import Function, names_function
from blocklens.core.methods.outside.libraries import LIBRARIES
from blocklens.core.methods.outside.output import Extractor
from blocklens.core.methods.outside.predictions import PREFIX, Predictions
from blocklens.core.methods.outside.stages import outside_method

OWN_METHODS: dict[str, Method] = {
    "auto": auto.METHOD,
    "regions": regions.METHOD,
    "sampling": sampling.METHOD,
    "expansion": expansion.METHOD,
}
METHODS = OWN_METHODS | {library.name: outside_method(library) for library in LIBRARIES}
"""These are all the methods with a fixed name. `method_named` also knows a user's function and predictions."""
DEFAULT_METHOD = "auto"

_extractors: dict[str, Extractor] = {library.name: library for library in LIBRARIES}
_outside_methods = {name: METHODS[name] for name in _extractors}
_revisions_seen = {0}
_lock = threading.RLock()


def is_users_method(name: str) -> bool:
    """Such a method runs a user's code or reads their file, so only the user may choose it, and never a file."""
    return name.startswith(PREFIX) or names_function(name)


def file_of_method(name: str) -> str | None:
    """Return the file of a user's predictions or function. A module is taken to be in the working folder."""
    if name.startswith(PREFIX):
        return name.removeprefix(PREFIX)
    module = name.rpartition(":")[0]
    if module.lower().endswith(".py"):
        return module
    return f"{module.replace('.', '/')}.py" if module else None


def method_named(name: str, revision: int = 0) -> Method:
    """Nothing is loaded until the method runs. A revision that is new to this process has it loaded afresh."""
    if name not in _extractors and not is_users_method(name):
        return METHODS[name]
    with _lock:
        if revision not in _revisions_seen:
            _revisions_seen.add(revision)
            stop_extractors()
        if name not in _extractors:
            _extractors[name] = Predictions(name) if name.startswith(PREFIX) else Function(name)
        if name not in _outside_methods:
            _outside_methods[name] = outside_method(_extractors[name])
        return _outside_methods[name]


def stop_extractors() -> None:
    """Ends the outside extractors' processes, even in the middle of a page, and forgets what they gave."""
    with _lock:
        for extractor in _extractors.values():
            extractor.forget()
        # An engine keeps results by stage, so it has none for the stages that are made from now on.
        _outside_methods.clear()
