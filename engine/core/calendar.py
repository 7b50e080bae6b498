"""Days off, make-up workdays, breaks, festivals and the user's own events."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cache, lru_cache
from typing import Literal, Self, get_args

import holidays
import numpy as np
import pandas as pd

from engine.core.errors import InputError, unknown
from engine.core.festivals import FESTIVAL_REACH, main_festival, nearest_festivals

EventKind = Literal["holiday", "workday", "school_break", "event", "closure", "open", "cap"]
REGION_WIDE = ("holiday", "workday", "school_break")


@dataclass(frozen=True)
class Event:
    """A row of `events.csv`. `end` is included, and no `spot_id` means every spot."""

    start: date
    end: date
    name: str
    kind: EventKind
    spot_id: str | None = None
    visitors: float | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(EventKind):
            raise InputError(unknown(self.kind, get_args(EventKind), "the kinds of event"))
        if self.end < self.start:
            raise InputError(f'"{self.name}" ends on {self.end}, before it starts on {self.start}.')
        if self.kind == "cap" and not (self.visitors is not None and self.visitors >= 0):
            raise InputError(f'The cap "{self.name}" needs a number of visitors, 0 or more.')
        if self.kind in REGION_WIDE and self.spot_id is not None:
            raise InputError(
                f'"{self.name}" is a {self.kind}, which holds for the whole region. '
                'Leave its spot empty, or make it an "event".'
            )

    def rows(self, dates: pd.DatetimeIndex) -> slice:
        return dates.slice_indexer(pd.Timestamp(self.start), pd.Timestamp(self.end))


@dataclass(frozen=True)
class Calendar:
    """A country's public holidays, with the user's events on top. A later event overrides an earlier one."""

    country: str
    subdivision: str | None = None
    events: tuple[Event, ...] = ()

    def __post_init__(self) -> None:
        try:
            holidays.country_holidays(self.country)
        except NotImplementedError, TypeError:
            raise InputError(
                f'"{self.country}" is not a country with a known holiday calendar. '
                "Give its ISO code, such as CN, JP or NZ."
            ) from None
        try:
            holidays.country_holidays(self.country, self.subdivision)
        except NotImplementedError:
            known = ", ".join(holidays.country_holidays(self.country).subdivisions) or "it has none"
            raise InputError(
                f'"{self.subdivision}" is not a subdivision of {self.country}: {known}.'
            ) from None

    def with_events(self, *events: Event) -> Self:
        return replace(self, events=self.events + events)

    def days(self, dates: pd.DatetimeIndex) -> pd.DataFrame:
        """One row for each of `dates`.

        - `holiday`, `name`: a public or stated holiday, and what it is called.
        - `day_off`: a holiday, or a `weekend` day that is not worked. `makeup`: a weekend day that is.
        - `break_length`, `break_day`: the run of days off that the day is in, and its place from 1; else 0.
        - `in_break`: that run holds a holiday.
        - `festival`, `festival_day`: the nearest festival within ten days, and the days since its first.
        - `school_break`.
        - `provisional`: the country swaps workdays, but has not announced this year's.
        """
        margin = pd.Timedelta(days=3 * FESTIVAL_REACH)
        events = tuple(event for event in self.events if event.kind in REGION_WIDE)
        first, last = (dates.min() - margin).year, (dates.max() + margin).year
        return _build_days(self.country, self.subdivision, events, first, last).reindex(dates)

    def breaks(self, dates: pd.DatetimeIndex) -> pd.DataFrame:
        """The holiday breaks that touch `dates`, whole: `name`, `start`, `end` and `length`."""
        margin = pd.Timedelta(days=3 * FESTIVAL_REACH)
        days = self.days(pd.date_range(dates.min() - margin, dates.max() + margin))
        days = days[days.in_break].rename_axis("date").reset_index()
        found = days.groupby((days.break_day == 1).cumsum()).agg(
            name=("name", main_festival),
            start=("date", "min"),
            end=("date", "max"),
            length=("break_length", "max"),
        )
        return found[(found.end >= dates.min()) & (found.start <= dates.max())].reset_index(drop=True)

    def marks(self, kind: EventKind, dates: pd.DatetimeIndex, spots: pd.Index) -> np.ndarray:
        """Where in `events` the latest event of `kind` on each [day, spot] stands, or -1."""
        marks = np.full((len(dates), len(spots)), -1, np.int32)
        for number, event in enumerate(self.events):
            if event.kind == kind and (event.spot_id is None or event.spot_id in spots):
                column = slice(None) if event.spot_id is None else spots.get_loc(event.spot_id)
                marks[event.rows(dates), column] = number
        return marks

    def caps(self, dates: pd.DatetimeIndex, spots: pd.Index) -> np.ndarray:
        """The stated limit on tickets for each [day, spot], or NaN."""
        limits = np.array([*(event.visitors for event in self.events), None], float)
        return limits[self.marks("cap", dates, spots)]


@cache
def _public_year(country: str, subdivision: str | None, year: int) -> pd.DataFrame:
    public = holidays.country_holidays(country, subdivision, years=year, language="en_US")
    dates = pd.date_range(f"{year}-01-01", f"{year}-12-31")
    school = (
        holidays.country_holidays(country, subdivision, years=year, categories="school")
        if "school" in public.supported_categories
        else {}
    )
    columns = {
        "name": [public.get(day, "") for day in dates.date],
        "day_off": [not public.is_working_day(day) for day in dates.date],
        "weekend": [public.is_weekend(day) for day in dates.date],
        "school_break": [day in school for day in dates.date],
    }
    return pd.DataFrame(columns, dates)


def _is_provisional(country: str, subdivision: str | None, year: int) -> bool:
    years = (_public_year(country, subdivision, year - back) for back in range(4))
    this, *earlier = ((days.weekend & ~days.day_off).any() for days in years)
    return not this and sum(earlier) >= 2


@lru_cache(maxsize=64)
def _build_days(
    country: str, subdivision: str | None, events: tuple[Event, ...], first_year: int, last_year: int
) -> pd.DataFrame:
    years = range(first_year, last_year + 1)
    public = pd.concat(_public_year(country, subdivision, year) for year in years)
    dates = pd.DatetimeIndex(public.index)
    name, day_off, school = (np.array(public[column]) for column in ("name", "day_off", "school_break"))
    for event in events:
        rows = event.rows(dates)
        if event.kind == "school_break":
            school[rows] = True
        else:
            day_off[rows] = event.kind == "holiday"
            stated = np.where(name[rows] == "", event.name or "Holiday", name[rows])
            name[rows] = stated if event.kind == "holiday" else ""

    holiday = name != ""
    run = np.cumsum(np.r_[False, day_off[1:] != day_off[:-1]])
    festival, festival_day = nearest_festivals(name)
    columns = {
        "holiday": holiday,
        "name": name,
        "day_off": day_off,
        "weekend": public.weekend.to_numpy(),
        "makeup": public.weekend.to_numpy() & ~day_off,
        "break_length": np.bincount(run)[run] * day_off,
        "break_day": (np.arange(len(run)) - np.searchsorted(run, run) + 1) * day_off,
        "in_break": (np.bincount(run, holiday)[run] > 0) & day_off,
        "festival": festival,
        "festival_day": festival_day,
        "school_break": school,
        "provisional": dates.year.isin(
            [year for year in years if _is_provisional(country, subdivision, year)]
        ),
    }
    return pd.DataFrame(columns, dates)
