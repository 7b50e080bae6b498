"""How good past forecasts were, beside "same as last week": by days ahead, by spot and on holidays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.core.run import Run
from engine.core.spans import ORIGIN_STEP
from engine.evaluation.backtest import Backtest
from engine.evaluation.scores import score, with_actuals, with_last_week
from engine.forecasters.base import Forecaster

QUICK_ORIGINS = 16
QUICK_SPOTS = 30


@dataclass(frozen=True, eq=False)
class Accuracy:
    """`rows` are the forecasts that have both an `actual` count and one of `last_week`. Figures are percent:

    - `error`, `last_week`: the absolute error of q50 and of last week's count, over the visitors counted.
    - `held`, `below`, `above`: the share of counts inside q10 to q90, and on either side. It leaves out
      days known to be closed, on which any range holds.
    """

    rows: pd.DataFrame

    @classmethod
    def from_forecasts(cls, forecasts: pd.DataFrame, region: Region) -> Self:
        return cls(with_last_week(with_actuals(forecasts, region), region).dropna(subset="last_week"))

    @cached_property
    def by_lead(self) -> pd.DataFrame:
        return self._by(self.rows.lead)

    @cached_property
    def by_spot(self) -> pd.DataFrame:
        return self._by(self.rows.spot_id)

    @cached_property
    def by_holiday(self) -> pd.DataFrame:
        return self._by(self.rows.holiday)

    @cached_property
    def by_lead_band(self) -> pd.DataFrame:
        """For days 1-3 ahead, 4-6, ... A single lead of a backtest meets only every third day, a band all."""
        leads = self.rows.lead
        bands = ((leads - 1) // ORIGIN_STEP).to_numpy()
        ends = leads.groupby(bands).agg(["min", "max"]).astype(str).to_numpy()
        return self._by(bands).set_axis(["–".join(dict.fromkeys(pair)) for pair in ends])

    @cached_property
    def overall(self) -> pd.Series:
        return self._by(np.zeros(len(self.rows))).iloc[0]

    def said_and_was(self, spot_id: str, notice: int = 1) -> pd.DataFrame:
        """For each day, the latest forecast that was made at least `notice` days before it."""
        rows = self.rows[(self.rows.spot_id == spot_id) & (self.rows.lead >= notice)]
        return rows.sort_values(["date", "lead"]).drop_duplicates("date").set_index("date")

    def _by(self, groups: pd.Series | np.ndarray) -> pd.DataFrame:
        rows = self.rows
        ranged = rows.q90 > 0
        parts = {
            "actual": rows.actual,
            "error": (rows.q50 - rows.actual).abs(),
            "last_week": (rows.last_week - rows.actual).abs(),
            "held": ranged & rows.actual.between(rows.q10, rows.q90),
            "below": ranged & (rows.actual < rows.q10),
            "above": ranged & (rows.actual > rows.q90),
            "ranged": ranged,
            "forecasts": 1,
        }
        sums = pd.DataFrame(parts).groupby(groups).sum()
        errors = sums[["error", "last_week"]].div(sums.actual.where(sums.actual > 0), axis=0)
        shares = sums[["held", "below", "above"]].div(sums.ranged.where(sums.ranged > 0), axis=0)
        return pd.concat([100 * errors, 100 * shares, sums.actual.rename("visitors"), sums.forecasts], axis=1)


def compare(accuracies: Mapping[str, Accuracy]) -> pd.DataFrame:
    """A row for each model: its errors as in `score`, `overall`, and the days that it was tested on."""
    table = {
        name: {
            **score(accuracy.rows),
            **accuracy.overall,
            "first": accuracy.rows.date.min(),
            "origins": accuracy.rows.origin.nunique(),
        }
        for name, accuracy in accuracies.items()
        if len(accuracy.rows)
    }
    return pd.DataFrame.from_dict(table, orient="index")


@dataclass(frozen=True)
class _Thinned(Backtest):
    def origins(self, region: Region) -> pd.DatetimeIndex:
        """Spread over the whole span, so that they meet every season and every weekday."""
        origins = super().origins(region)
        step = -(-len(origins) // QUICK_ORIGINS)
        return origins[:: step + (step % 7 == 0)]


def quick_backtest(model: Forecaster, region: Region) -> pd.DataFrame:
    """A backtest with no fit that a page can wait for: a few of the origins, and the busiest spots.

    Only a model that has never seen the region is tested fairly in this way.
    """
    if len(region.spots) > QUICK_SPOTS:
        region = region.select(region.visits.sum().nlargest(QUICK_SPOTS).index)
    return _Thinned(fit=False).run(model, region, Run())
