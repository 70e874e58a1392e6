"""The rows of the Crawl panel: a row for each site, and under the open site a row for each of its pages."""

from collections import Counter
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from blocklens.core.base.wording import counted, quoted, signed
from blocklens.core.review.overview import PageRow, SiteGroup
from blocklens.gui.layers.colours import GAINED, LOST
from blocklens.gui.widgets.icons import SIZE, icon

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
Row = SiteGroup | PageRow
_Detail = tuple[str, QColor | None]
_MOST_IN_TOOLTIP = 8


class Rows(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.groups: list[SiteGroup] = []
        self.rows: list[Row] = []
        self.open_site: str | None = None

    def show_groups(self, groups: list[SiteGroup]) -> None:
        self.beginResetModel()
        self.groups = groups
        self.rows = [row for one in groups for row in (one, *(one.rows if one.site == self.open_site else ()))]
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return " ".join([*heading_of(row), *(text for text, _ in details_of(row))])
        if role == _Role.ToolTipRole and isinstance(row, PageRow):
            return f"<span>{'<br>'.join(map(escape, _whole_story(row)))}</span>"
        return None


class RowPainter(QStyledItemDelegate):
    """A row has two lines: a name with a figure, and a reason or the text that is gained and lost."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.lineSpacing() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row, palette, rect = self._rows.rows[index.row()], option.palette, option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, palette.alternateBase())
        font, height = QFont(option.font), option.fontMetrics.lineSpacing()
        line = QRect(rect.left() + SIZE + 6, rect.top() + 4, rect.width() - SIZE - 12, height)
        if isinstance(row, SiteGroup):
            font.setBold(True)
            arrow = icon("down" if row.site == self._rows.open_site else "forward")
            arrow.paint(painter, rect.left() + 3, rect.top() + 3, SIZE, SIZE)
        else:
            line.adjust(10, 0, 0, 0)
            if row.suspicions:
                icon("warning").paint(painter, rect.left() + 12, rect.top() + 3, SIZE, SIZE)
        name, figure = heading_of(row)
        dim, width = palette.placeholderText().color(), option.fontMetrics.horizontalAdvance(figure) + 8
        painter.save()
        painter.setPen(dim)
        painter.drawText(line, Qt.AlignmentFlag.AlignRight, figure)
        _draw(painter, line.adjusted(0, 0, -width, 0), name, font, palette.text().color())
        details = details_of(row)
        for number, (text, colour) in enumerate(details):
            part = line.translated(number * line.width() // len(details), height)
            part.setWidth(line.width() // len(details) - 4)
            if colour:
                painter.fillRect(part.left(), part.top() + 2, 3, height - 3, colour)
                part.adjust(6, 0, 0, 0)
            _draw(painter, part, text, option.font, dim)
        painter.restore()


def heading_of(row: Row) -> tuple[str, str]:
    """Return the row's name and its figure."""
    if isinstance(row, SiteGroup):
        count = len(row.flagged)
        return row.site or "No site", f"{count:,} of {row.size:,}" if count else counted(row.size, "page")
    known = row.known
    address = urlsplit(known.summary.address if known.summary and known.summary.address else known.page.address)
    name = (known.summary.title if known.summary else "") or unquote(address.path) or Path(known.page.source).name
    if row.difference:
        return name, signed(*row.difference.amounts)
    return name, ""


def details_of(row: Row) -> list[_Detail]:
    if isinstance(row, SiteGroup):
        if row.flagged and row.flagged[0].difference:
            return _commonest(row.flagged)
        if row.flagged:
            return details_of(row.flagged[0])
        is_read = all(one.known.summary for one in row.rows)
        return [("Nothing looks wrong" if is_read else "Not read yet", None)]
    if row.difference:
        return _commonest([row])
    if row.suspicions:
        return [(row.suspicions[0].reason, None)]
    summary = row.known.summary
    return [(counted(len(summary.body), "character") if summary else "Not read yet", None)]


def telling_line(row: PageRow) -> str:
    """Return the text that the row's reason is about, where there is one."""
    if row.difference:
        return max([*row.difference.gained, *row.difference.lost], key=len)
    return next((one.line for one in row.suspicions if one.line), "")


def _commonest(rows: list[PageRow]) -> list[_Detail]:
    """Of all that the pages gain and lose, the line that makes up the most of each stands for it."""
    gained, lost = Counter[str](), Counter[str]()
    for difference in filter(None, (row.difference for row in rows[:50])):
        gained.update({line: len(line) for line in difference.gained})
        lost.update({line: len(line) for line in difference.lost})
    sides = ("+", gained, GAINED), ("−", lost, LOST)
    return [(f"{sign} {lines.most_common(1)[0][0][:200]}", colour) for sign, lines, colour in sides if lines]


def _whole_story(row: PageRow) -> list[str]:
    lines = [row.known.page.address or row.known.page.source, *(one.reason for one in row.suspicions)]
    for sign, some in (("+", row.difference.gained), ("−", row.difference.lost)) if row.difference else ():
        lines += [f"{sign} {quoted(line, 90)}" for line in some[:_MOST_IN_TOOLTIP]]
        lines += [f"{sign} and {len(some) - _MOST_IN_TOOLTIP:,} more"] if len(some) > _MOST_IN_TOOLTIP else []
    return lines


def _draw(painter: QPainter, rect: QRect, text: str, font: QFont, colour: QColor) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    shown = QFontMetrics(font).elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine, shown)
