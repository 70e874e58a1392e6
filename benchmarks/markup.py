"""How quickly the Markup and Steps panels answer on pages of 10,000 nodes.

python benchmarks/markup.py
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from driving import new_window, pause, print_times, until
from pages import long_page

from blocklens.core import Settings
from blocklens.gui.models.navigation import at_node
from blocklens.gui.shell.arrangements import Panel
from blocklens.gui.shell.window import Window


def seconds(window: Window, act: Callable[[], object]) -> float:
    """This is the processor time of the window's thread, until all is painted."""
    start = time.thread_time()
    act()
    window.repaint()
    taken = time.thread_time() - start
    pause(0.05)
    return taken


def time_page(window: Window, page: Path) -> None:
    inspection = window.inspection
    window.docks.bring_up(Panel.RESULT)
    window.loader.open(str(page))
    until(lambda: inspection.source == str(page) and inspection.scene and inspection.scene.account)
    scene, bar = inspection.scene, window.markup.verticalScrollBar()
    texts = scene.result.page.flow.texts
    times = {"open Markup": [seconds(window, lambda: window.docks.bring_up(Panel.MARKUP))]}
    times["find a clicked text's row"] = [
        seconds(window, lambda node=node: inspection.select(at_node(scene, node)))
        for node in texts[:: len(texts) // 20]
    ]
    times["scroll Markup"] = [seconds(window, lambda row=row: bar.setValue(row)) for row in range(0, 400, 20)]
    inspection.select(None)
    window.docks.bring_up(Panel.STEPS)
    times["a step of the method"] = [seconds(window, lambda: window.steps.advance(1)) for _ in range(20)]
    inspection.go_to_step(None)
    times["start VIPS on the page"] = [seconds(window, window.steps.enter_vips)]
    print_times(f"{page.stem}, {len(scene.result.page.snapshot):,} nodes", times)


def main() -> None:
    with new_window() as window, tempfile.TemporaryDirectory() as scratch:
        window.inspection.replace(Settings(method="expansion"))
        flat = Path(scratch) / "siblings.html"
        flat.write_text("".join(f"<p>This is paragraph {number} of a long page.</p>" for number in range(5000)))
        for page in (long_page(Path(scratch), 10), flat):
            time_page(window, page)


if __name__ == "__main__":
    main()
