"""The simulated demo: twelve real Beijing spots, with invented counts, weather, reviews and prices."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar, Event
from engine.core.days import today_in
from engine.core.region import Region
from engine.core.spans import HORIZON
from engine.simulation.counters import weekly_closure
from engine.simulation.recipe import Recipe
from engine.simulation.world import World

TIMEZONE = "Asia/Shanghai"
# `room` is the capacity over the count of a busy day.
SPOTS = pd.DataFrame(
    [
        ("forbidden_city", "Forbidden City", 39.9163, 116.3908, 26_000, 0.82),
        ("temple_of_heaven", "Temple of Heaven", 39.8822, 116.4066, 22_000, 3.2),
        ("summer_palace", "Summer Palace", 39.9975, 116.2690, 24_000, 1.15),
        ("old_summer_palace", "Old Summer Palace", 40.0072, 116.2925, 12_000, 4.0),
        ("great_wall", "Badaling Great Wall", 40.3542, 116.0064, 18_000, 0.88),
        ("mutianyu", "Mutianyu Great Wall", 40.4319, 116.5641, 5_000, 1.6),
        ("ming_tombs", "Ming Tombs", 40.2530, 116.2175, 4_000, 3.5),
        ("beihai", "Beihai Park", 39.9255, 116.3830, 14_000, 1.25),
        ("jingshan", "Jingshan Park", 39.9236, 116.3903, 11_000, 1.7),
        ("lama_temple", "Lama Temple", 39.9457, 116.4110, 9_000, 1.0),
        ("fragrant_hills", "Fragrant Hills", 39.9910, 116.1810, 8_000, 3.8),
        ("olympic_park", "Olympic Park", 39.9915, 116.3900, 16_000, 1.4),
    ],
    columns=["spot_id", "name", "lat", "lon", "usual", "room"],
).set_index("spot_id")


def beijing(today: date | None = None) -> Region:
    """Counts up to yesterday, and a weather forecast for the next two weeks.

    Whole years are simulated and then cut, so the history stays the same from one day to the next.
    """
    today = today or today_in(TIMEZONE).date()
    years = range(today.year - 3, today.year + 2)
    end = date(years[-1], 12, 31)
    recipe = Recipe(
        spots=len(SPOTS),
        days=(end - date(years[0], 1, 1)).days + 1,
        seed=7,
        end=end,
        country="CN",
        leisure=0.35,
        season=0.15,
        same_day_spillover=0.25,
        next_day_spillover=0.25,
        rain_effect=-0.4,
        reputation_effect=0.35,
        reviews_a_day=1.5,
        noise=0.08,
        shared_shock=0.2,
        disruptions=False,
    )
    world = World.draw(recipe, SPOTS)
    calendar = replace(world.calendar, events=tuple(event for year in years for event in _events(year)))
    region = replace(world, calendar=calendar).to_region()

    visits = region.visits.clip(upper=np.nan_to_num(calendar.caps(region.dates, SPOTS.index), nan=np.inf))
    visits = visits.mask(calendar.marks("closure", region.dates, SPOTS.index) >= 0, 0)
    visits.loc[weekly_closure(calendar.days(region.dates), 0, True, False), "forbidden_city"] = 0
    capacity = _capacities(visits, calendar, today)
    whole = replace(region, visits=visits, spots=region.spots.assign(capacity=capacity))
    return replace(
        whole.until(pd.Timestamp(today - timedelta(days=1))),
        weather=region.weather[region.weather.date < pd.Timestamp(today + timedelta(days=HORIZON))],
        name="Beijing (simulated)",
        timezone=TIMEZONE,
        credit="The places are real. Counts, capacities, weather, reviews, prices and flows are simulated.",
    )


def _capacities(visits: pd.DataFrame, calendar: Calendar, today: date) -> pd.Series:
    """Set by the month, so that in any season some spots fill up on a busy day and others have room."""
    month = pd.date_range(today.replace(day=1), periods=31 + HORIZON)
    busy = visits.loc[month[~calendar.days(month).in_break]].quantile(0.9)
    return (busy * SPOTS.room).map(lambda count: float(f"{count:.2g}"))


def _events(year: int) -> list[Event]:
    return [
        Event(date(year, 7, 8), date(year, 8, 31), "Summer holidays", "school_break"),
        Event(date(year, 10, 24), date(year, 11, 2), "Red leaves festival", "event", "fragrant_hills"),
        Event(date(year, 1, 9), date(year, 1, 11), "Ice festival", "event", "olympic_park"),
        Event(date(year, 3, 10), date(year, 3, 12), "Maintenance", "closure", "mutianyu"),
        Event(date(year, 1, 1), date(year, 12, 31), "Ticket limit", "cap", "forbidden_city", 60_000),
    ]
