"""What jobs keep beside a region's models: the latest backtest of each model, and of each study its files."""

import shutil
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.forecasters.shelf import Shelf

# The backtest of the model that needs no training, as against a fine-tuned `dsgat`.
PRETRAINED = "pretrained"


@dataclass(frozen=True)
class Results:
    """Each result is written under a hidden name and then renamed, so a killed job leaves no half of one."""

    shelf: Shelf

    @property
    def backtests(self) -> dict[str, pd.DataFrame]:
        """Forecasts by model. `attrs` has the `settings` that were not the defaults."""
        found = {}
        for path in sorted(self.shelf.folder.glob("backtests/*.parquet")):
            # A damaged one counts as not tested, and the next test replaces it.
            with suppress(OSError, ValueError):
                found[path.stem] = pd.read_parquet(path)
        return found

    @property
    def studies(self) -> dict[str, Path]:
        return {path.name: path for path in sorted(self.shelf.folder.glob("studies/[!.]*"))}

    def keep_backtest(self, model: str, forecasts: pd.DataFrame, settings: Mapping[str, float]) -> None:
        forecasts = forecasts.copy(deep=False)
        forecasts.attrs = {"settings": dict(settings)}
        _keep(self.shelf.folder / "backtests" / f"{model}.parquet", forecasts.to_parquet)

    def keep_study(self, name: str, write: Callable[[Path], object]) -> None:
        _keep(self.shelf.folder / "studies" / name, write)


def _keep(target: Path, write: Callable[[Path], object]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".new-") as scratch:
        write(new := Path(scratch, "new"))
        if target.is_dir():
            shutil.move(target, Path(scratch, "old"))
        new.replace(target)
