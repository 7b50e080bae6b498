"""The trained models of one region, and which of them is in use."""

import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import InputError
from engine.forecasters.base import MODELS, Forecaster, load_model


@dataclass(frozen=True)
class Shelf:
    """A model is a folder named `MODEL.TIME`. It is written under a hidden name and then renamed, and the
    one that it replaces goes only after that, so a job that fails or is killed changes nothing.
    """

    folder: Path

    @property
    def stored(self) -> dict[str, Path]:
        """The latest of each model, by name."""
        return {path.stem: path for path in sorted(self.folder.glob("*.[0-9]*")) if path.stem in MODELS}

    @property
    def current(self) -> str | None:
        """The model in use: the one last trained or chosen."""
        stored = self.stored
        return max(stored, key=lambda name: stored[name].suffix, default=None)

    def load(self, name: str) -> Forecaster:
        return load_model(self._path(name))

    def store(self, model: Forecaster, use: bool = True) -> None:
        """Keep `model` in place of the last of its name. Without `use`, the model in use stays so."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=".new-") as scratch:
            model.save(Path(scratch, "model"))
            replaced, current = self.stored.get(model.name), self.current
            Path(scratch, "model").rename(self._new_path(model.name))
        if replaced:
            shutil.rmtree(replaced, ignore_errors=True)
        if current and not use:
            self.use(current)

    def use(self, name: str) -> None:
        self._path(name).rename(self._new_path(name))

    def _path(self, name: str) -> Path:
        if name not in (stored := self.stored):
            raise InputError(f'There is no trained "{name}" for this region. Train it first.')
        return stored[name]

    def _new_path(self, name: str) -> Path:
        latest = max((int(path.suffix[1:]) for path in self.stored.values()), default=0)
        return self.folder / f"{name}.{max(time.time_ns(), latest + 1):020}"
