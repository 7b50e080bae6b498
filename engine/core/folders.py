"""Where Scenicast keeps things on a user's machine."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """For what can be made again: encoded reviews, and models trained on a folder or a demo."""
    return Path(os.environ.get("SCENICAST_CACHE") or platformdirs.user_cache_dir("scenicast"))


def data_folder() -> Path:
    """For what cannot: workspaces."""
    return Path(os.environ.get("SCENICAST_HOME") or platformdirs.user_data_dir("scenicast"))
