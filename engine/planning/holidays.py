"""Holiday breaks: the next ones, the one that a user means, and the same one last year."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

from engine.core.ahead import LONGEST_HORIZON
from engine.core.calendar import Calendar
from engine.core.days import DAY
from engine.core.errors import InputError, unknown
from engine.core.region import Region
from engine.inputs.words import fold

LONG_BREAK = 4
# Lunar festivals move by up to a month from one year to the next.
YEAR_BEFORE = (320, 410)


@dataclass(frozen=True)
class Break:
    """A run of days off that holds a holiday. `end` is included."""

    name: str
    start: pd.Timestamp
    end: pd.Timestamp

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(self.start, self.end, unit="us")

    @property
    def title(self) -> str:
        """With its year, and short enough for a scenario's name."""
        return f"{self.name[:100]} {self.start.year}"

    def festivals(self, calendar: Calendar) -> set[str]:
        """A break may hold several, and is named after one."""
        return set(calendar.days(self.dates).festival) - {""}

    def last_year(self, calendar: Calendar) -> Break | None:
        """The break of the same festival a year before, wherever it fell."""
        earliest, latest = (self.start - days * DAY for days in reversed(YEAR_BEFORE))
        own = self.festivals(calendar)
        shared = [
            found for found in breaks_between(calendar, earliest, latest) if own & found.festivals(calendar)
        ]
        year_ago = self.start - 365 * DAY
        return min(
            shared, key=lambda found: (found.name != self.name, abs(found.start - year_ago)), default=None
        )


def breaks_between(calendar: Calendar, first: pd.Timestamp, last: pd.Timestamp) -> list[Break]:
    """The breaks that touch those days, whole."""
    found = calendar.breaks(pd.date_range(first, last))
    return [Break(*row) for row in zip(found["name"], found.start, found.end, strict=True)]


def coming_breaks(region: Region) -> list[Break]:
    """Those that start after the last count, and that a forecast reaches the end of."""
    last = region.origin + LONGEST_HORIZON * DAY
    found = breaks_between(region.calendar, region.origin + DAY, last)
    return [days for days in found if days.start > region.origin and days.end <= last]


def next_long_break(region: Region) -> Break:
    """The next break of four days or more; in a year with none, the first of the longest."""
    if not (coming := coming_breaks(region)):
        raise InputError("The calendar has no holiday in the year after the last count.")
    return max(coming, key=lambda found: min(len(found.dates), LONG_BREAK))


def find_break(region: Region, wanted: str) -> Break:
    """By `next` for the next long one, by name for the next of that name, or by any date in a break."""
    if fold(wanted) == "next":
        return next_long_break(region)
    last = region.origin + LONGEST_HORIZON * DAY
    try:
        day = pd.Timestamp(date.fromisoformat(wanted))
    except ValueError:
        coming = breaks_between(region.calendar, region.origin + DAY, last)
        found = [days for days in coming if fold(wanted) in fold(" ".join(days.festivals(region.calendar)))]
        if not found:
            names = list(dict.fromkeys(days.name for days in coming))
            raise InputError(unknown(wanted, names, f"the coming holidays ({', '.join(names)})")) from None
    else:
        if not region.dates[0] <= day <= last:
            raise InputError(f"{wanted} is outside {region.dates[0]:%Y-%m-%d} to {last:%Y-%m-%d}.") from None
        if not (found := breaks_between(region.calendar, day, day)):
            raise InputError(f"{wanted} is not in a holiday break.")
    return found[0]
