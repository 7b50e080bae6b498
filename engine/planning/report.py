"""What a report says: the coming days or a holiday, against the year before."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.days import DAY
from engine.core.errors import InputError
from engine.core.forecast import Forecast
from engine.core.region import Region
from engine.core.spans import HORIZON
from engine.forecasters.base import Forecaster
from engine.planning.caveats import caveats
from engine.planning.evidence import Evidence, weigh
from engine.planning.holidays import Break
from engine.planning.last_year import LastYear
from engine.planning.outcome import Outcome, check_reach, horizon
from engine.planning.outlook import Outlook, first_day
from engine.planning.plan import admissions
from engine.planning.scenario import Scenario
from engine.planning.totals import Window
from engine.planning.wording import span


@dataclass(frozen=True, eq=False)
class Report:
    """`forecast` covers `dates`, and holds the counts themselves on the days that have them."""

    region: Region
    model: str
    title: str
    dates: pd.DatetimeIndex
    forecast: Forecast
    made: pd.Timestamp
    outcome: Outcome | None = None
    evidence: tuple[Evidence, ...] = ()

    @classmethod
    def build(
        cls,
        region: Region,
        model: Forecaster,
        period: int | Break | None = None,
        scenario: Scenario | None = None,
        made: pd.Timestamp | None = None,
    ) -> Self:
        """`period` is a holiday or so many days from `made`, today; else the scenario's days or two weeks."""
        made = made or region.today
        if isinstance(period, Break):
            title, dates = period.title, period.dates
        elif scenario and period is None:
            title, dates = scenario.name, scenario.fitted(region).span(region)
        else:
            title = "Visitor outlook"
            dates = pd.date_range(first_day(region, made), periods=period or HORIZON, unit="us")
        if scenario:
            _check_overlap(scenario, region, dates)
        days = max((dates[-1] - region.origin).days, horizon(region, *filter(None, [scenario])))
        forecast = check_reach(model.predict(region, Ahead.from_region(region, days)), dates[-1], model)
        report = cls(region, model.name, title, dates, _with_counts(forecast, region, dates), made)
        if not scenario:
            return report
        outcome = Outcome.build(scenario, region, model, forecast)
        return replace(
            report, forecast=outcome.forecast, outcome=outcome, evidence=tuple(weigh(outcome, region, model))
        )

    @property
    def days_counted(self) -> int:
        return int((self.dates <= self.region.origin).sum())

    @cached_property
    def outlook(self) -> Outlook:
        return Outlook.build(self.region, self.forecast, self.dates[0], len(self.dates))

    @cached_property
    def last_year(self) -> LastYear:
        return LastYear.build(self.region, self.dates)

    @cached_property
    def total(self) -> pd.Series:
        """`likely, low, high, change_pct`, the last against last year."""
        total = Window(self.dates).totals(self.forecast).iloc[0]
        return pd.Series({**total, "change_pct": self.last_year.change_pct(self.forecast)})

    @cached_property
    def days(self) -> pd.DataFrame:
        """By date: `likely, low, high`, `holiday`, `day_off`, and `last_year` on `last_year_date`."""
        scenario = self.outcome.scenario if self.outcome else Scenario()
        days = scenario.calendar(self.region.calendar).days(self.dates)
        spots = self.spots.index[self.spots.likely.notna()]
        return (
            Window(self.dates)
            .totals(self.forecast, "date")
            .assign(
                holiday=days.festival.replace("", "Holiday").where(days.in_break, ""),
                day_off=days.day_off,
                last_year=self.last_year.daily(spots),
                last_year_date=self.last_year.matches,
            )
        )

    @cached_property
    def spots(self) -> pd.DataFrame:
        """By spot id, the busiest first: `name, likely, low, high, busiest, peak, last_year, change_pct`."""
        table = (
            Window(self.dates)
            .totals(self.forecast, "spot_id")
            .assign(
                name=self.region.spots["name"],
                last_year=self.last_year.totals,
                change_pct=self.last_year.changes_pct(self.forecast),
            )
        )
        peaks = self.outlook.week(len(self.dates))[["busiest", "peak"]]
        return table.join(peaks).sort_values("likely", ascending=False)

    @cached_property
    def caveats(self) -> list[str]:
        return caveats(self.outlook, self.made)


def _check_overlap(scenario: Scenario, region: Region, dates: pd.DatetimeIndex) -> None:
    days, own = span(dates[0], dates[-1], year=True), scenario.fitted(region).span(region)
    if dates[0] <= region.origin:
        raise InputError(f"Counts are already in for {days}, so no scenario applies. Leave the scenario out.")
    if scenario.changes and not own.isin(dates).any():
        raise InputError(
            f'"{scenario.name}" is about {span(own[0], own[-1], year=True)}, and the report about {days}. '
            "Report on the scenario's days, or leave the scenario out."
        )


def _with_counts(forecast: Forecast, region: Region, dates: pd.DatetimeIndex) -> Forecast:
    """A counted day has no doubt left, and a period that is over has no range at all."""
    if not len(past := dates[dates <= region.origin]):
        return forecast
    counts = admissions(region).reindex(past).to_numpy()
    over = len(past) == len(dates)
    demand = counts[..., None] * ([1, 1, 1] if forecast.has_ranges and not over else [np.nan, 1, np.nan])
    limit, ahead = np.where(counts == 0, 0, np.inf), slice(len(dates) - len(past))
    return replace(
        forecast,
        origin=past[0] - DAY,
        demand=np.concatenate([demand, forecast.demand[ahead]]),
        limit=np.concatenate([limit, forecast.limit[ahead]]),
    )
