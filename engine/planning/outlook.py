"""The days that a manager plans for, and how crowded each spot may be on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.core.days import DAY, Day
from engine.core.forecast import LIKELY, Forecast
from engine.core.region import Region
from engine.core.spans import HORIZON
from engine.planning.totals import Window
from engine.planning.usual import usual_counts

# Counts are fresh up to the first age, and past the second no outlook from today is made of them.
FRESH_DAYS, STALE_DAYS = 3, 61
BUSY_SHARE = 0.8
POSSIBLE = 0.1
# Without a capacity, a day is judged against the usual for its weekday.
FAR_ABOVE, ABOVE, BELOW = 0.5, 0.2, -0.2
# A few people more at a near-empty spot are no news.
FEWEST_EXTRA = 10
TOTALS = {"likely": "expected", "high": "plan_for"}
# The most pressing first.
LEVELS = ("crowded", "busy", "quiet", "calm", "closed", "unknown")


def first_day(region: Region, now: pd.Timestamp) -> pd.Timestamp:
    """Today. But it is the day after the last count if today is counted, or the counts are two months old."""
    return now if 0 < (now - region.origin).days <= STALE_DAYS else region.origin + DAY


def days_needed(region: Region, start: pd.Timestamp, days: int = HORIZON) -> int:
    """How long a forecast must be to cover the `days` from `start`."""
    return (start - region.origin).days - 1 + days


@dataclass(frozen=True, eq=False)
class Outlook:
    """`forecast` holds the days of the outlook alone."""

    region: Region
    forecast: Forecast

    @classmethod
    def build(cls, region: Region, forecast: Forecast, start: Day | None = None, days: int = HORIZON) -> Self:
        """The `days` from `start`. A forecast that ends before `start` gives its last day."""
        first = min(
            int(forecast.dates.searchsorted(pd.Timestamp(start or forecast.origin))), len(forecast.dates) - 1
        )
        kept = slice(first, first + days)
        origin = forecast.origin + first * DAY
        return cls(
            region, replace(forecast, origin=origin, demand=forecast.demand[kept], limit=forecast.limit[kept])
        )

    @property
    def dates(self) -> pd.DatetimeIndex:
        return self.forecast.dates

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each `date` and `spot_id`.

        - `low`, `expected`, `plan_for`: the count is under the first one day in ten, and over the last.
        - `usual`, `change`: the count on that weekday of late, and the share expected above it.
        - `capacity`: the spot's, or a lower limit on tickets, and then `capped` is set.
        - `chance_80`, `chance_100`: of reaching that percentage of `capacity`.
        - `level`: one of `LEVELS`.
        """
        forecast, usual = self.forecast, usual_counts(self.region, self.dates).to_numpy()
        low, expected, high = np.moveaxis(forecast.quantiles, -1, 0)
        cap = np.where((forecast.limit > 0) & np.isfinite(forecast.limit), forecast.limit, np.nan)
        capacity = np.fmin(self.region.spots.capacity.to_numpy(), cap)
        columns = {
            "low": low,
            "expected": expected,
            "plan_for": high,
            "usual": usual,
            "change": expected / np.where(usual > 0, usual, np.nan) - 1,
            "capacity": capacity,
            "capped": capacity == cap,
            "chance_80": forecast.chance_of_reaching(BUSY_SHARE * capacity),
            "chance_100": forecast.chance_of_reaching(capacity),
        }
        rows = pd.MultiIndex.from_product([self.dates, forecast.spot_ids], names=["date", "spot_id"])
        table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, rows)
        return table.assign(level=_levels(table, forecast.limit.ravel() == 0))

    @cached_property
    def attention(self) -> pd.DataFrame:
        """By `spot_id`, its most pressing day, the worst first. `days` counts the crowded or busy ones."""
        table = self.table.reset_index()
        order = table.assign(
            urgency=-pd.Index(LEVELS).get_indexer(table.level),
            share=table.expected / table.capacity,
            surprise=table.change.abs(),
        ).sort_values(["urgency", "chance_100", "share", "surprise"], ascending=False, kind="stable")
        worst = table.loc[order.index].drop_duplicates("spot_id").set_index("spot_id")
        return worst.assign(days=table.level.isin(LEVELS[:2]).groupby(table.spot_id).sum())

    @property
    def lacking(self) -> pd.Index:
        """The spots with no forecast, which no total holds."""
        return self.forecast.spot_ids[np.isnan(self.forecast.demand[..., LIKELY]).all(axis=0)]

    def total(self, start: Day, end: Day, spots: Sequence[str] | None = None) -> pd.Series:
        """`low`, `expected` and `plan_for` of the sum. The expected figure is the sum of those on show."""
        days = self.dates[self.dates.slice_indexer(start, end)]
        return Window(days, spots).totals(self.forecast).rename(columns=TOTALS).iloc[0]

    def week(self, days: int = 7) -> pd.DataFrame:
        """By `spot_id`: the `total` of the first `days`, and the `peak` to plan for on the `busiest`."""
        need = np.fmax.reduce(self.forecast.quantiles[:days], axis=-1)
        sums = Window(self.dates[:days]).totals(self.forecast, "spot_id").rename(columns=TOTALS)
        busiest = self.dates[np.nan_to_num(need).argmax(axis=0)].where(need.max(axis=0) > 0)
        return sums.assign(busiest=busiest, peak=need.max(axis=0))


def staff(visitors: pd.Series, per_worker: float) -> pd.Series:
    """Whole workers for so many visitors."""
    return (visitors.round() / per_worker).pipe(np.ceil)


def _levels(table: pd.DataFrame, closed: np.ndarray) -> np.ndarray:
    """With no range there are no chances, and the expected count decides."""
    share = table.expected / table.capacity
    change = table.change.where(
        table.capacity.isna() & ((table.expected - table.usual).abs() >= FEWEST_EXTRA)
    )
    cases = {
        "closed": closed,
        "unknown": table.expected.isna(),
        "crowded": (share >= 1) | (change >= FAR_ABOVE),
        "busy": (share >= BUSY_SHARE) | (table.chance_100 >= POSSIBLE) | (change >= ABOVE),
        "quiet": change <= BELOW,
    }
    return np.select(list(cases.values()), list(cases), "calm")
