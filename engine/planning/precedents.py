"""The past days that were most like a change, and what happened on them. No model has a say here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.core.ahead import SENTIMENT
from engine.core.calendar import Event
from engine.core.region import Region
from engine.core.status import Status
from engine.core.trailing import shift
from engine.features.statistics import mean
from engine.planning.change import WEATHER_WORDS, Change
from engine.planning.holidays import LONG_BREAK
from engine.planning.scenario import Scenario
from engine.planning.usual import usual_in_hindsight
from engine.reviews.alignment import align
from engine.reviews.reader import ReviewReader

NEAR = {"temp_c": 3, "humidity_pct": 10, "wind_kmh": 10, SENTIMENT: 0.25}


@dataclass(frozen=True, eq=False)
class Likeness:
    """How far each [day, spot] was from a change; NaN if not alike. `what` describes the day in a row."""

    distance: np.ndarray
    what: Callable[[int], str]


@dataclass(frozen=True, eq=False)
class Precedents:
    region: Region

    @cached_property
    def days(self) -> pd.DataFrame:
        return self.region.calendar.days(self.region.dates)

    @property
    def events(self) -> list[Event]:
        """The listed shows and fairs that have begun by the last count."""
        last = self.region.origin.date()
        return [e for e in self.region.calendar.events if e.kind == "event" and e.start <= last]

    @cached_property
    def ordinary(self) -> np.ndarray:
        return ~(self.days.in_break | self.days.makeup).to_numpy()[:, None]

    @cached_property
    def usual(self) -> np.ndarray:
        return usual_in_hindsight(np.where(self.ordinary, self.region.counts, np.nan))

    @cached_property
    def sentiment(self) -> np.ndarray:
        """What each day's visitors had read by the day before, [day, spot]; NaN with no fresh reviews."""
        scores = ReviewReader().scores(self.region)
        sentiment, weight = align(self.region, scores)
        return shift(np.where(weight >= 0.5, sentiment, np.nan), 1)

    def record(self, name: str) -> np.ndarray:
        """A weather column, a driver or the sentiment, [day, spot]."""
        return self.sentiment if name == SENTIMENT else self.region.daily(name)

    def like(self, change: Change) -> pd.DataFrame:
        """`date, what, visitors, usual, change_pct`, the most alike first, and of those the latest.

        The visitors are those of the change's spots; for a closure, those of the other spots.
        """
        own = change.columns(self.region.spot_ids)
        if change.kind == "closure":
            likeness = self._closures(own)
        elif change.kind == "cap":
            likeness = self._crowds(change.visitors or 0)
        elif change.kind == "event":
            likeness = self._events(change, own)
        else:
            likeness = self._values(change, own) if change.inputs else self._calendar(change)
        counts = self.region.counts
        alike = ~np.isnan(likeness.distance + counts + self.usual) & (own ^ (change.kind == "closure"))
        rows = np.flatnonzero(alike.any(axis=1))
        distance = mean(np.where(alike, likeness.distance, np.nan)[rows], axis=1)
        rows = rows[np.lexsort((-rows, distance.round(6)))]
        visitors, usual = (np.where(alike, values, 0)[rows].sum(axis=1) for values in (counts, self.usual))
        columns = {
            "date": self.region.dates[rows],
            "what": pd.array([likeness.what(row) for row in rows.tolist()], "str"),
            "visitors": visitors,
            "usual": usual,
            "change_pct": 100 * (visitors / usual - 1),
        }
        return pd.DataFrame(columns)

    def _calendar(self, change: Change) -> Likeness:
        """A day off is like past days off on weekdays, and a worked weekend day like past make-up days."""
        days, calendar = self.days, self.region.calendar
        if change.kind == "holiday":
            calendar = Scenario(changes=(change,)).calendar(calendar)
        now = calendar.days(change.dates)
        if change.kind == "workday" and (now.weekend & now.day_off).any():
            return Likeness(np.where(days.makeup, 0, np.nan)[:, None], lambda _: "Make-up workday")
        day = now.iloc[now.weekend.argmin()]
        distance = (
            (days.break_length - day.break_length).abs()
            + (days.break_day - day.break_day).abs() / 2
            + (days.festival != day.festival) / 2
        )
        # A lone day off says little of a long break, whose last day is again unlike the rest.
        long, last = day.break_length >= LONG_BREAK, days.break_day == days.break_length
        alike = days.in_break & ((days.break_length >= LONG_BREAK) == long)
        alike &= last == (day.break_day == day.break_length) if long else ~days.weekend
        distance += 10 * (days.weekend != day.weekend)
        words = [
            f"{festival or 'Holiday'}, day {place} of {length}"
            for festival, place, length in zip(days.festival, days.break_day, days.break_length, strict=True)
        ]
        return Likeness(distance.where(alike).to_numpy()[:, None], words.__getitem__)

    def _values(self, change: Change, own: np.ndarray) -> Likeness:
        records = {name: self.record(name) for name in change.inputs}
        records = {name: values for name, values in records.items() if not np.isnan(values).all()}
        gaps = [_gap(name, values, change.inputs[name]) for name, values in records.items()]
        distance = np.max(gaps, axis=0) if gaps else np.full(self.usual.shape, np.nan)
        distance = np.where((distance <= 1) & self.ordinary & own, distance, np.nan)

        def what(row: int) -> str:
            found = {name: values[row, ~np.isnan(distance[row])].mean() for name, values in records.items()}
            return ", ".join(
                WEATHER_WORDS[name].format(round(value))
                if name in WEATHER_WORDS
                else f"{name.replace('_', ' ').capitalize()} {round(value, 1):,.10g}"
                for name, value in found.items()
            )

        return Likeness(distance, what)

    def _events(self, change: Change, own: np.ndarray) -> Likeness:
        """Events of that name; for a stated uplift, any listed event, as a yardstick."""
        calendar = self.region.calendar
        marks = calendar.marks("event", self.region.dates, self.region.spot_ids)
        names = np.array([*(event.name for event in calendar.events), ""], object)
        alike = (marks >= 0) & own & (change.is_assumption | (names == change.name)[marks])
        return Likeness(np.where(alike, 0, np.nan), lambda row: names[marks[row, alike[row]].max()])

    def _closures(self, own: np.ndarray) -> Likeness:
        """A weekly closing day has no usual count, and shows nothing: the others' usual count holds it."""
        shut = (self.region.status == Status.CLOSED) & own & ~np.isnan(self.usual) & self.ordinary
        names = self.region.spots["name"].to_numpy()
        distance = np.where(shut.any(axis=1), own.sum() - shut.sum(axis=1), np.nan)
        return Likeness(distance[:, None], lambda row: f"{names[shut[row].argmax()]} closed")

    def _crowds(self, cap: float) -> Likeness:
        counts, festival = self.region.counts, self.days.festival.where(self.days.in_break, "")
        return Likeness(np.where(counts > cap, 0, np.nan), lambda row: festival.iloc[row] or "No holiday")


def _gap(name: str, values: np.ndarray, wanted: float) -> np.ndarray:
    """The distance from `wanted`, scaled so that up to 1 is alike. For rain: half to twice as much."""
    if name == "precip_mm":
        return np.abs(np.log2((np.maximum(values, 0) + 1) / (wanted + 1)))
    spread = np.sqrt(mean((values - mean(values)) ** 2))
    return np.abs(values - wanted) / NEAR.get(name, spread / 2 + 1e-9)
