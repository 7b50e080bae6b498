"""Sums of a forecast over some of its days, with ranges, and against another forecast of the same shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from engine.core.forecast import LIKELY, QUANTILES, Forecast
from engine.planning.outcome import Outcome

By = Literal["date", "spot_id", "all"]
SUMMED = {"date": (-1,), "spot_id": (-2,), "all": (-2, -1)}


@dataclass(frozen=True, eq=False)
class Window:
    """The days, and the spots or else all, to add up.

    A `likely` total is the sum of its days' medians, so that the rows of a table add up. `low` and `high`
    are the total's own q10 and q90, from the joint samples.
    """

    dates: pd.DatetimeIndex
    spots: Sequence[str] | None = None

    def totals(self, forecast: Forecast, by: By = "all") -> pd.DataFrame:
        """`likely, low, high`."""
        return self._ranged(forecast, forecast.quantiles[..., LIKELY], forecast.samples, by)

    def changes(self, before: Forecast, after: Forecast, by: By = "all") -> pd.DataFrame:
        """`likely, low, high` of the difference. Both forecasts meet the same luck in each sample."""
        likely = after.quantiles[..., LIKELY] - before.quantiles[..., LIKELY]
        return self._ranged(before, likely, after.samples - before.samples, by)

    def sums(self, forecast: Forecast, values: np.ndarray, by: By = "all") -> pd.Series:
        """Add up `values` [day, spot]; NaN where there is none to add."""
        return pd.Series(self._sum(forecast, values, by), self._labels(forecast, by))

    def compare(self, outcome: Outcome, by: By = "all") -> pd.DataFrame:
        """`baseline`, `scenario` and `change`, with `_low` and `_high`; `change_pct`; who is moved."""
        before, after = outcome.baseline, outcome.forecast
        parts = {
            "baseline": self.totals(before, by),
            "scenario": self.totals(after, by),
            "change": self.changes(before, after, by),
        }
        table = pd.concat(
            [part.set_axis([name, f"{name}_low", f"{name}_high"], axis=1) for name, part in parts.items()],
            axis=1,
        )
        table["change_pct"] = 100 * table.change / table.baseline.where(table.baseline > 0)
        for name in ("turned_away", "diverted", "lost", "received"):
            table[name] = self.sums(before, getattr(outcome, name)[..., LIKELY], by)
        return table

    def _ranged(self, forecast: Forecast, likely: np.ndarray, samples: np.ndarray, by: By) -> pd.DataFrame:
        middle = self.sums(forecast, likely, by)
        low, high = np.quantile(
            self._sum(forecast, samples, by), [QUANTILES["q10"], QUANTILES["q90"]], axis=0
        )
        if not forecast.has_ranges:
            return pd.DataFrame({"likely": middle, "low": np.nan, "high": np.nan})
        return pd.DataFrame(
            {"likely": middle, "low": np.minimum(low, middle), "high": np.maximum(high, middle)}
        )

    def _sum(self, forecast: Forecast, values: np.ndarray, by: By) -> np.ndarray:
        values = self._cut(forecast, values)
        sums = np.where(np.isnan(values).all(SUMMED[by]), np.nan, np.nansum(values, SUMMED[by], float))
        return sums[..., None] if by == "all" else sums

    def _cut(self, forecast: Forecast, values: np.ndarray) -> np.ndarray:
        values = values[..., forecast.dates.slice_indexer(self.dates[0], self.dates[-1]), :]
        return values if self.spots is None else values[..., forecast.spot_ids.isin(self.spots)]

    def _labels(self, forecast: Forecast, by: By) -> pd.Index:
        if by == "spot_id":
            ids = forecast.spot_ids
            return ids if self.spots is None else ids[ids.isin(self.spots)]
        return self.dates.rename("date") if by == "date" else pd.Index(["all"])
