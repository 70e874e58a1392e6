"""The rows of the Pages panel: a row for each site, and under the open site a row for each of its pages."""

from collections import Counter
from collections.abc import Mapping
from html import escape
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote, urlsplit

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from blocklens.core.base.wording import counted, quoted, signed
from blocklens.core.fields import noun_of
from blocklens.core.sets.overview import ALL_SITES, Overview, SiteGroup
from blocklens.core.sets.row import PageRow
from blocklens.core.workspace.entry import annotators_of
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
        self.overview = Overview()
        self.rows: list[Row] = []
        self.open_site: str | None = None

    def show_overview(self, overview: Overview) -> None:
        self.beginResetModel()
        self.overview, groups = overview, overview.groups
        self.rows = [
            row for one in groups for row in (one, *(one.rows if one.site in (self.open_site, ALL_SITES) else ()))
        ]
        self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        if role in (_Role.DisplayRole, _Role.AccessibleTextRole):
            return " ".join([*heading_of(row, self.overview.goal), *(text for text, _ in details_of(row))])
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
            arrow = icon("down" if row.site in (self._rows.open_site, ALL_SITES) else "forward")
            arrow.paint(painter, rect.left() + 3, rect.top() + 3, SIZE, SIZE)
        else:
            line.adjust(10, 0, 0, 0)
            if row.suspicions or row.harmed:
                icon("warning").paint(painter, rect.left() + 12, rect.top() + 3, SIZE, SIZE)
        name, figure = heading_of(row, self._rows.overview.goal)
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


def heading_of(row: Row, goal: str) -> tuple[str, str]:
    """Return the row's name and its figures."""
    if isinstance(row, SiteGroup):
        if row.site == ALL_SITES:
            return row.site, counted(row.size, "page")
        if row.rows[0].is_blind:
            # A page's site is known only once the engine has read it.
            return row.site or "Your pages", counted(row.size, "page")
        count = len(row.flagged)
        size = f"{count:,} of {row.size:,}" if count else counted(row.size, "page")
        # One approved page says nothing of the others, so a site has a score only where all its pages do.
        is_scored = sum(one.score(goal) is not None for one in row.rows) == row.size
        return row.site or "No site", f"{_score_of(row.rows, goal)}  {size}" if is_scored else size
    summary = row.summary
    address = urlsplit(summary.address if summary and summary.address else row.page.address)
    name = (summary.title if summary else "") or unquote(address.path) or Path(row.page.source).name
    if row.entry and not row.is_crawled:
        name = row.entry.id
    if row.agreement:
        return name, _standing(row)
    return name, _score_of([row], goal) or (signed(*row.difference.amounts) if row.difference else "")


def _score_of(rows: list[PageRow], goal: str) -> str:
    """This is the mean score, after its gain over the baseline. It is empty where no page has labels."""
    pairs = [(score, row.gain(goal)) for row in rows if (score := row.score(goal)) is not None]
    if not pairs:
        return ""
    score, gain = map(fmean, zip(*pairs, strict=True))
    return f"{'▲' if gain > 0 else '▼'} {abs(gain):.3f}  {score:.3f}" if gain else f"{score:.3f}"


def details_of(row: Row) -> list[_Detail]:
    if isinstance(row, SiteGroup):
        flagged, entries = row.flagged, [one.entry for one in row.rows if one.entry]
        if row.site == ALL_SITES:
            return [(", ".join(annotators_of(entries)), None)]
        if row.rows[0].is_blind:
            return [(f"{sum(one.needs_labels for one in entries):,} still to label", None)]
        if flagged and flagged[0].difference and not flagged[0].harmed:
            return _commonest(flagged)
        if flagged:
            return details_of(flagged[0])
        is_read = all(one.summary for one in row.rows)
        return [("Nothing looks wrong" if is_read else "Not read yet", None)]
    if row.agreement:
        differing = {name: value for name, value in row.agreement.figures.items() if value < 1}
        return [(agreement_line(differing, row.agreement.alpha if "body" in differing else None) or "They agree", None)]
    if row.harmed:
        return [(f"Harmed: {', '.join(row.harmed)}", None), *_commonest([row])[-1:]]
    if row.difference:
        return _commonest([row])
    if row.suspicions:
        return [(row.suspicions[0].reason, None)]
    size = counted(len(row.summary.body), "character") if row.summary else "" if row.is_blind else "Not read yet"
    return [(" · ".join(filter(None, [_status(row), size, row.entry.agreed.note if row.entry else ""])), None)]


def agreement_line(figures: Mapping[str, float], alpha: float | None) -> str:
    parts = [f"{noun_of(name)} {value:.3f}" for name, value in figures.items()]
    return " · ".join(parts if alpha is None else [*parts, f"alpha {alpha:.3f}"])


def _standing(row: PageRow) -> str:
    entry = row.entry
    return entry.overall_status.value if entry and (entry.disputed or entry.settlements) else ""


def _status(row: PageRow) -> str:
    if row.entry is None:
        return ""
    is_approved = row.is_approved and not (row.entry.disputed or row.is_blind)
    return "Approved" if is_approved else row.entry.overall_status.value.capitalize()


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
    lines = [row.page.address or row.page.source, *(one.reason for one in row.suspicions)]
    lines += filter(None, [row.entry.agreed.note, row.entry.problem] if row.entry else [])
    lines += [agreement_line(row.agreement.figures, row.agreement.alpha)] if row.agreement else []
    for sign, some in (("+", row.difference.gained), ("−", row.difference.lost)) if row.difference else ():
        lines += [f"{sign} {quoted(line, 90)}" for line in some[:_MOST_IN_TOOLTIP]]
        lines += [f"{sign} and {len(some) - _MOST_IN_TOOLTIP:,} more"] if len(some) > _MOST_IN_TOOLTIP else []
    return lines


def _draw(painter: QPainter, rect: QRect, text: str, font: QFont, colour: QColor) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    shown = QFontMetrics(font).elidedText(" ".join(text[:300].split()), Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine, shown)
