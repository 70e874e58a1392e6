"""The settings file that comes with a folder of pages. Like the pages, it may be a stranger's.

No settings file can choose a method that runs code. Nor can this one let the pages run scripts or use the network.
"""

from pathlib import Path

from blocklens.core.base.errors import SettingsError
from blocklens.core.inputs.loading import REMOTE, SCRIPTS
from blocklens.core.pipeline.settings import Settings

SETTINGS_FILE = "settings.toml"
_PERMISSIONS = (SCRIPTS, REMOTE)


def own_settings(folder: Path) -> Settings:
    """A folder with no settings file has the defaults."""
    settings = _as_written(folder)
    # On Windows, even a look at such a path connects to the machine that it names.
    if settings.model and settings.model.startswith(("//", "\\\\")) and not _is_inside(settings.model, folder):
        raise SettingsError(f"{folder / SETTINGS_FILE} cannot name a model on the network; use it with --settings.")
    for permission in _PERMISSIONS:
        settings = settings.with_default(permission.name)
    return settings


def note_on_permissions(folder: Path, used: Settings) -> str:
    """The note is empty unless the file asks for something that the user has not switched on."""
    asked = _as_written(folder)
    ignored = [one.name for one in _PERMISSIONS if asked[one] and not used[one]]
    if not ignored:
        return ""
    names, flags = " and ".join(ignored), " ".join(f"--set {name}=true" for name in ignored)
    return (
        f"Ignored {names} in {folder / SETTINGS_FILE}: a file that comes with the pages cannot switch that on. "
        f"If you trust the pages, use {flags}, or the window's Settings panel."
    )


def _as_written(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    return Settings.load(path) if path.is_file() else Settings()


def _is_inside(path: str, folder: Path) -> bool:
    return Path(path).is_relative_to(folder.absolute())
