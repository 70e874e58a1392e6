"""The extraction methods. A new one is a module with a `METHOD`, and its name in the list here."""

from importlib import import_module

from blocklens.core.methods.method import Method

_MODULES = [
    "auto",
    "regions",
    "sampling",
    "expansion",
]
METHODS: dict[str, Method] = {name: import_module(f"{__name__}.{name}").METHOD for name in _MODULES}
DEFAULT_METHOD = "auto"
