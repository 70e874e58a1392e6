"""Whether changes are for every site or for the page's own, and the list of sites that have overrides."""

from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QSizePolicy, QTreeWidget, QTreeWidgetItem, QWidget

from blocklens.core.base.wording import counted
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.parts import button, column, named, plain_label, row


class SiteBar(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.scope = named(QComboBox(), "Which sites a change is for")
        self.scope.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.scope.activated.connect(lambda index: setattr(inspection, "for_site", bool(index)))
        self.dialog = SitesDialog(inspection, self)
        self.list_button = button("", "List the sites that have settings of their own", self.dialog.open, flat=True)
        line = row(self.scope, self.list_button)
        line.setStretch(0, 1)
        self.setLayout(line)
        inspection.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        site, count = self._inspection.site, len(self._inspection.all_settings.sites)
        scopes = ["Changes are for all sites"]
        if site:
            scopes.append(f"Changes are for {site} only")
        if scopes != [self.scope.itemText(i) for i in range(self.scope.count())]:
            self.scope.clear()
            self.scope.addItems(scopes)
        self.scope.setCurrentIndex(self._inspection.for_site)
        self.list_button.setText(f"◆ {counted(count, 'site')}")
        self.list_button.setVisible(bool(count))
        self.setVisible(bool(site or count))


class SitesDialog(QDialog):
    def __init__(self, inspection: Inspection, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Settings for single sites")
        self.resize(460, 320)
        self._inspection = inspection
        self.list = named(QTreeWidget(), "Overrides by site")
        self.list.setHeaderLabels(["Site and setting", "Value"])
        self.list.setColumnWidth(0, 300)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.remove = buttons.addButton("Remove", QDialogButtonBox.ButtonRole.ActionRole)
        self.remove.clicked.connect(self._remove)
        buttons.rejected.connect(self.reject)
        self.list.currentItemChanged.connect(lambda item: self.remove.setEnabled(item is not None))
        hint = plain_label(
            "A site's settings cover its subdomains too. Change them with one of its pages open.", dim=True
        )
        column(self, self.list, hint, buttons, margin=8)
        inspection.settings_changed.connect(lambda: self._refresh() if self.isVisible() else None)

    def open(self) -> None:
        self._refresh()
        super().open()

    def _refresh(self) -> None:
        self.list.clear()
        for site, overrides in sorted(self._inspection.all_settings.sites.items()):
            item = QTreeWidgetItem(self.list, [site])
            item.addChildren([QTreeWidgetItem([name, str(value).lower()]) for name, value in overrides.items()])
        self.list.expandAll()
        self.remove.setEnabled(False)

    def _remove(self) -> None:
        all_settings, item = self._inspection.all_settings, self.list.currentItem()
        if item is not None:
            site = (item.parent() or item).text(0)
            left = {
                name: one for name, one in all_settings.sites[site].items() if item.parent() and name != item.text(0)
            }
            self._inspection.replace(all_settings.with_site(site, left))
