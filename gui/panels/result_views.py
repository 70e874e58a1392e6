"""The result as it will be used: rendered Markdown, and JSON."""

import json

from PySide6.QtCore import QByteArray, QUrl
from PySide6.QtGui import QFontDatabase, QTextDocument
from PySide6.QtWidgets import QPlainTextEdit, QTextBrowser

from blocklens.core.pipeline.analysis import Analysis


def as_json(result: Analysis) -> str:
    return json.dumps(result.record(), ensure_ascii=False, indent=1)


class _OfflineDocument(QTextDocument):
    """A page names its pictures, and must not have a file or an address read by doing so."""

    def loadResource(self, type: int, name: QUrl | str) -> QByteArray:
        return QByteArray()


class MarkdownView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Result as Markdown")
        self.setDocument(_OfflineDocument(self))

    def show_result(self, result: Analysis | None) -> None:
        position = self.verticalScrollBar().value()
        self.document().setMarkdown(result.markdown if result else "")
        self.verticalScrollBar().setValue(position)


class JsonView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self.setAccessibleName("Result as JSON")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def show_result(self, result: Analysis | None) -> None:
        position = self.verticalScrollBar().value()
        self.setPlainText(as_json(result) if result else "")
        self.verticalScrollBar().setValue(position)
