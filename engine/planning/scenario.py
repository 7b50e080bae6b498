"""A named set of changes to the days ahead."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

import pandas as pd
from pydantic import Field

from engine.core.ahead import LONGEST_HORIZON
from engine.core.calendar import Calendar, Event
from engine.core.days import DAY
from engine.core.errors import InputError
from engine.core.festivals import DAY_OFF
from engine.core.region import Region
from engine.core.spans import HORIZON
from engine.inputs.matching import SpotIndex
from engine.inputs.words import fold
from engine.planning.change import LONGEST_NAME, Change
from engine.planning.checked import Checked, Number

MOST_CHANGES = 400
# People plan from the reviews of the last few days, so a mood works on after it has passed.
SENTIMENT_REACH = 4 * DAY


class Scenario(Checked):
    """`diverted_pct` is the share of the turned-away visitors who try another spot."""

    name: Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)] = "Scenario"
    changes: Annotated[tuple[Change, ...], Field(max_length=MOST_CHANGES)] = ()
    diverted_pct: Annotated[Number, Field(ge=0, le=100)] = 50

    def with_changes(self, *changes: Change) -> Self:
        return self.from_values(dict(self) | {"changes": changes})

    def fitted(self, region: Region, days: int = LONGEST_HORIZON) -> Self:
        """With spots, drivers and events as `region` spells them. It must lie in the `days` to come."""
        index = SpotIndex(region.spots["name"].to_dict())
        names = {
            "driver": {fold(name): name for name in region.driver_names},
            "event": {fold(event.name): event.name for event in region.calendar.events},
        }
        changes = []
        for number, change in enumerate(self.changes, 1):
            with located(f'"{self.name}", change {number}'):
                _check_days(change, region.origin, days)
                spots = change.spots and tuple(dict.fromkeys(map(index.need, change.spots)))
            name = names.get(change.kind, {}).get(fold(change.name), change.name)
            changes.append(change.model_copy(update={"spots": spots, "name": name}))
        return self.with_changes(*changes)

    def after(self, origin: pd.Timestamp) -> Self:
        """Without the days up to `origin`, which have been counted since it was written."""
        first = (origin + DAY).date()
        left = (change for change in self.changes if change.end >= first)
        return self.with_changes(*(c.model_copy(update={"start": max(c.start, first)}) for c in left))

    def calendar(self, calendar: Calendar) -> Calendar:
        """`calendar` with its days off, its workdays and the events that are to be measured."""
        events = []
        for change in self.changes:
            if change.kind in ("holiday", "workday"):
                events.append(Event(change.start, change.end, DAY_OFF, change.kind))
            elif change.kind == "event" and not change.is_assumption:
                spots = change.spots or (None,)
                events += [Event(change.start, change.end, change.name, "event", spot) for spot in spots]
        return calendar.with_events(*events)

    def span(self, region: Region) -> pd.DatetimeIndex:
        """The days worth showing: those changed, the whole of each break among them, and one either side."""
        first, last = region.origin + DAY, region.origin + LONGEST_HORIZON * DAY
        if not self.changes:
            return pd.date_range(first, periods=HORIZON, unit="us")
        edges = []
        for change in self.changes:
            start, end = change.dates[0], change.dates[-1]
            edges += [start, end + SENTIMENT_REACH * int(change.kind == "sentiment")]
        changed = pd.date_range(min(edges), max(edges))
        for calendar in (region.calendar, self.calendar(region.calendar)):
            breaks = calendar.breaks(changed)
            edges += [*breaks.start, *breaks.end]
        return pd.date_range(max(min(edges) - DAY, first), min(max(edges) + DAY, last), unit="us")


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where` in front of an InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _check_days(change: Change, origin: pd.Timestamp, days: int) -> None:
    first, last = (origin + DAY).date(), (origin + days * DAY).date()
    outside = f"is outside the forecast, which runs from {first} to {last}."
    if change.start < first:
        raise InputError(
            f"{change.start} {outside} That day is already past: the counts reach {origin:%Y-%m-%d}."
        )
    if (needed := (change.end - origin.date()).days) > LONGEST_HORIZON:
        raise InputError(f"{change.end} {outside} No forecast reaches beyond {LONGEST_HORIZON} days.")
    if needed > days:
        raise InputError(f"{change.end} {outside} Forecast {needed} days or more to reach it.")
