"""What jobs keep beside a region's models: the latest backtest of each model, and the studies."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from engine.core.folders import written_whole
from engine.forecasters.shelf import Shelf


@dataclass(frozen=True)
class Results:
    shelf: Shelf

    @property
    def studies_folder(self) -> Path:
        return self.shelf.folder / "studies"

    @property
    def backtests(self) -> dict[str, pd.DataFrame]:
        """Forecasts by model, or `PRETRAINED`. `attrs` has the `settings` that were not the defaults."""
        found = {}
        for path in sorted(self.shelf.folder.glob("backtests/*.parquet")):
            # A damaged one counts as not tested, and the next test replaces it.
            with suppress(OSError, ValueError):
                found[path.stem] = pd.read_parquet(path)
        return found

    def keep_backtest(self, model: str, forecasts: pd.DataFrame, settings: Mapping[str, float]) -> None:
        (folder := self.shelf.folder / "backtests").mkdir(parents=True, exist_ok=True)
        forecasts = forecasts.copy(deep=False)
        forecasts.attrs = {"settings": dict(settings)}
        with written_whole(folder / f"{model}.parquet") as draft:
            forecasts.to_parquet(draft)
