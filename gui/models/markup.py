"""A snapshot's nodes as a Qt tree. A row is worked out only when a view asks for it, so a large page opens at once."""

from typing import Any

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from blocklens.core.base.nodes import totals_before
from blocklens.core.base.trace import Role
from blocklens.core.methods.expansion.patent import ExpandedBody, Group
from blocklens.core.page.snapshot import TEXT, Snapshot
from blocklens.gui.models.scene import Scene

Index = QModelIndex | QPersistentModelIndex
_LONGEST_TEXT, _LONGEST_VALUE, _MOST_ATTRIBUTES = 120, 40, 4


class Markup(QAbstractItemModel):
    """Each index has its node as its id. An element that holds only one text shows it in its own row."""

    def __init__(self, snapshot: Snapshot, parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot = snapshot
        self._children: dict[int, list[int]] = {}
        self._rows = {0: 0}

    def index(self, row: int, column: int, parent: Index = QModelIndex()) -> QModelIndex:  # noqa: B008
        siblings = self._children_of(parent)
        return self.createIndex(row, 0, siblings[row]) if column == 0 and 0 <= row < len(siblings) else QModelIndex()

    def parent(self, child: Index) -> QModelIndex:  # type: ignore[override]  # QObject has a `parent` too.
        node = self.snapshot.parents[child.internalId()] if child.isValid() else -1
        return self.createIndex(self._rows[node], 0, node) if node >= 0 else QModelIndex()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self._children_of(parent))

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 1

    def hasChildren(self, parent: Index = QModelIndex()) -> bool:  # noqa: B008
        return not parent.isValid() or self._has_rows(parent.internalId())

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self._line(index.internalId()) if role == Qt.ItemDataRole.DisplayRole else None

    def index_of(self, node: int) -> QModelIndex:
        """Return the node's row, or that of the nearest element around it where it has none."""
        index = self.index(0, 0)
        for inner in [node, *self.snapshot.ancestors(node)][-2::-1]:
            self._children_of(index)
            if inner not in self._rows:
                break
            index = self.createIndex(self._rows[inner], 0, inner)
        return index

    def _has_rows(self, node: int) -> bool:
        size = self.snapshot.ends[node] - node
        return size > 2 or (size == 2 and self.snapshot.tags[node + 1] != TEXT)

    def _children_of(self, parent: Index) -> list[int]:
        if not parent.isValid():
            return [0]
        node, snapshot = parent.internalId(), self.snapshot
        if node not in self._children:
            children = snapshot.children(node) if self._has_rows(node) else []
            children = [one for one in children if snapshot.tags[one] != TEXT or snapshot.texts[one].strip()]
            self._children[node] = children
            self._rows.update((child, row) for row, child in enumerate(children))
        return self._children[node]

    def _line(self, node: int) -> str:
        snapshot = self.snapshot
        if snapshot.tags[node] == TEXT:
            return _one_line(snapshot.texts[node], _LONGEST_TEXT)
        # Selectors are mostly made of these two, so they come first.
        attributes = sorted((snapshot.attributes[node] or {}).items(), key=lambda pair: pair[0] not in ("id", "class"))
        shown = [f'{name}="{_one_line(value, _LONGEST_VALUE)}"' for name, value in attributes[:_MOST_ATTRIBUTES]]
        tag = " ".join([snapshot.tags[node], *shown])
        has_one_text = snapshot.ends[node] == node + 2 and not self._has_rows(node)
        return f"<{tag}> {self._line(node + 1)}" if has_one_text else f"<{tag}>"


class Marks:
    """What the result has made of each node: the field that took its text, and the group that it is."""

    def __init__(self, scene: Scene) -> None:
        snapshot, layout = scene.result.page.snapshot, scene.tree.layout
        is_content = snapshot.mask(layout.leaves_among(layout.order))
        self._ends, self._contents = snapshot.ends, totals_before(is_content)
        findings = scene.result.findings.items()
        self._taken = {role: totals_before(is_content & snapshot.mask(one.nodes)) for role, one in findings}
        body = scene.finding(ExpandedBody)
        self.groups: dict[int, Group] = {int(group.nodes[0]): group for group in body.groups} if body else {}

    def field_of(self, node: int) -> tuple[Role, bool] | None:
        """Return the field that took most of a node's texts and pictures, and whether it took them all."""
        end = self._ends[node]
        counts = {role: totals[end] - totals[node] for role, totals in self._taken.items()}
        role = max(counts, key=counts.__getitem__)
        return (role, counts[role] == self._contents[end] - self._contents[node]) if counts[role] else None


def _one_line(text: str, limit: int) -> str:
    text = " ".join(text[: 2 * limit].split())
    return f"{text[:limit]}…" if len(text) > limit else text
