"""The trained models of one region, and which of them is in use."""

import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError
from engine.forecasters.base import MODELS, Forecaster, load_model

# An empty folder of this name stands for the pretrained model, so that it can be chosen like the others.
PRETRAINED = "pretrained"


@dataclass(frozen=True)
class Shelf:
    """A model is a folder named `MODEL.TIME`. It is written under a hidden name and then renamed, and the
    one that it replaces goes only after that, so a job that fails or is killed changes nothing.
    """

    folder: Path

    @property
    def stored(self) -> dict[str, Path]:
        """The latest of each model, by name."""
        return {path.stem: path for path in self._history() if path.stem in MODELS}

    @property
    def current(self) -> str | None:
        """The model in use: the one last trained or chosen. None is the pretrained one."""
        history = self._history()
        return history[-1].stem if history and history[-1].stem in MODELS else None

    def load(self, name: str) -> Forecaster:
        return load_model(self._path(name))

    def store(self, model: Forecaster, use: bool = True) -> None:
        """Keep `model` in place of the last of its name. Without `use`, the choice of model stays."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=".new-") as scratch:
            model.save(Path(scratch, "model"))
            current = self.current
            self._put(Path(scratch, "model"), model.name)
        if not use:
            self.use(current)

    def use(self, name: str | None) -> None:
        if name is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._put(Path(tempfile.mkdtemp(dir=self.folder, prefix=".new-")), PRETRAINED)
        else:
            self._put(self._path(name), name)

    def _history(self) -> list[Path]:
        found = (path for path in self.folder.glob("*.[0-9]*") if path.stem in (*MODELS, PRETRAINED))
        return sorted(found, key=lambda path: path.suffix)

    def _path(self, name: str) -> Path:
        if name not in (stored := self.stored):
            raise InputError(f'There is no trained "{name}" for this region. Train it first.')
        return stored[name]

    def _put(self, folder: Path, name: str) -> None:
        history = self._history()
        # A clock can be set back, and the order must hold even so.
        stamp = max([time.time_ns(), *(int(path.suffix[1:]) + 1 for path in history)])
        folder.rename(self.folder / f"{name}.{stamp:020}")
        for path in history:
            if path.stem == name:
                shutil.rmtree(path, ignore_errors=True)
