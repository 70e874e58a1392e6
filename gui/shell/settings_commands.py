"""Loading and saving settings, and asking before unsaved ones are lost."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from blocklens.core.base.errors import BlocklensError
from blocklens.core.inputs.loading import RENDER
from blocklens.core.pipeline.merging import save_changes
from blocklens.core.pipeline.settings import Settings
from blocklens.gui.models.inspection import Inspection
from blocklens.gui.widgets.dialogs import ask_where, reporting
from blocklens.gui.workspace.session import WorkspaceSession

_Button = QMessageBox.StandardButton


class SettingsCommands:
    def __init__(self, inspection: Inspection, session: WorkspaceSession, window: QWidget) -> None:
        self._inspection, self._session, self._window = inspection, session, window
        self._path: Path | None = None
        self._saved = self._opening = inspection.all_settings
        session.workspace_changed.connect(lambda: self.note_saved(None, inspection.all_settings))

    def note_saved(self, path: Path | None, settings: Settings) -> None:
        """Outside a workspace, Save writes to `path` whatever has changed from these settings."""
        self._path, self._saved = path and path.resolve(), settings

    def may_discard(self, *, is_quitting: bool = False) -> bool:
        """Outside a workspace thresholds are tried out freely, so on quitting only rules are worth a question."""
        present, question = self._inspection.all_settings, "Save the changed settings?"
        if self._session.workspace:
            is_unsaved, question = self._session.has_unsaved_changes, "Save the changed settings in the workspace?"
        elif not set(present.rules) <= set(self._saved.rules):
            is_unsaved, question = True, "Save the settings with their new rules?"
        else:
            # The command line's flags are no change, and a crawl may have switched the browser off by itself.
            known = [one.with_default(RENDER.name) for one in (self._saved, self._opening)]
            is_unsaved = not is_quitting and present.with_default(RENDER.name) not in known
        if not is_unsaved:
            return True
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        answer = QMessageBox.question(self._window, "Settings", question, buttons)
        return answer == _Button.Discard or (answer == _Button.Save and self.save())

    def load(self, name: str = "") -> None:
        name = name or QFileDialog.getOpenFileName(self._window, "Load settings", "", "Settings (*.toml)")[0]
        if not name:
            return
        with reporting(self._inspection, ""):
            # A wrong file is reported before the question, and the answer may change the file.
            Settings.load(name)
            if self.may_discard():
                self._inspection.replace(loaded := Settings.load(name))
                self.note_saved(Path(name), loaded)
                self._inspection.status_message.emit(f"Loaded {name}.")

    def save(self) -> bool:
        """Return whether the settings were saved."""
        if self._session.workspace:
            return self._session.save_settings()
        return self._save_to(self._path) if self._path else self.save_as()

    def save_as(self) -> bool:
        path = ask_where(self._window, self._inspection, "Save settings", "settings", "toml")
        if path and (workspace := self._session.workspace) and path.resolve() == workspace.settings_path.resolve():
            return self._session.save_settings()
        return path is not None and self._save_to(path)

    def _save_to(self, path: Path) -> bool:
        settings = self._inspection.all_settings
        try:
            notes = save_changes(path, self._saved if path.resolve() == self._path else None, settings)
        except BlocklensError as error:
            self._inspection.failed.emit(str(error))
            return False
        self.note_saved(path, settings)
        self._inspection.status_message.emit(" ".join([f"Saved {path}.", *notes]))
        return True
