"""Where Scenicast keeps things on a user's machine, and how a file gets there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made again: encoded reviews, and models trained on a folder or a demo."""
    return Path(os.environ.get("SCENICAST_CACHE") or platformdirs.user_cache_dir("scenicast"))


def data_folder() -> Path:
    """For what cannot: workspaces."""
    return Path(os.environ.get("SCENICAST_HOME") or platformdirs.user_data_dir("scenicast"))


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """A hidden draft that becomes `path` after the block, so that a killed job leaves no half of a file."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".new-") as scratch:
        yield (draft := Path(scratch, path.name))
        draft.replace(path)
