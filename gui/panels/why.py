"""The verdict on what was clicked, with its fixes. With nothing selected, a line for each field. The rest folds."""

from html import escape

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QTextBrowser

from blocklens.core.base.trace import Role
from blocklens.core.base.wording import capitalised, quoted
from blocklens.core.explain.account import Account
from blocklens.core.explain.comparison import NO_CHANGE
from blocklens.core.explain.why import Answer, Explanation
from blocklens.core.fields import method_fields
from blocklens.core.page.locate import css_selector, xpath
from blocklens.core.page.snapshot import TEXT
from blocklens.core.rules.proposals import short_name
from blocklens.gui.layers.colours import colour_of, swatch
from blocklens.gui.models.fixes import Fixes
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.models.scene import Scene, Selection
from blocklens.gui.panels.facts import facts_about

_STYLE = "<style>p, ul { margin: 0 0 4px } a { text-decoration: none } td { padding-right: 6px }</style>"
_MAIN = [field.name for field in method_fields()]


class WhyPanel(QTextBrowser):
    """It is rich text, so every string that could hold the page's words goes through `escape`."""

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("plain")
        self.setPlaceholderText("Open a page to see why each part was taken or left out.")
        self.setAccessibleName("Why")
        self.document().setDocumentMargin(7)
        self.document().setIndentWidth(16)
        self._inspection, self._fixes = inspection, Fixes(inspection, self)
        self._open_folds: set[str] = set()
        self._copies: dict[str, str] = {}
        self._node: int | None = None
        self.anchorClicked.connect(self._follow)
        self._fixes.changed.connect(self._write)
        inspection.explanation_changed.connect(self._refresh)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.toPlainText():
            self._write()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        """Fixes are sought only where they would be seen. The body's come last, since they take longest."""
        explanation, roles = self._inspection.explanation, []
        if explanation and self.isVisible():
            is_about_node = explanation.node is not None
            roles = [one.role for one in explanation.answers if is_about_node or one.role in self._open_folds]
        self._fixes.want(sorted(roles, key=lambda role: role == "body"))
        self._write()

    def _write(self) -> None:
        scene, explanation = self._inspection.scene, self._inspection.explanation
        if scene is None or explanation is None:
            self.clear()
            return
        if explanation.node is None:
            html = self._about_page(scene, explanation)
        else:
            html = self._about_node(scene, explanation, explanation.node)
        position = self.verticalScrollBar().value() if explanation.node == self._node else 0
        self._node = explanation.node
        self.setHtml(_STYLE + html)
        self.verticalScrollBar().setValue(position)

    def _about_page(self, scene: Scene, explanation: Explanation) -> str:
        lines = {}
        for answer in explanation.answers:
            working = _reasons(capitalised(answer.sentence)) + self._fix_lines(answer) + _setting_link(answer)
            line = f"{_heading(answer)} {escape(answer.summary)}"
            lines[answer.role] = self._fold(answer.role, line, working + _ledger(scene.account, answer.role))
        main = [*_MAIN, *explanation.result.settings.field_types]
        rest = [line for role, line in lines.items() if role not in main]
        for number, remark in enumerate(explanation.remarks):
            line = f"<b>{escape(remark.heading)}:</b> {escape(remark.sentence)}"
            rest.append(self._fold(f"remark{number}", line, _reasons(remark.working)))
        if scene.selection and scene.is_rendered:
            rest.append(self._block(scene, scene.selection))
        return "".join(lines[role] for role in main) + self._fold("rest", self._dim("More"), "".join(rest))

    def _about_node(self, scene: Scene, explanation: Explanation, node: int) -> str:
        first, *others = explanation.answers
        parts = [_reasons(first.sentence, _heading(first))]
        if scene.is_labelling:
            parts.insert(0, f"<p>{self._dim('This is the engine’s answer, and not your label.')}</p>")
        if scene.geometry.hidden_with(node):
            parts.append("<p><b>Hidden:</b> a browser does not show this text, but it is in the page's HTML.</p>")
        parts += [f"<p><b>{escape(one.heading)}:</b> {escape(one.sentence)}</p>" for one in explanation.remarks]
        parts += [*map(self._fix_lines, explanation.answers), _rule_link(scene, first)]
        details = [self._decider(first)]
        details += [_reasons(one.sentence, _heading(one)) + self._decider(one) for one in others]
        details.append(self._subject(scene, node))
        if scene.selection and scene.is_rendered:
            details.append(self._block(scene, scene.selection))
        return "".join(parts) + self._fold("details", self._dim("More"), "".join(details))

    def _fold(self, name: str, line: str, inside: str) -> str:
        """The whole line opens and closes the fold."""
        is_open, colour = name in self._open_folds, self.palette().text().color().name()
        sign = self._dim("▾" if is_open else "▸") if inside else "&nbsp;&nbsp;"
        html = f'<p><a href="fold:{name}" style="color:{colour}">{sign} {line}</a></p>'
        return html + (f'<div style="margin-left:14px">{inside}</div>' if is_open and inside else "")

    def _dim(self, html: str) -> str:
        return f'<span style="color:{self.palette().placeholderText().color().name()}">{html}</span>'

    def _decider(self, answer: Answer) -> str:
        return (f"<p>{self._dim(escape(answer.decider))}</p>" if answer.decider else "") + _setting_link(answer)

    def _fix_lines(self, answer: Answer) -> str:
        return "".join(
            f'<p>→ {escape(answer.aim)}: <a href="fix:{answer.role}/{number}"><b>{escape(str(fix))}</b></a>. '
            f"{escape(fix.effect)}</p>"
            for number, fix in enumerate(self._fixes.found.get(answer.role, []))
        )

    def _subject(self, scene: Scene, node: int) -> str:
        page, snapshot = scene.result.page, scene.result.page.snapshot
        is_block = scene.selection is not None and scene.selection.node is None
        element = page.flow.containers[node] if snapshot.tags[node] == TEXT else node
        element = scene.selection.target if scene.selection and is_block else element
        self._copies = {"CSS": css_selector(snapshot, element), "XPath": xpath(snapshot, element)}
        links = " · ".join(f'<a href="copy:{name}">{name}</a>' for name in self._copies)
        text = page.flow.pieces[node]
        words = ("longest text " if is_block else "") + quoted(text, 24) if text else "a picture or control"
        return f"<p><b>{escape(short_name(page, element))}</b> {self._dim(f'{escape(words)} · copy')} {links}</p>"

    def _block(self, scene: Scene, selection: Selection) -> str:
        block = selection.block
        rows = (
            f"<tr><td>{self._dim(name)}</td><td>{escape(value)}</td></tr>"
            for name, value in facts_about(block, scene.pdoc)
        )
        element = escape(short_name(scene.result.page, block.element))
        return f"<p><b>{block.name}</b> {element}</p><table>{''.join(rows)}</table>"

    def _follow(self, url: QUrl) -> None:
        kind, target = url.scheme(), url.path()
        if kind == "fold":
            self._open_folds ^= {target}
            self._refresh()
        elif kind == "setting":
            self._inspection.setting_wanted.emit(target)
        elif kind == "fix":
            role, number = target.split("/")
            self._inspection.change(self._fixes.found[role][int(number)].settings)
        elif kind == "rule":
            self._inspection.rule_wanted.emit(target)
        elif kind == "step":
            self._inspection.go_to_step(int(target))
        elif kind == "copy":
            QGuiApplication.clipboard().setText(self._copies[target])
            self._inspection.status_message.emit(f"Copied the {'CSS selector' if target == 'CSS' else target}.")


def _heading(answer: Answer) -> str:
    return f"{swatch(colour_of(answer.role), '■' if answer.chosen else '□')} <b>{escape(answer.heading)}:</b>"


def _reasons(sentence: str, heading: str = "") -> str:
    """The lines after the first become a list."""
    first, *facts = sentence.split("\n")
    html = f"<p>{heading} {escape(first)}</p>" if first else ""
    return html + (f"<ul>{''.join(f'<li>{escape(fact)}</li>' for fact in facts)}</ul>" if facts else "")


def _setting_link(answer: Answer) -> str:
    if answer.test is None:
        return ""
    setting = answer.test.setting
    return f'<p><a href="setting:{setting.name}">Go to the setting “{escape(setting.title)}”</a></p>'


def _rule_link(scene: Scene, answer: Answer) -> str:
    site = scene.result.page.site
    if not site or answer.role != "body" or scene.is_labelling:
        return ""
    kind = "drop" if answer.chosen else "keep"
    return f'<p>→ <a href="rule:{kind}"><b>{kind.capitalize()} it on {escape(site)}…</b></a></p>'


def _ledger(account: Account | None, role: Role) -> str:
    """The ledger has the method's own answer, then each later step that changed it. Each line leads to its step."""
    if account is None:
        return ""
    chapters = [chapter for chapter in account.chapters_for(role) if chapter.outcome != NO_CHANGE]
    lines = [
        f'<a href="step:{number}">{escape(moment.chapter.title)}</a>: {escape(moment.chapter.outcome)}'
        for number, moment in enumerate(account.moments)
        if moment.is_outcome and moment.chapter in chapters
    ]
    return f"<p>{'<br>'.join(lines)}</p>" if len(lines) > 1 or role == "body" else ""
