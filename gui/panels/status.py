"""The status bar: the selection's path, passing messages, the page's size and the timings."""

from PySide6.QtWidgets import QLabel, QStatusBar

from blocklens.core.base.wording import counted
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.panels.breadcrumb import Breadcrumb
from blocklens.gui.widgets.parts import named


class StatusBar(QStatusBar):
    def __init__(self, inspection: Inspection, loader: Loader) -> None:
        super().__init__()
        self._inspection, self._loader = inspection, loader
        self.figures, self._zoom = named(QLabel(), "Timings"), named(QLabel(), "Zoom")
        self.setContentsMargins(0, 0, 6, 0)
        self.breadcrumb = Breadcrumb(inspection)
        self.setSizeGripEnabled(False)
        self.addWidget(self.breadcrumb, 1)
        self.addPermanentWidget(self.figures)
        self.addPermanentWidget(self._zoom)
        self._zoom.hide()
        inspection.status_message.connect(lambda sentence: self.showMessage(sentence, 6000))
        inspection.account_changed.connect(self._show_figures)
        loader.started.connect(lambda source: self.showMessage(f"Loading {source}…"))
        loader.ended.connect(self.clearMessage)

    def show_zoom(self, zoom: float) -> None:
        self._zoom.setText(f"· zoom {zoom:.0%}")

    def _show_figures(self) -> None:
        scene = self._inspection.scene
        self._zoom.show()
        if scene is None:
            self.figures.setText("Analysing…")
            return
        if scene.is_blind:
            self.figures.setText("labelling blind")
            return
        blocks = counted(len(scene.tree.leaves(scene.pdoc)), "block") if scene.is_rendered else "no browser"
        self.figures.setText(
            f"{counted(len(scene.result.page.snapshot), 'node')} · {blocks} · "
            f"load {self._loader.seconds * 1000:,.0f} ms · engine {self._inspection.seconds * 1000:,.0f} ms"
        )
