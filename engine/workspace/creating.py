"""The folder of a new workspace."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from engine.core.errors import InputError
from engine.core.folders import data_folder
from engine.workspace import database


def free_path(name: str) -> Path:
    stem = "-".join(re.findall(r"\w+", name.lower()))[:50] or "region"
    paths = (data_folder() / "workspaces" / (f"{stem}-{n}" if n > 1 else stem) for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())


def build(path: Path, fill: Callable[[Path], None]) -> Path:
    """Fill a hidden folder and then rename it, so that no workspace is ever half made."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        what = "a workspace already" if database.is_in(path) else "not a workspace, and not an empty folder"
        raise InputError(f"{path} is {what}. Choose a new name.")
    home = path.resolve().parent
    home.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(dir=home, prefix=".new-"))
    try:
        (built := scratch / "workspace").mkdir()
        fill(built)
        if path.is_dir() and not database.is_in(path):
            # The empty folder may be someone's working directory, so it stays. The database goes in last.
            for part in sorted(built.iterdir(), key=lambda part: part.name == database.FILE_NAME):
                _move_in(part, path / part.name)
        else:
            built.rename(path)
    except OSError:
        if database.is_in(path):
            raise InputError(f"{path} is a workspace already. Choose a new name.") from None
        raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return path


def _move_in(source: Path, target: Path) -> None:
    """A link, unlike a rename, fails if another process got there first."""
    try:
        target.hardlink_to(source)
    except FileExistsError:
        raise
    except OSError:
        shutil.move(source, target)
