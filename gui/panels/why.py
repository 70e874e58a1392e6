"""The verdict on what was clicked, its reasons and its fixes; then the other verdicts and the block's facts."""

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
from blocklens.core.page.snapshot import TEXT
from blocklens.core.rules.proposals import short_name
from blocklens.gui.layers.colours import colour_of, swatch
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene, Selection
from blocklens.gui.panels.facts import facts_about

_STYLE = "<style>p, ul { margin: 0 0 4px } a { text-decoration: none } td { padding-right: 6px }</style>"


class WhyPanel(QTextBrowser):
    """It is rich text, so every string that could hold the page's words goes through `escape`."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("plain")
        self.setPlaceholderText("Open a page to see its verdicts.")
        self.setAccessibleName("Why")
        self.document().setDocumentMargin(7)
        self.document().setIndentWidth(16)
        self._inspection = inspection
        self._suggestions: list[Suggestion] = []
        self._copies: dict[str, str] = {}
        self._node: int | None = None
        self.anchorClicked.connect(self._follow)
        inspection.explanation_changed.connect(self._refresh)

    @property
    def _dim(self) -> str:
        return self.palette().placeholderText().color().name()

    @property
    def _divider(self) -> str:
        return f'<hr style="background-color:{self.palette().mid().color().name()}">'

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
        remarks = [f"<p><b>{escape(one.heading)}:</b> {escape(one.sentence)}</p>" for one in explanation.remarks]
        if explanation.node is None:
            parts = [self._answer(one) + self._ledger(scene.account, one.role) for one in explanation.answers] + remarks
        else:
            first, *others = explanation.answers
            parts = [self._subject(scene, explanation.node), self._answer(first)]
            parts += [self._rule_for(scene, first), *remarks, self._divider, *map(self._answer, others)]
        if scene.selection and scene.is_rendered:
            parts.append(self._block(scene, scene.selection))
        position = self.verticalScrollBar().value() if explanation.node == self._node else 0
        self._node = explanation.node
        self.setHtml(_STYLE + "".join(parts))
        self.verticalScrollBar().setValue(position)

    def _subject(self, scene: Scene, node: int) -> str:
        page, snapshot = scene.result.page, scene.result.page.snapshot
        is_block = scene.selection is not None and scene.selection.node is None
        element = page.flow.containers[node] if snapshot.tags[node] == TEXT else node
        element = scene.selection.block.element if scene.selection and is_block else element
        self._copies = {"CSS": css_selector(snapshot, element), "XPath": xpath(snapshot, element)}
        links = " · ".join(f'<a href="copy:{name}">{name}</a>' for name in self._copies)
        text = page.flow.pieces[node]
        words = ("longest text " if is_block else "") + quoted(text, 24) if text else "a picture or control"
        name = escape(short_name(page, element))
        html = f'<p><span style="color:{self._dim}"><b>{name}</b> {escape(words)} · copy</span> {links}</p>'
        if scene.geometry.hidden_with(node):
            html += "<p><b>Hidden:</b> a browser does not show this text, but with none it is read.</p>"
        return html

    def _answer(self, answer: Answer) -> str:
        verdict, *reasons = answer.sentence.split("\n")
        sign = swatch(colour_of(answer.role), "■" if answer.chosen else "□")
        html = f"<p>{sign} <b>{escape(answer.heading)}:</b> {escape(verdict)}</p>"
        if reasons:
            html += f"<ul>{''.join(f'<li>{escape(reason)}</li>' for reason in reasons)}</ul>"
        notes = [f'<span style="color:{self._dim}">{escape(answer.decider)}</span>'] if answer.decider else []
        if answer.test and not (answer.suggestion and answer.suggestion.setting is answer.test.setting):
            setting = answer.test.setting
            words = "Go to it" if setting.title in answer.decider else f"See “{setting.title}”"
            notes.append(f'<a href="setting:{setting.name}">{escape(words)}</a>')
        html += f"<p>{' '.join(notes)}</p>" if notes else ""
        if suggestion := answer.suggestion:
            link = f'<a href="suggestion:{len(self._suggestions)}"><b>{escape(str(suggestion))}</b></a>'
            html += f"<p>→ {link}: {escape(suggestion.effect)}</p>"
            self._suggestions.append(suggestion)
        return html

    def _rule_for(self, scene: Scene, answer: Answer) -> str:
        site = scene.result.page.site
        if not site or answer.role != "body" or scene.is_labelling:
            return ""
        kind = "drop" if answer.chosen else "keep"
        return f'<p>→ <a href="rule:{kind}"><b>{kind.capitalize()} it on {escape(site)}…</b></a></p>'

    def _ledger(self, account: Account | None, role: Role) -> str:
        """The ledger has the method's own answer, then what each later step made of it. Each line leads to its step."""
        chapters = account.chapters_for(role) if account else []
        if account is None or len(chapters) == 1:
            return ""
        lines = [
            f'<a href="step:{number}">{escape(moment.chapter.title)}</a>: {escape(moment.chapter.outcome)}'
            for number, moment in enumerate(account.moments)
            if moment.is_outcome and moment.chapter in chapters
        ]
        return f'<p style="margin-left:14px">{"<br>".join(lines)}</p>'

    def _block(self, scene: Scene, selection: Selection) -> str:
        block = selection.block
        rows = (
            f'<tr><td style="color:{self._dim}">{name}</td><td>{escape(value)}</td></tr>'
            for name, value in facts_about(block, scene.pdoc)
        )
        element = escape(short_name(scene.result.page, block.element))
        return f"{self._divider}<p><b>{block.name}</b> {element}</p><table>{''.join(rows)}</table>"

    def _follow(self, url: QUrl) -> None:
        kind, target = url.scheme(), url.path()
        if kind == "setting":
            self._inspection.setting_wanted.emit(target)
        elif kind == "suggestion":
            suggestion = self._suggestions[int(target)]
            self._inspection.change(suggestion.settings)
            if suggestion.setting:
                self._inspection.setting_wanted.emit(suggestion.setting.name)
        elif kind == "rule":
            self._inspection.rule_wanted.emit(target)
        elif kind == "step":
            self._inspection.go_to_step(int(target))
        elif kind == "copy":
            QGuiApplication.clipboard().setText(self._copies[target])
            self._inspection.status_message.emit(f"Copied the {'CSS selector' if target == 'CSS' else target}.")
