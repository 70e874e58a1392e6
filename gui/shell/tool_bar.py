"""The tool bar: the page at the left, then the method, and the three arrangements at the right."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QToolBar, QWidget

from blocklens.gui.models.inspection import Inspection
from blocklens.gui.panels.method_chooser import MethodChooser
from blocklens.gui.shell.menus import Menus
from blocklens.gui.widgets.actions import keep
from blocklens.gui.widgets.icons import SIZE
from blocklens.gui.widgets.parts import button_for


class ToolBar(QToolBar):
    def __init__(self, inspection: Inspection, menus: Menus, address: QWidget, search: QWidget) -> None:
        super().__init__("Tool bar", movable=False, iconSize=QSize(SIZE, SIZE))
        self.setObjectName("Tool bar")
        self.toggleViewAction().setVisible(False)
        self.addWidget(button_for(menus.open))
        reload, stop = self.addWidget(button_for(menus.reload)), self.addWidget(button_for(menus.stop))
        keep(stop.setVisible, menus.stop.isEnabled, menus.stop.changed)
        keep(reload.setVisible, lambda: not menus.stop.isEnabled(), menus.stop.changed)
        self.addWidget(address)
        self.addWidget(button_for(menus.follow_links))
        search.setFixedWidth(190)
        self.addWidget(search)
        self.addSeparator()
        self.method = MethodChooser(inspection, "Method", lambda: inspection.settings.method, inspection.use_method)
        self.no_browser = button_for(menus.no_browser, "No browser")
        self.about_the_engine = [
            self.addWidget(one) for one in (self.method, self.no_browser, button_for(menus.compare))
        ]
        for action in (menus.undo, menus.redo):
            self.addWidget(button_for(action))
        self.addSeparator()
        for arrangement, action in menus.arrangements.items():
            self.addWidget(button_for(action, arrangement.value))
