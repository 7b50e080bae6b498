"""A spot's weekly closing days, stated as the closures and openings that override its habit."""

from collections.abc import Collection
from datetime import date

import pandas as pd

from engine.core.ahead import Ahead
from engine.core.calendar import Event
from engine.core.opening import admission_limit, closing_weekdays
from engine.core.region import Region

CLOSED, OPEN = "Weekly closing day", "Weekly opening day"
WEEKS_AHEAD = 8


def expected_closing_days(region: Region) -> pd.DataFrame:
    """[weekday from Monday, spot]: whether forecasts take it as closed in most of the next eight weeks."""
    ahead = Ahead.from_region(region, 7 * WEEKS_AHEAD)
    closed = pd.DataFrame(admission_limit(region, ahead) == 0, columns=region.spot_ids)
    return closed.groupby(ahead.dates.day_of_week.to_numpy()).mean() > 0.5


def with_closing_days(
    region: Region, spot_id: str, weekdays: Collection[int], start: date, end: date, on_holidays: bool = False
) -> list[Event]:
    """The region's events, with the spot closed on `weekdays` alone from `start` to `end`.

    It opens on a public holiday, unless it closes `on_holidays` too. The weekly days come first, so the
    user's other closures and openings override them.
    """
    dates = pd.date_range(start, end)
    closed = dates.day_of_week.isin(weekdays)
    habit = closing_weekdays(region.select([spot_id]))[dates.day_of_week, 0]
    shut = closed & (on_holidays | ~region.calendar.days(dates).holiday.to_numpy())
    weekly = [Event(day, day, CLOSED, "closure", spot_id) for day in dates[shut].date]
    weekly += [Event(day, day, OPEN, "open", spot_id) for day in dates[habit & ~shut].date]

    def replaced(event: Event) -> bool:
        return event.name in (CLOSED, OPEN) and event.spot_id == spot_id and start <= event.start <= end

    return weekly + [event for event in region.calendar.events if not replaced(event)]
