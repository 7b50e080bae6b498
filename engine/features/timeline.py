"""The days that one set of forecasts reads and foretells."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.region import Region
from engine.core.status import Status
from engine.features.calendar import calendar_signals, same_day_last_year
from engine.features.mood import Mood

MEMORY = 3 * 365 + 15
SHARED_ORIGINS = 14


@dataclass(frozen=True, eq=False)
class Timeline:
    """Up to three years of history, then the days ahead. A day is a position in `dates`.

    The origins are the last days of the history, one for each row of `leads` [origin, lead]. Whatever is
    estimated from the history is estimated on the days up to the first origin. `told` [origin, lead] says
    whether that forecast may know the weather and sentiment of its day; training draws it at random.

    The forecasts of a fortnight of origins start on one day, so that they share their factorised kernels.
    `early` is how many days this origin comes before the last of them.
    """

    history: Region
    full_mood: Mood
    ahead: Ahead
    leads: np.ndarray
    told: np.ndarray
    early: int = 0

    @classmethod
    def for_forecast(cls, history: Region, mood: Mood, ahead: Ahead) -> Timeline:
        leads = np.arange(1, len(ahead.dates) + 1)[None]
        early = -history.origin.toordinal() % SHARED_ORIGINS
        return cls(history, mood, ahead, leads, np.ones(leads.shape, bool), early)

    @property
    def past(self) -> int:
        """How many of the days are history."""
        return min(len(self.history.visits), MEMORY - self.early)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        return self.history.dates[-self.past :].append(self.ahead.dates)

    @cached_property
    def origins(self) -> np.ndarray:
        return np.arange(self.past - len(self.leads), self.past)

    @cached_property
    def targets(self) -> np.ndarray:
        return self.origins[:, None] + self.leads

    @property
    def learned(self) -> slice:
        return slice(0, self.origins[0] + 1)

    @property
    def recent(self) -> slice:
        """The year up to the first origin, and the rest of the history."""
        return slice(max(self.origins[0] - 364, 0), self.past)

    @property
    def counts(self) -> np.ndarray:
        return self.history.counts[-self.past :]

    @property
    def mood(self) -> Mood:
        return self.full_mood[-self.past :]

    @cached_property
    def sold_out(self) -> np.ndarray:
        return self.history.status[-self.past :] == Status.SOLD_OUT

    @cached_property
    def days(self) -> pd.DataFrame:
        """The calendar, with one more day at the end."""
        return self.ahead.calendar.days(pd.date_range(self.dates[0], periods=len(self.dates) + 1))

    @cached_property
    def signals(self) -> dict[str, np.ndarray]:
        return calendar_signals(self.days)

    @cached_property
    def last_year(self) -> np.ndarray:
        return same_day_last_year(self.days)

    def daily(self, name: str) -> np.ndarray:
        """A weather column or a driver, [day, spot]: recorded up to the last origin, then as given."""
        return np.concatenate([self.history.daily(name, self.dates[: self.past]), self.ahead.daily(name)])
