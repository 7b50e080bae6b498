"""What is known or assumed about the days to come."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.days import DAY, Day
from engine.core.errors import InputError
from engine.core.region import WEATHER, Region

LONGEST_HORIZON = 365
SENTIMENT = "sentiment"


@dataclass(frozen=True, eq=False)
class Ahead:
    """The days to forecast, their calendar, and any values given for them.

    `values` maps a weather column, a driver or `SENTIMENT` to a day × spot table, NaN where unknown.
    """

    dates: pd.DatetimeIndex
    spot_ids: pd.Index
    calendar: Calendar
    values: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def from_region(cls, region: Region, days: int) -> Self:
        """The days after the last count, with whatever weather and drivers the region holds for them."""
        if not 1 <= days <= LONGEST_HORIZON:
            raise InputError(f"A forecast covers 1 to {LONGEST_HORIZON} days, not {days}.")
        dates = pd.date_range(region.origin + DAY, periods=days, name="date", unit="us")
        ahead = cls(dates, region.spot_ids, region.calendar)
        return ahead.with_records(region, [*WEATHER, *region.driver_names])

    def with_records(self, region: Region, names: Sequence[str]) -> Self:
        """Take these weather columns or drivers from the rows that `region` holds for the days ahead."""
        grids = {name: region.daily(name, self.dates) for name in names}
        known = {
            name: pd.DataFrame(grid, self.dates, region.spot_ids)
            for name, grid in grids.items()
            if not np.isnan(grid).all()
        }
        return replace(self, values={**self.values, **known})

    def assume(
        self, name: str, value: float, start: Day, end: Day, spots: Sequence[str] | None = None
    ) -> Self:
        """Set `name` to `value` from `start` to `end`, both included, at `spots` or everywhere."""
        table = pd.DataFrame(self.daily(name), self.dates, self.spot_ids, copy=True)
        table.loc[pd.Timestamp(start) : pd.Timestamp(end), list(spots or self.spot_ids)] = value
        return replace(self, values={**self.values, name: table})

    def daily(self, name: str) -> np.ndarray:
        """`name` as [day, spot], NaN where unknown."""
        if name not in self.values:
            return np.full((len(self.dates), len(self.spot_ids)), np.nan)
        return self.values[name].reindex(index=self.dates, columns=self.spot_ids).to_numpy(float)
