"""Time the window: its start, a drag of a slider on each page of a folder, and a page ten times the usual size.

    python benchmarks/window.py FOLDER

It needs a display, such as `xvfb-run -s '-screen 0 1366x768x24'` gives, and the `peers` extra.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from pathlib import Path
from statistics import median

from driving import new_window, pause, print_times, until
from pages import long_page
from PySide6.QtCore import QEvent, QObject

from blocklens.browser import capture
from blocklens.core import Settings, extract
from blocklens.core.inputs.folders import pages_in
from blocklens.gui.layers import SWITCHES
from blocklens.gui.shell.arrangements import Panel
from blocklens.gui.shell.window import Window

DRAGS = (
    ("auto", "auto.min_score", 4),
    ("regions", "regions.min_density", 4),
    ("sampling", "sampling.min_probability", 1),
    ("expansion", "expansion.limit", 1),
    ("auto", "vips.pdoc", 1),
)
"""A method, a slider, and how many of its steps a move is."""
FRAME = 1 / 60
# The program as it is, but that it ends once the overlay has drawn a result.
UNTIL_ANALYSED = """
import os
from blocklens.gui.view import overlay
paint = overlay.paint_scene
overlay.paint_scene = lambda *arguments: (paint(*arguments), print(flush=True), os._exit(0))
from blocklens.cli.app import main
main()
"""


class Painted(QObject):
    """What the overlay last drew. `until` looks only when the whole window has been painted."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.shown: tuple[str, Settings] | None = None
        self.top = 0.0
        window.page_view.overlay.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and (scene := self._window.inspection.scene):
            self.shown = scene.result.source, scene.result.settings
            self.top = self._window.page_view.overlay.origin.y()
        return False

    def wait(self, page: Path) -> float:
        return until(lambda: self.shown == (str(page), self._window.inspection.settings))


def time_start() -> list[float]:
    times = []
    for _ in range(7):
        with tempfile.TemporaryDirectory() as scratch:
            start, environment = time.perf_counter(), os.environ | {"XDG_CONFIG_HOME": scratch}
            with subprocess.Popen(
                [sys.executable, "-c", UNTIL_ANALYSED], env=environment, stdout=subprocess.PIPE
            ) as program:
                program.stdout.readline()
                times.append(time.perf_counter() - start)
    return times


def show(window: Window, painted: Painted, page: Path, method: str) -> None:
    window.inspection.replace(Settings(method=method))
    if window.loader.source != str(page):
        window.loader.open(str(page))
    window.docks.bring_up(Panel.SETTINGS)
    painted.wait(page)
    until(lambda: not window.inspection.is_busy)
    pause(0.1)


def time_drags(window: Window, painted: Painted, pages: list[Path]) -> dict[str, list[float]]:
    """Each move follows the paint of the last by a frame, whatever the window has started in between."""
    times = defaultdict(list)
    for page in pages:
        for method, name, steps in DRAGS:
            show(window, painted, page, method)
            slider = window.settings.rows[name].slider
            slider.setSliderDown(True)
            first = slider.value()
            for move in (1, 2, 3, 2, 1, -1):
                start = time.perf_counter()
                slider.setValue(first + move * steps)
                painted.wait(page)
                times[f"`{name}`"].append(time.perf_counter() - start)
                pause(FRAME)
            slider.setSliderDown(False)
    return {"any of these": [one for some in times.values() for one in some], **times}


def time_scrolling(window: Window, painted: Painted, page: Path) -> list[float]:
    """Each frame, from the scroll bar's move to the overlay at its new place."""
    for layer in SWITCHES:
        window.inspection.show_layer(layer.name, True)
    bar, times = window.page_view.verticalScrollBar(), []
    for method in ("auto", "sampling", "expansion"):
        show(window, painted, page, method)
        for top in range(bar.maximum() // 2, bar.maximum() // 2 + 3000, 60):
            bar.setValue(top)
            times.append(until(lambda: abs(painted.top - bar.value()) < 10))
    return times


def print_growth(pages: list[Path]) -> None:
    print("| nodes | loaded and extracted, ms | the engine's peak, MB |\n|---|---|---|")
    for page in pages:
        times = []
        for _ in range(7):
            start = time.perf_counter()
            extract(capture(page)).record()
            times.append(time.perf_counter() - start)
        snapshot = capture(page)
        tracemalloc.start()
        extract(snapshot).record()
        print(f"| {len(snapshot):,} | {1000 * median(times):.0f} | {tracemalloc.get_traced_memory()[1] / 2**20:.1f} |")
        tracemalloc.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    pages = pages_in(parser.parse_args().folder.absolute())
    print_times("start", {"to the sample page analysed": time_start()})
    with new_window() as window, tempfile.TemporaryDirectory() as scratch:
        painted, sized = Painted(window), {size: long_page(Path(scratch), size) for size in (1, 10)}
        print_times(f"slider moved to overlay painted, {len(pages)} pages", time_drags(window, painted, pages))
        frames = {f"{size},000 nodes": time_scrolling(window, painted, page) for size, page in sized.items()}
        print_times("a frame of scrolling, with every layer on", frames)
        print_growth(list(sized.values()))


if __name__ == "__main__":
    main()
