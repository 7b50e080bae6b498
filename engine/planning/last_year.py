"""The counts of a year before: the same festival wherever it fell, or else the same weekdays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.days import DAY
from engine.core.forecast import LIKELY, Forecast
from engine.core.phrases import counted
from engine.core.region import Region
from engine.planning.holidays import breaks_between
from engine.planning.plan import admissions
from engine.planning.wording import span

WEEKS_BACK = (52, 53, 51, 54, 50)
# A spot with fewer of its days counted has no average worth comparing.
ENOUGH = 0.7


@dataclass(frozen=True, eq=False)
class LastYear:
    """`counts` is day × spot over the days compared with, which for a festival may be more or fewer.

    `dates` are the days of this year that count in the comparison, and `matches` gives each day of this
    year its counterpart, or NaT.
    """

    counts: pd.DataFrame
    dates: pd.DatetimeIndex
    matches: pd.Series
    label: str

    @classmethod
    def build(cls, region: Region, dates: pd.DatetimeIndex) -> Self:
        """If `dates` are one whole break, they are held against that festival's whole break."""
        matches, label = same_days(region.calendar, dates), "the same days last year"
        now, then = dates[matches.notna()], pd.DatetimeIndex(matches.dropna())
        for holiday in breaks_between(region.calendar, dates[0], dates[-1]):
            if holiday.dates.equals(dates) and (before := holiday.last_year(region.calendar)):
                now, then = dates, before.dates
                when = span(before.start, before.end, year=True)
                label = f"{before.name}, {when} ({counted(len(then), 'day')})"
        return cls(admissions(region).reindex(then), now, matches, label)

    @property
    def a_day(self) -> pd.Series:
        """Each spot's daily average."""
        return self.counts.mean().where(self.counts.notna().mean() >= ENOUGH)

    @property
    def totals(self) -> pd.Series:
        """Each spot's total, where every day has a counterpart with a count."""
        totals = self.counts.sum(skipna=False, min_count=1)
        return totals if len(self.dates) == len(self.matches) else totals * np.nan

    @property
    def words(self) -> str:
        known = self.a_day.notna().any()
        return f"Daily average, against {self.label}" if known else "No counts from a year before"

    def daily(self, spots: pd.Index) -> pd.Series:
        """The total of `spots` on each of this year's days' counterparts, where all of them were counted."""
        sums = self.counts[spots].sum(axis=1, skipna=False, min_count=1)
        return self.matches.map(sums[~sums.index.duplicated()]).astype(float)

    def changes_pct(self, forecast: Forecast) -> pd.Series:
        """Each spot's change in visitors a day, which is fair when the breaks differ in length."""
        return 100 * (self._now(forecast) / self.a_day.where(self.a_day > 0) - 1)

    def change_pct(self, forecast: Forecast) -> float:
        """The same for all the spots that both years have."""
        both = pd.DataFrame({"now": self._now(forecast), "then": self.a_day}).dropna().sum()
        return 100 * (both.now / both.then - 1) if both.then else np.nan

    def _now(self, forecast: Forecast) -> pd.Series:
        likely = pd.DataFrame(forecast.quantiles[..., LIKELY], forecast.dates, forecast.spot_ids)
        return likely.loc[self.dates].mean()


def same_days(calendar: Calendar, dates: pd.DatetimeIndex) -> pd.Series:
    """A day of a break has the same day of that break. Any other has an ordinary day on its weekday."""
    matches = pd.Series(pd.NaT, dates, "datetime64[us]")
    off = calendar.days(dates).day_off.to_numpy()
    for weeks in WEEKS_BACK:
        earlier = dates - 7 * weeks * DAY
        then = calendar.days(earlier)
        alike = ~then.in_break.to_numpy() & (then.day_off.to_numpy() == off)
        matches = matches.fillna(pd.Series(earlier.where(alike), dates))
    for holiday in breaks_between(calendar, dates[0], dates[-1]):
        before = holiday.last_year(calendar)
        pairs = dict(zip(holiday.dates, before.dates if before else [], strict=False))
        for day in holiday.dates.intersection(dates):
            matches[day] = pairs.get(day, pd.NaT)
    return matches
