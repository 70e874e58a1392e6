"""With `pytest -p no:pytest-qt`, the engine's tests run, and a test is skipped as soon as it reaches for Qt."""

import sys

import pytest

_WINDOW_FIXTURES = {"qtbot", "make_window", "window", "open_folder"}


class SkipOnQtImport:
    def find_spec(self, name, path, target=None):
        if name in ("PySide6", "shiboken6"):
            pytest.skip("It needs Qt.", allow_module_level=True)


sys.meta_path.insert(0, SkipOnQtImport())


@pytest.fixture(scope="session")
def qapp():
    """Many tests ask for it that need a browser in only some of their cases."""


def pytest_collection_modifyitems(items):
    for item in items:
        if _WINDOW_FIXTURES & {*item.fixturenames} or item.get_closest_marker("starts_browser"):
            item.add_marker(pytest.mark.skip("It needs Qt."))
