"""The block tree. A row is open where its block is open on the page. Above the tree is the slider for PDoC."""

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QBrush, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from blocklens.core.base.trace import Role
from blocklens.core.inputs.loading import RENDER
from blocklens.core.vips.block import Block
from blocklens.core.vips.level import Level
from blocklens.core.vips.tree import Tree
from blocklens.core.vips.weights import PDOC
from blocklens.gui.layers.colours import POINTED, colour_of, faded
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene, Selection
from blocklens.gui.panels.setting_row import SettingRow
from blocklens.gui.widgets.parts import column, plain_label

_NAME, _DOC, _TEXT = range(3)
_NO_BLOCKS = "Blocks come from the page's layout, so with no browser there are none."


class _Item(QTreeWidgetItem):
    def __init__(self, block: Block) -> None:
        layout = block.tree.layout
        opening = layout.flow.line(block.nodes[:12])[:60] or ("(picture)" if not block.length else "")
        super().__init__([block.name, str(block.doc), opening])
        self.block = block
        if len(layout.leaves_among(block.nodes)) > 1:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class _LeftElidingDelegate(QStyledItemDelegate):
    """A name too long for its column loses its start, which the rows above it show."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideLeft


class BlockTree(QTreeWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self.setAccessibleName("Block tree")
        self.setIndentation(9)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self._inspection = inspection
        self._shown: tuple[Tree, int, Level] | None = None
        self._is_opening = False
        self._roles: dict[str, Role] = {}
        self._hovered: _Item | None = None
        self.rows: dict[str, _Item] = {}
        self.setHeaderLabels(["Block", "DoC", "Text"])
        self.setColumnWidth(_NAME, 150)
        self.header().setSectionResizeMode(_DOC, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(_DOC, 34)
        self.setItemDelegateForColumn(_NAME, _LeftElidingDelegate(self))
        self.why_empty = plain_label(_NO_BLOCKS, dim=True)
        column(self.viewport(), self.why_empty).addStretch()
        self.itemExpanded.connect(lambda item: self._open(item, True))
        self.itemCollapsed.connect(lambda item: self._open(item, False))
        self.itemEntered.connect(lambda item: inspection.hover(item.block))
        self.currentItemChanged.connect(self._select)
        inspection.result_changed.connect(self._show_result)
        inspection.level_changed.connect(self._show_level)
        inspection.selection_changed.connect(self._show_selection)
        inspection.hover_changed.connect(self._show_hover)

    @property
    def _scene(self) -> Scene | None:
        scene = self._inspection.scene
        return scene if scene and scene.is_rendered else None

    def showEvent(self, event: QShowEvent) -> None:
        self._show_result()
        self._show_selection()

    def leaveEvent(self, event: QEvent) -> None:
        self._inspection.hover(None)

    def _select(self, item: _Item | None) -> None:
        if item:
            self._inspection.select(Selection(item.block), reveal=True)

    def _open(self, item: _Item, is_open: bool) -> None:
        self._fill(item)
        self._is_opening = True
        self._inspection.open_block(item.block, is_open)
        self._is_opening = False

    def _show_level(self) -> None:
        """A row that the user has just opened is as it should be, and has to outlive its click."""
        if not self._is_opening:
            self._show_result()
            self._show_selection()
        elif scene := self._scene:
            self._shown = scene.tree, scene.pdoc, scene.level

    def _show_result(self) -> None:
        """Behind another tab, the tree waits until it is looked at."""
        if not self.isVisible():
            return
        scene = self._scene
        self.why_empty.setVisible(scene is not self._inspection.scene)
        chosen = scene.result.chosen if scene else {}
        before, self._roles = self._roles, {block.name: role for role in chosen for block in chosen[role]}
        shown = (scene.tree, scene.pdoc, scene.level) if scene else None
        if shown != self._shown:
            self._shown = shown
            self._rebuild(scene)
        for name in (before.keys() | self._roles.keys()) & self.rows.keys():
            self._mark(self.rows[name])

    def _rebuild(self, scene: Scene | None) -> None:
        position = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self.rows, self._hovered = {}, None
            if scene is None:
                return
            self.addTopLevelItem(self.rows.setdefault(scene.tree.root.name, _Item(scene.tree.root)))
            for block in scene.level.blocks(scene.tree.root, scene.pdoc):
                if scene.children_shown(block):
                    self._fill(self.rows[block.name])
                    self.rows[block.name].setExpanded(True)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def _fill(self, item: _Item) -> None:
        if item.childCount() or self._shown is None:
            return
        children = [self.rows.setdefault(block.name, _Item(block)) for block in item.block.divide()]
        for child in children:
            self._mark(child)
            if item.block.is_leaf(self._shown[1]):
                for number in (_NAME, _DOC, _TEXT):
                    child.setForeground(number, self.palette().placeholderText())
        item.addChildren(children)

    def _mark(self, item: _Item) -> None:
        role = self._roles.get(item.block.name)
        item.setBackground(_NAME, QBrush(faded(colour_of(role), 0.35)) if role else QBrush())
        item.setToolTip(_NAME, f"{item.block.name}: {role}" if role else item.block.name)

    def _show_selection(self) -> None:
        if not self.isVisible():
            return
        scene = self._scene
        block = scene.selection.block if scene and scene.selection else None
        current = self.currentItem()
        if block is not None and isinstance(current, _Item) and current.block.name == block.name:
            return
        with QSignalBlocker(self):
            if block:
                for ancestor in reversed(list(block.ancestors())):
                    self._fill(self.rows[ancestor.name])
                self.setCurrentItem(self.rows[block.name])
            else:
                self.setCurrentIndex(self.rootIndex())
        self.viewport().update()

    def _show_hover(self) -> None:
        scene = self._inspection.scene
        item = self.rows.get(scene.hovered.name) if scene and scene.hovered else None
        for one, brush in ((self._hovered, QBrush()), (item, QBrush(faded(POINTED, 0.2)))):
            if one:
                one.setBackground(_DOC, brush)
                one.setBackground(_TEXT, brush)
        self._hovered = item
        if item and not self.underMouse():
            with QSignalBlocker(self):
                self.scrollToItem(item)


class BlocksPanel(QWidget):
    def __init__(self, inspection: Inspection) -> None:
        super().__init__()
        self._inspection = inspection
        self.detail, self.tree = SettingRow(inspection, PDOC), BlockTree(inspection)
        # These would say what moving the slider does to the result, and it does nothing to it.
        self.detail.below.hide()
        self.detail.above.hide()
        column(self, self.detail, self.tree)
        inspection.settings_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.detail.refresh("" if self._inspection.settings[RENDER] else _NO_BLOCKS, "")
