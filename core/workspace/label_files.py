"""The label files of a workspace: where they lie, whose each one is, and reading them.

Nobody writes another person's file, so git can merge their work with no conflict.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from blocklens.core.workspace.annotators import folder_of
from blocklens.core.workspace.labels import Labels

LABELS, SETTLED = "labels", "settled"


@dataclass(frozen=True)
class LabelFile:
    path: Path
    data: bytes
    """The file held this when it was last read or written."""
    labels: Labels
    problem: str = ""
    """This says why the file cannot be used, where it cannot."""
    is_settlement: bool = False

    @property
    def owner(self) -> str:
        """This is the name of the annotator's folder, and is empty for labels that nobody has signed."""
        return folder_of(self.labels.made_by) if self.labels.made_by.strip() else ""


def label_folders(workspace: Path) -> list[Path]:
    """Each annotator has a folder in `labels/` and in `settled/`. Files of earlier versions lie in `labels/` itself."""
    own = (path for name in (LABELS, SETTLED) for path in sorted((workspace / name).glob("*")))
    return [*(path for path in own if path.is_dir() and not path.name.startswith(".")), workspace / LABELS]


def label_paths(workspace: Path) -> dict[str, list[Path]]:
    """List the files of each page by its id."""
    found = defaultdict(list)
    for folder in label_folders(workspace):
        # macOS leaves a `._` twin of each file in archives and on foreign disks.
        for path in sorted(folder.glob("*.json")):
            if not path.name.startswith("._"):
                found[path.stem].append(path)
    return dict(found)


def paths_of_page(workspace: Path, page_id: str) -> list[Path]:
    paths = (folder / f"{page_id}.json" for folder in label_folders(workspace))
    return [path for path in paths if path.exists()]


def new_path(workspace: Path, page_id: str, annotator: str, *, is_settlement: bool) -> Path:
    if is_settlement:
        return workspace / SETTLED / folder_of(annotator) / f"{page_id}.json"
    return workspace / LABELS / (folder_of(annotator) if annotator else "") / f"{page_id}.json"


def read_label_files(workspace: Path, paths: Iterable[Path], known: Iterable[LabelFile]) -> tuple[LabelFile, ...]:
    """Read one page's files. Those that are as they were are not parsed again."""
    by_path = {one.path: one for one in known}
    files = [_read(workspace, path, by_path) for path in paths]
    firsts: dict[tuple[str, bool], LabelFile] = {}
    for number, one in enumerate(files):
        first = firsts.setdefault((one.owner, one.is_settlement), one)
        if first is not one:
            files[number] = replace(one, problem=f"{one.path} is left out, since {first.path} has the same annotator.")
    return tuple(files)


def _read(workspace: Path, path: Path, known: Mapping[Path, LabelFile]) -> LabelFile:
    top, *folders, _ = path.relative_to(workspace).parts
    data, labels, problem = b"", Labels(), ""
    try:
        data = path.read_bytes()
        if path in known and known[path].data == data and not known[path].problem:
            return known[path]
        labels = Labels.from_bytes(data)
    except OSError as error:
        problem = f"{path} cannot be read: {error.strerror}."
    except ValueError as error:
        problem = f"{path} {error}. It is left as it is."
    # The folder says whose the file is. The signature only spells the name.
    if folders and folder_of(labels.made_by) != folder_of(folders[0]):
        labels = replace(labels, made_by=folders[0])
    return LabelFile(path, data, labels, problem, is_settlement=top == SETTLED)
