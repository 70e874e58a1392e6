"""The crawl's pages by site, with the effect of a change and the buttons that keep it or discard it."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QListView, QProgressBar, QWidget

from blocklens.core.base.wording import counted, signed
from blocklens.core.review.overview import PageRow, SiteGroup
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.models.navigation import at_node, search
from blocklens.gui.panels.method_chooser import MethodChooser
from blocklens.gui.review.rows import RowPainter, Rows, telling_line
from blocklens.gui.review.session import ReviewSession, View
from blocklens.gui.widgets.parts import Line, accented, button, column, named, plain_label, row, shrinking

_INVITATION = "Open a crawl to see its worst pages first: a JSON Lines file, a folder, a WARC file or extract's output."


class CrawlPanel(QWidget):
    def __init__(self, inspection: Inspection, loader: Loader, session: ReviewSession) -> None:
        super().__init__()
        self._inspection, self._session = inspection, session
        self._source = ""
        self._sought = ""
        """This text of the page that is opening is why it was listed."""
        self.view = shrinking(named(QComboBox(), "Which pages, in what order"))
        self.view.addItems([view.value for view in View])
        self.rival = MethodChooser(inspection, "Method to compare with", lambda: inspection.rival, inspection.set_rival)
        self.model = Rows(self)
        self.list = named(QListView(uniformItemSizes=True), "Pages of the crawl")
        self.list.setModel(self.model)
        self.list.setItemDelegate(RowPainter(self.model))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAutoScroll(False)
        self.summary, self.progress = named(Line(), "Summary of the crawl"), named(QProgressBar(), "Progress")
        self.progress.setFixedHeight(self.fontMetrics().lineSpacing() + 2)
        self.pause = button("", "", self._toggle_pause, flat=True)
        self.passed_over = plain_label(dim=True)
        self.effect, self.notice = plain_label(), QFrame()
        self.notice.setObjectName("notice")
        self.keep = accented(button("Keep", "Keep the change (Ctrl+Enter)", session.keep))
        self.discard = button("Discard", "Go back to the settings that were last kept", session.discard)
        column(self.notice, row(self.effect, self.discard, self.keep, wide=self.effect), margin=6)
        self._crawl, self.invitation = QWidget(), QWidget()
        top = row(self.view, self.rival, wide=self.view)
        self.buttons = row(self.summary, wide=self.summary)
        bottom = row(self.progress, self.pause, wide=self.progress)
        column(self._crawl, top, self.notice, self.list, self.buttons, self.passed_over, bottom, margin=0)
        self.openers = row()
        column(self.invitation, plain_label(_INVITATION), self.openers, margin=0).addStretch()
        column(self, self._crawl, self.invitation).setContentsMargins(8, 6, 8, 4)

        self.view.textActivated.connect(lambda title: session.set_view(View(title)))
        self.list.clicked.connect(self._open)
        self.list.activated.connect(self._open)
        self.list.selectionModel().currentChanged.connect(self._follow_keys)
        session.changed.connect(self._refresh)
        session.crawl_changed.connect(self._refresh)
        inspection.account_changed.connect(self._show_sought)
        loader.opened.connect(self._page_opened)
        self._refresh()

    def show_neighbour(self, step: int) -> None:
        rows = [one for group in self._session.groups for one in group.rows]
        sources = [one.known.page.source for one in rows]
        if rows:
            self._show(rows[(sources.index(self._source) + step) % len(rows) if self._source in sources else 0])

    def _toggle_pause(self) -> None:
        if self._session.is_paused:
            self._session.resume()
        else:
            self._session.pause()

    def _open(self, index: QModelIndex) -> None:
        """A site opens at its worst page, and folds away at a second click."""
        chosen = self.model.rows[index.row()]
        if isinstance(chosen, PageRow):
            self._show(chosen)
        elif chosen.site == self.model.open_site:
            self.model.open_site = None
            self._show_rows()
        else:
            self._show(chosen.rows[0])

    def _follow_keys(self, index: QModelIndex, previous: QModelIndex) -> None:
        """Only a user moves from one row to another. After new rows, there is no previous one."""
        if index.isValid() and previous.isValid():
            self.list.scrollTo(index)

    def _show(self, page: PageRow) -> None:
        self._source, self.model.open_site = page.known.page.source, page.known.site
        self._show_rows()
        self.list.scrollTo(self.list.currentIndex())
        self._sought = telling_line(page)
        if self._source == self._inspection.source:
            self._show_sought()
        else:
            self._session.show(self._source)

    def _show_sought(self) -> None:
        scene = self._inspection.scene
        if self._sought and scene and scene.result.source == self._source:
            found, self._sought = search(scene, self._sought[:60]), ""
            if isinstance(found, list) and found:
                self._inspection.select(at_node(scene, found[0]), reveal=True)

    def _page_opened(self, source: str) -> None:
        self._source = source
        self._show_rows()

    def _show_rows(self) -> None:
        bar, was = self.list.verticalScrollBar(), self.list.currentIndex().row()
        position = bar.value()
        focused = self.model.rows[was] if was >= 0 else None
        self.model.show_groups(self._session.groups)
        self.list.doItemsLayout()
        bar.setValue(position)
        sources = [one.known.page.source if isinstance(one, PageRow) else None for one in self.model.rows]
        sites = [one.site if isinstance(one, SiteGroup) else None for one in self.model.rows]
        if self._source in sources:
            self.list.setCurrentIndex(self.model.index(sources.index(self._source)))
        elif isinstance(focused, SiteGroup) and focused.site in sites:
            self.list.setCurrentIndex(self.model.index(sites.index(focused.site)))

    def _refresh(self) -> None:
        session = self._session
        self._crawl.setVisible(bool(session.name))
        self.invitation.setVisible(not session.name)
        if session.view.value != self.view.currentText():
            self.view.setCurrentText(session.view.value)
            self.model.open_site = self._inspection.site if session.view == View.CHANGES else None
            self.list.scrollToTop()
        self.rival.setVisible(session.view == View.DISPUTES)
        if session.groups is not self.model.groups:
            self._show_rows()
        self._show_figures()

    def _show_figures(self) -> None:
        session = self._session
        total, flagged = len(session.pages), [one for group in session.groups for one in group.flagged]
        verb = {View.SUSPECTS: "suspect", View.CHANGES: "changed", View.DISPUTES: "in dispute"}[session.view]
        self.summary.setText(f"{len(flagged):,} of {counted(total, 'page')} {verb}")
        others = len(session.passed_over) - 1
        more = [f"Records are also passed over in {counted(others, 'more archive')}."] if others > 0 else []
        self.passed_over.setText(" ".join(session.passed_over[:1] + more))
        self.passed_over.setVisible(bool(session.passed_over))
        is_listing = not session.is_listed
        for widget in (self.progress, self.pause):
            widget.setVisible(is_listing or session.unread > 0)
        done, whole = session.listing.progress if is_listing else (total - session.unread, total)
        self.progress.setValue(100 * done // max(whole, 1))
        self.progress.setFormat(
            f"Listing: {total:,}" if is_listing else f"{total - session.unread:,} of {total:,} read"
        )
        self.pause.setText("Go on" if session.is_paused else "Stop")
        named(self.pause, "Go on reading the pages" if session.is_paused else "Stop reading the pages")
        self.notice.setVisible(session.has_change)
        self.effect.setText(
            _effect(flagged, session.unread) if session.view == View.CHANGES else "A change is on trial."
        )


def _effect(changed: list[PageRow], unread: int) -> str:
    amounts = [one.difference.amounts for one in changed if one.difference]
    so_far = " so far" if unread else ""
    if not amounts:
        return f"The change alters no page{so_far}."
    gained, lost = map(sum, zip(*amounts, strict=True))
    return f"The change alters {counted(len(amounts), 'page')}{so_far}: {signed(gained, lost)} characters."
