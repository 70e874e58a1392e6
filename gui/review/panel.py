"""The set's pages by site, with their scores, the effect of a change, and the buttons that keep it or discard it."""

from contextlib import suppress

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QListView, QProgressBar, QWidget

from blocklens.core.base.errors import BlocklensError
from blocklens.core.base.wording import counted
from blocklens.core.evaluation.fine_tuning import seen_warning
from blocklens.core.sets.overview import SiteGroup, View
from blocklens.core.sets.row import PageRow
from blocklens.core.workspace.entry import annotators_of, note_on_disputes
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.loader import Loader
from blocklens.gui.models.navigation import at_node, search
from blocklens.gui.panels.method_chooser import MethodChooser
from blocklens.gui.review.rows import RowPainter, Rows, agreement_line, telling_line
from blocklens.gui.review.session import ReviewSession
from blocklens.gui.widgets.parts import Line, accented, button, column, named, plain_label, row, shrinking

_INVITATION = "Open a crawl to see its worst pages first: a JSON Lines file, a folder, a WARC file or extract's output."


class PagesPanel(QWidget):
    def __init__(self, inspection: Inspection, loader: Loader, session: ReviewSession) -> None:
        super().__init__()
        self._inspection, self._loader, self._session = inspection, loader, session
        self._source = ""
        self._sought = ""
        """This text of the page that is opening is why it was listed."""
        self.view = shrinking(named(QComboBox(), "Which pages, in what order"))
        self.view.addItems([view.value for view in View if view != View.ANNOTATORS])
        self.rival = MethodChooser(inspection, "Method to compare with", lambda: inspection.rival, inspection.set_rival)
        self.model = Rows(self)
        self.list = named(QListView(uniformItemSizes=True), "Pages")
        self.list.setModel(self.model)
        self.list.setItemDelegate(RowPainter(self.model))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setAutoScroll(False)
        self.summary, self.progress = named(Line(), "Summary of the pages"), named(QProgressBar(), "Progress")
        self.progress.setFixedHeight(self.fontMetrics().lineSpacing() + 2)
        self.pause = button("", "", self._toggle_pause, flat=True)
        self.score, self.goal = named(Line(), "Score of the pages"), named(QComboBox(), "Figure")
        self.goal.setToolTip("The score that the list, the plot and auto-tune use")
        self.goal.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.notes = plain_label(dim=True)
        self.harm, self.effect, self.notice = plain_label(bold=True), plain_label(), QFrame()
        self.notice.setObjectName("notice")
        self.keep = accented(button("Keep", "Keep the change (Ctrl+Enter)", session.keep))
        self.discard = button("Discard", "Go back to the settings that were last kept", session.discard)
        column(self.notice, self.harm, row(self.effect, self.discard, self.keep, wide=self.effect), margin=6)
        self._set, self.invitation = QWidget(), QWidget()
        top = row(self.view, self.rival, wide=self.view)
        self.buttons = row(self.summary, wide=self.summary)
        scores, bottom = row(self.goal, self.score, wide=self.score), row(self.progress, self.pause, wide=self.progress)
        column(self._set, top, self.notice, self.list, self.buttons, scores, self.notes, bottom, margin=0)
        self.openers = row()
        column(self.invitation, plain_label(_INVITATION), self.openers, margin=0).addStretch()
        column(self, self._set, self.invitation).setContentsMargins(8, 6, 8, 4)

        self.view.textActivated.connect(lambda title: session.set_view(View(title)))
        self.goal.textActivated.connect(session.choose_goal)
        self.list.clicked.connect(self._open)
        self.list.activated.connect(self._open)
        self.list.selectionModel().currentChanged.connect(self._follow_keys)
        session.changed.connect(self._refresh)
        inspection.account_changed.connect(self._show_sought)
        loader.opened.connect(self._page_opened)
        self._refresh()

    def show_neighbour(self, step: int) -> None:
        rows = [one for group in self._session.overview.groups for one in group.rows]
        at = next((number + step for number, one in enumerate(rows) if one.has_source(self._source)), 0)
        if rows:
            self._show(rows[at % len(rows)])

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
        self._source, self.model.open_site = page.page.source, page.site
        self._show_rows()
        self.list.scrollTo(self.list.currentIndex())
        self._sought = telling_line(page)
        if self._source == self._inspection.source and not self._loader.busy:
            self._show_sought()
        else:
            self._loader.open_page(page.page)

    def _show_sought(self) -> None:
        scene = self._inspection.scene
        if self._sought and scene and scene.result.source == self._source:
            found, self._sought = search(scene, self._sought[:60]), ""
            if isinstance(found, list) and found:
                self._inspection.select(at_node(scene, found[0]), reveal=True)

    def _page_opened(self, source: str) -> None:
        """Labelling goes from page to page by itself, and the list follows."""
        if source == self._source:
            return
        self._source = source
        shown = next((one for one in self.model.overview.rows if one.has_source(source)), None)
        if shown and shown.entry:
            self.model.open_site = shown.site
        self._show_rows()
        self.list.scrollTo(self.list.currentIndex())

    def _show_rows(self) -> None:
        bar, was = self.list.verticalScrollBar(), self.list.currentIndex().row()
        position = bar.value()
        focused = self.model.rows[was] if was >= 0 else None
        self.model.show_overview(self._session.overview)
        self.list.doItemsLayout()
        bar.setValue(position)
        is_shown = [isinstance(one, PageRow) and one.has_source(self._source) for one in self.model.rows]
        sites = [one.site if isinstance(one, SiteGroup) else None for one in self.model.rows]
        if any(is_shown):
            self.list.setCurrentIndex(self.model.index(is_shown.index(True)))
        elif isinstance(focused, SiteGroup) and focused.site in sites:
            self.list.setCurrentIndex(self.model.index(sites.index(focused.site)))

    def _refresh(self) -> None:
        session, overview = self._session, self._session.overview
        self._set.setVisible(session.is_open)
        self.invitation.setVisible(not session.is_open)
        self._show_views()
        if overview is not self.model.overview:
            if overview.view != self.model.overview.view:
                self.list.scrollToTop()
                if overview.view == View.CHANGES:
                    self.model.open_site = self._inspection.site
            if len(overview.groups) == 1 and len(self.model.overview.groups) != 1:
                self.model.open_site = overview.groups[0].site
            self._show_rows()
        self.notice.setVisible(session.has_change and not self._inspection.is_blind)
        self.harm.setText(overview.harm)
        self.harm.setVisible(bool(overview.harm))
        self.effect.setText(overview.effect if session.is_current else "Trying the change on the pages…")
        self._show_progress()
        self._show_score()
        self._show_notes()

    def _show_views(self) -> None:
        """The annotators' view is there only where there are several."""
        session, is_blind = self._session, self._inspection.is_blind
        is_wanted = session.view == View.ANNOTATORS or len(annotators_of(session.pages.entries.values())) > 1
        at = self.view.findText(View.ANNOTATORS.value)
        if is_wanted and at < 0:
            self.view.addItem(View.ANNOTATORS.value)
        elif not is_wanted:
            self.view.removeItem(at)
        self.view.setCurrentText(session.view.value)
        self.view.setVisible(not is_blind)
        self.rival.setVisible(session.view == View.DISPUTES and not is_blind)

    def _show_progress(self) -> None:
        session, overview = self._session, self._session.overview
        total, flagged = len(overview.rows), sum(len(group.flagged) for group in overview.groups)
        verb = {View.CHANGES: "changed", View.DISPUTES: "in dispute"}.get(overview.view, "suspect")
        if overview.view == View.ANNOTATORS:
            flagged, verb = sum(bool(one.entry and one.entry.disputed) for one in overview.rows), "in dispute"
        pages = counted(total, "page")
        self.summary.setText(pages if self._inspection.is_blind else f"{flagged:,} of {pages} {verb}")
        for widget in (self.progress, self.pause):
            widget.setVisible(not session.is_listed or overview.unread > 0)
        done, whole = (total - overview.unread, total) if session.is_listed else session.listing.progress
        self.progress.setValue(100 * done // max(whole, 1))
        self.progress.setFormat(f"{done:,} of {total:,} read" if session.is_listed else f"Listing: {total:,}")
        self.pause.setText("Go on" if session.is_paused else "Stop")
        named(self.pause, "Go on reading the pages" if session.is_paused else "Stop reading the pages")

    def _show_score(self) -> None:
        """The last figure stays, greyed out, so that the line does not flicker during a drag."""
        session, overview = self._session, self._session.overview
        is_wanted = bool(overview.labelled) and overview.view != View.ANNOTATORS and not self._inspection.is_blind
        for widget in (self.goal, self.score):
            widget.setVisible(is_wanted)
        if (possible := session.goals) != [self.goal.itemText(i) for i in range(self.goal.count())]:
            self.goal.clear()
            self.goal.addItems(possible)
        self.goal.setCurrentText(session.goal)
        self.score.setEnabled(session.is_scored)
        found, goal = overview.figures, overview.goal
        if not overview.rows:
            self.score.setText("Scoring…")
        elif overview.is_scored and goal in found:
            parts = f" (P {found['precision']:.3f}, R {found['recall']:.3f})" if goal == "body" else ""
            count = sum(one.score(goal) is not None for one in overview.labelled)
            self.score.setText(f"{found[goal]:.3f}{parts} on {counted(count, 'page')}")

    def _show_notes(self) -> None:
        session = self._session
        notes, others = session.passed_over[:1], len(session.passed_over) - 1
        if others > 0:
            notes.append(f"Records were also skipped in {counted(others, 'more archive')}.")
        if session.workspace and not (session.pages.entries or session.crawl_name):
            notes.append("There are no pages yet. Add some from the Workspace menu, or drop files here.")
        if not self._inspection.is_blind:
            notes += self._notes_on_labels()
        self.notes.setText(" ".join(notes).strip())
        self.notes.setVisible(bool(self.notes.text()))

    def _notes_on_labels(self) -> list[str]:
        session, overview = self._session, self._session.overview
        if overview.view == View.ANNOTATORS:
            if (found := overview.agreement) is None:
                return ["The agreement is being worked out…"]
            line = agreement_line(found.figures, found.alpha)
            return [f"Agreement: {line}." if line else "No page has been labelled by two people.", *found.errors[:1]]
        notes = [note_on_disputes(session.pages.entries.values())]
        if overview.labelled and overview.goal != "segments" and not session.crawl_name:
            # A model that cannot be loaded has been reported by the scoring.
            with suppress(BlocklensError):
                notes.append(seen_warning(overview.entries, overview.scores, self._inspection.all_settings))
        return notes
