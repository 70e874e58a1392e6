"""Asking where to write, and reporting how it went."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QWidget

from blocklens.core.base.errors import BlocklensError
from blocklens.core.export.guard import ENDINGS, checked_format, files_read_under
from blocklens.core.inputs.listing import file_of
from blocklens.core.inputs.source import ARCHIVE_ENDINGS, COMPRESSED_ENDINGS, CRAWL_ENDINGS, PAGE_ENDINGS
from blocklens.gui.models.inspection import Inspection

_ENDINGS = (*PAGE_ENDINGS, *CRAWL_ENDINGS, *ARCHIVE_ENDINGS, *COMPRESSED_ENDINGS, "txt", "csv", "tsv")
PAGES = f"Pages and crawls (*.{' *.'.join(_ENDINGS)});;All files (*)"
PREDICTIONS = f"JSON (*.{' *.'.join((*CRAWL_ENDINGS, *COMPRESSED_ENDINGS))});;All files (*)"


class NewFolderDialog(QFileDialog):
    """Qt's own dialog for a folder refuses a name that does not exist yet."""

    def __init__(self, window: QWidget | None, title: str) -> None:
        super().__init__(window, title)
        self.setOptions(QFileDialog.Option.DontUseNativeDialog | QFileDialog.Option.ShowDirsOnly)
        self.setFileMode(QFileDialog.FileMode.Directory)
        self.setLabelText(QFileDialog.DialogLabel.FileName, "Folder, new or existing:")
        (self._name,) = self.findChildren(QLineEdit, "fileNameEdit")
        (buttons,) = self.findChildren(QDialogButtonBox)
        choose = buttons.button(QDialogButtonBox.StandardButton.Open)
        self._name.textChanged.connect(lambda: choose.setEnabled(True))

    @property
    def folder(self) -> Path:
        """`selectedFiles` may give a row that was selected while the name was still being typed."""
        return Path(self.directory().absolutePath(), os.path.expanduser(self._name.text()))  # noqa: PTH111, which never raises.

    def accept(self) -> None:
        QDialog.accept(self)

    @classmethod
    def ask(cls, window: QWidget | None, title: str) -> Path | None:
        dialog = cls(window, title)
        folder = dialog.folder if dialog.exec() else None
        dialog.deleteLater()
        return folder


def ask_where(window: QWidget, inspection: Inspection, title: str, stem: str, form: str) -> Path | None:
    """Return a path that may be written in that format. The user is told of one that may not."""
    chosen = ask_file(window, inspection, title, stem, [form])
    return chosen[0] if chosen else None


def ask_file(
    window: QWidget, inspection: Inspection, title: str, stem: str, forms: Sequence[str]
) -> tuple[Path, str] | None:
    """Return a path and its format. The name's ending chooses among the formats, or else the dialog's filter does."""
    filters = {" ".join(f"*.{ending}" for ending in ENDINGS[form]): form for form in forms}
    offered = stem if len(forms) > 1 else f"{stem}.{ENDINGS[forms[0]][0]}"
    name, chosen_filter = QFileDialog.getSaveFileName(window, title, offered, ";;".join(filters))
    if name:
        preferred = filters.get(chosen_filter, forms[0])
        # The dialog has asked about overwriting the name as typed, and no other.
        completed = Path(f"{name}.{ENDINGS[preferred][0]}")
        path = Path(name) if Path(name).suffix or completed.exists() else completed
        inputs = [file_of(inspection.source), *files_read_under(inspection.settings)]
        with reporting(inspection, ""):
            return path, checked_format(path, list(dict.fromkeys([preferred, *forms])), inputs)
    return None


@contextmanager
def reporting(inspection: Inspection, success: str) -> Iterator[None]:
    try:
        yield
    except BlocklensError as error:
        inspection.failed.emit(str(error))
    else:
        if success:
            inspection.status_message.emit(success)
