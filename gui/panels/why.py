"""The inspector: the verdicts on what was clicked, the change that would reverse each, and the block's facts."""

from html import escape

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTextBrowser

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import quoted
from blocklens.core.explain.account import Account
from blocklens.core.explain.suggestions import Suggestion
from blocklens.core.explain.why import Answer
from blocklens.core.page.locate import css_selector, xpath
from blocklens.gui.layers.colours import ROLES
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene, Selection
from blocklens.gui.panels.facts import facts_about


class WhyPanel(QTextBrowser):
    """It is rich text, so every string that could hold the page's words goes through `escape`."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(openLinks=False)
        self.setPlaceholderText("Open a page to see its verdicts.")
        self.setAccessibleName("Why")
        self._inspection = inspection
        self._suggestions: list[Suggestion] = []
        self._copies: dict[str, str] = {}
        self._node: int | None = None
        self.anchorClicked.connect(self._follow)
        inspection.explanation_changed.connect(self._refresh)

    @property
    def _dim(self) -> str:
        return self.palette().placeholderText().color().name()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.toPlainText():
            self._refresh()

    def _refresh(self) -> None:
        scene, explanation = self._inspection.scene, self._inspection.explanation
        self._suggestions, self._copies = [], {}
        if scene is None or explanation is None:
            self.clear()
            return
        parts = [self._subject(scene, explanation.node)] if explanation.node is not None else []
        for answer in explanation.answers:
            parts.append(self._answer(answer))
            if explanation.node is None and scene.account:
                parts.append(self._ledger(scene.account, answer.role))
        if scene.selection:
            parts.append(self._block(scene, scene.selection))
        position = self.verticalScrollBar().value() if explanation.node == self._node else 0
        self._node = explanation.node
        self.setHtml("<style>p { margin: 0 0 6px } td { padding-right: 6px }</style>" + "".join(parts))
        self.verticalScrollBar().setValue(position)

    def _subject(self, scene: Scene, node: int) -> str:
        page = scene.result.page
        text = page.flow.pieces[node]
        subject = quoted(text, 70) if text else f"A picture or control, <{page.snapshot.tags[node]}>"
        if scene.selection and scene.selection.node is None:
            subject = f"Its longest text, {subject}" if text else subject
        return f"<p><i>{escape(subject)}</i></p>"

    def _answer(self, answer: Answer) -> str:
        sign = f'<span style="color:{ROLES[answer.role].name()}">{"■" if answer.chosen else "□"}</span>'
        sentence = escape(answer.sentence).replace("\n", "<br>")
        html = f"{sign} <b>{escape(answer.heading)}:</b> {sentence}"
        if answer.test:
            name = answer.test.setting.name
            html += f' <a href="setting:{name}">{name}</a>'
        if answer.decider:
            html += f'<br><span style="color:{self._dim}">{escape(answer.decider)}</span>'
        if suggestion := answer.suggestion:
            outcome = "leave it out" if answer.chosen else "take it"
            html += f'<br>→ <a href="suggestion:{len(self._suggestions)}"><b>{suggestion}</b></a> to {outcome}.'
            self._suggestions.append(suggestion)
        return f"<p>{html}</p>"

    def _ledger(self, account: Account, role: Role) -> str:
        """The ledger has the patent's own answer, then what each addition made of it. Each line leads to its step."""
        chapters = account.chapters_for(role)
        if len(chapters) == 1 or not chapters[0].stage.is_patent:
            return ""
        lines = [
            f'<a href="step:{number}">{escape(moment.chapter.title)}</a>: {escape(moment.chapter.outcome)}'
            for number, moment in enumerate(account.moments)
            if moment.is_outcome and moment.chapter in chapters
        ]
        return f'<p style="margin-left:14px">{"<br>".join(lines)}</p>'

    def _block(self, scene: Scene, selection: Selection) -> str:
        block, snapshot = selection.block, scene.result.page.snapshot
        rows = [(name, escape(value)) for name, value in facts_about(block, scene.pdoc)]
        self._copies = {"XPath": xpath(snapshot, block.element), "CSS": css_selector(snapshot, block.element)}
        for name, value in self._copies.items():
            # Zero-width spaces let a long path wrap. The link copies it without them.
            shown = escape(value).replace("/", "\u200b/")
            rows.append((name, f'{shown} <a href="copy:{name}">copy</a>'))
        table = "".join(f'<tr><td style="color:{self._dim}">{name}</td><td>{value}</td></tr>' for name, value in rows)
        return f"<hr><p><b>{block.name}</b> {escape(f'<{snapshot.tags[block.element]}>')}</p><table>{table}</table>"

    def _follow(self, url: QUrl) -> None:
        kind, target = url.scheme(), url.path()
        if kind == "setting":
            self._inspection.setting_wanted.emit(target)
        elif kind == "suggestion":
            suggestion = self._suggestions[int(target)]
            self._inspection.change(suggestion.settings)
            if suggestion.setting:
                self._inspection.setting_wanted.emit(suggestion.setting.name)
        elif kind == "step":
            self._inspection.go_to_step(int(target))
        elif kind == "copy":
            QGuiApplication.clipboard().setText(self._copies[target])
            self._inspection.status_message.emit(f"Copied the {'CSS selector' if target == 'CSS' else target}.")
