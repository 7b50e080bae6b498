"""A simulated region, with the truth behind it."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar, Event
from engine.core.festivals import DAY_OFF
from engine.core.region import SPOT_COLUMNS, Region
from engine.core.status import UNSTATED
from engine.core.trailing import shift
from engine.simulation.counters import disrupt
from engine.simulation.recipe import Dice, Recipe
from engine.simulation.reputation import as_posted, draw_mood, draw_reviews, reputation_effect
from engine.simulation.rhythm import calendar_effect
from engine.simulation.seasons import draw_seasons, draw_trend
from engine.simulation.surprises import draw_surprises, neighbour_shares
from engine.simulation.weather import draw_weather, weather_effect

# A place in each country. Those with long or moving breaks stand twice, since they have the most to teach.
PLACES = {
    "AU": (-33.9, 151.0), "BR": (-23.5, -46.6), "CA": (45.5, -73.6), "CN": (34.3, 108.9), "DE": (48.1, 11.6),
    "EG": (30.0, 31.2), "ES": (40.4, -3.7), "FI": (61.5, 23.8), "FR": (48.9, 2.3), "GB": (52.5, -1.9),
    "ID": (-7.8, 110.4), "IL": (31.8, 35.0), "IN": (27.2, 78.0), "IT": (43.8, 11.3), "JP": (35.0, 135.8),
    "KR": (36.4, 127.4), "MX": (19.4, -99.1), "NL": (52.1, 5.1), "NZ": (-37.8, 175.3), "PL": (50.1, 19.9),
    "RU": (55.8, 37.6), "TH": (18.8, 99.0), "TR": (38.6, 34.7), "TW": (24.1, 120.8), "US": (38.9, -77.0),
    "VN": (21.0, 105.8), "ZA": (-26.2, 28.0),
}  # fmt: skip
COUNTRIES = [*PLACES, "CN", "JP", "KR", "RU", "TR", "TW", "VN"]
PRICE_ELASTICITY, NEIGHBOUR_PRICE_ELASTICITY = -0.5, 0.2


@dataclass(frozen=True, eq=False)
class World:
    """The causes of a simulated region. Replace one, and the change in `log_demand` is its true effect.

    `spots` has a column `usual`, the typical count. `posted` is the departure of posted sentiment from
    the usual, and `log_price` that of hotel prices, both [day, spot].
    """

    recipe: Recipe
    spots: pd.DataFrame
    calendar: Calendar
    weather: pd.DataFrame
    posted: np.ndarray
    log_price: np.ndarray

    @classmethod
    def draw(cls, recipe: Recipe, spots: pd.DataFrame | None = None) -> Self:
        dice = Dice(recipe, "world")
        drawn = str(dice.choice(COUNTRIES))
        country = recipe.country or drawn
        spots = _draw_spots(recipe, country) if spots is None else spots
        dates = pd.date_range(end=recipe.end, periods=recipe.days, name="date", unit="us")
        calendar = Calendar(country, events=_draw_events(recipe, dates, spots.index))
        weather = draw_weather(recipe, dates, spots.lat.mean())
        return cls(recipe, spots, calendar, weather, as_posted(draw_mood(recipe)), 0.08 * dice.drift(10, 0.3))

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.weather.index)

    def log_demand(self) -> np.ndarray:
        """The log of the people expected to come, [day, spot], before caps, closures and counting noise."""
        recipe, shares = self.recipe, neighbour_shares(self.spots)
        seasons = draw_seasons(recipe, self.dates)
        uplift = [
            Dice(recipe, event.name).scale(0.15, 0.9) if event.kind == "event" else 0
            for event in self.calendar.events
        ]
        swing = (
            seasons.effect
            + calendar_effect(recipe, self.calendar.days(self.dates), seasons)
            + np.array([*uplift, 0])[self.calendar.marks("event", self.dates, self.spots.index)]
            + weather_effect(recipe, self.weather)
            + reputation_effect(recipe, self.posted)
            + PRICE_ELASTICITY * self.log_price
            + NEIGHBOUR_PRICE_ELASTICITY * self.log_price @ shares.T
            + draw_surprises(recipe, shares)
        )
        return np.log(self.spots.usual.to_numpy()) + draw_trend(recipe) + _crowded_out(recipe, swing)

    def to_region(self) -> Region:
        """What a manager would have of this world."""
        recipe, dates, ids = self.recipe, self.dates, self.spots.index
        dice = Dice(recipe, "records")
        demand = np.exp(np.minimum(self.log_demand(), np.log(1e7)))
        counts = dice.poisson(demand).astype(float)
        if recipe.disruptions:
            counts = disrupt(recipe, counts, self.calendar.days(dates))

        # People search the day before they come.
        interest = (shift(demand, -1, demand[-1]) / self.spots.usual.to_numpy()) ** 0.5
        drivers = {
            "date": dates.repeat(len(ids)),
            "spot_id": ids[np.tile(np.arange(len(ids)), len(dates))],
            "hotel_price": (dice.around(400, 0.3) * np.exp(self.log_price)).round().ravel(),
            "search_index": (1000 * interest * dice.lognormal(0, 0.15, demand.shape)).round().ravel(),
        }
        links = neighbour_shares(self.spots).tocoo()
        flows = {
            "date": pd.Series(pd.NaT, range(links.nnz), "datetime64[us]"),
            "from_spot_id": ids[links.col],
            "to_spot_id": ids[links.row],
            "trips": (0.1 * links.data * self.spots.usual.to_numpy()[links.row]).round(),
        }
        weather = self.weather.reset_index()
        weather.insert(1, "spot_id", pd.Series(None, weather.index, "str"))
        return Region(
            spots=self.spots.reindex(columns=list(SPOT_COLUMNS)).astype(SPOT_COLUMNS),
            visits=pd.DataFrame(counts, dates, ids),
            stated=np.full(counts.shape, UNSTATED, np.int8),
            calendar=self.calendar,
            weather=weather,
            drivers=pd.DataFrame(drivers),
            reviews=draw_reviews(recipe, draw_mood(recipe), dates, ids),
            flows=pd.DataFrame(flows),
            name=f"Simulated region {recipe.seed}",
            simulated=True,
        )


def simulate(recipe: Recipe | None = None, **changes: object) -> Region:
    """The region of `recipe`; `simulate(spots=3)` is short for `simulate(Recipe(spots=3))`."""
    return World.draw(replace(recipe or Recipe(), **changes)).to_region()  # type: ignore[arg-type]


def _crowded_out(recipe: Recipe, swing: np.ndarray) -> np.ndarray:
    """Causes that come together do not multiply without end: beds, roads and patience run out."""
    dice = Dice(recipe, "crowding")
    knee, give = dice.around(dice.uniform(0.8, 2.5), 0.2), dice.uniform(0.3, 0.8)
    return swing - give * np.logaddexp(0, 4 * (swing - knee)) / 4


def _draw_spots(recipe: Recipe, country: str) -> pd.DataFrame:
    dice = Dice(recipe, "spots")
    places = PLACES.get(country, (0.0, 0.0)) + dice.normal(0, dice.scale(0.01, 0.5), (recipe.spots, 2))
    numbers = [f"{number:0{len(str(recipe.spots))}}" for number in range(1, recipe.spots + 1)]
    columns = {
        "name": [f"Spot {number}" for number in numbers],
        "lat": places[:, 0].round(5),
        "lon": places[:, 1].round(5),
        "usual": np.maximum(dice.around(dice.scale(100, 15_000), 0.9), 4),
    }
    return pd.DataFrame(columns, pd.Index([f"spot_{number}" for number in numbers], name="spot_id"))


def _draw_events(recipe: Recipe, dates: pd.DatetimeIndex, spots: pd.Index) -> tuple[Event, ...]:
    """What the manager lists: shows that come back on no fixed date, and days off declared for one year."""
    dice = Dice(recipe, "events")
    events = []
    for name in ("Lantern show", "Concert", "Food fair")[: dice.chance(0.3) * dice.integers(1, 4)]:
        spot, length = str(dice.choice(spots)), int(dice.integers(4))
        for first in np.sort(dice.integers(recipe.days - length, size=dice.poisson(recipe.days / 90))):
            start: date = dates[first].date()
            events.append(Event(start, dates[first + length].date(), name, "event", spot))
    for day in dates[dice.integers(recipe.days, size=dice.poisson(dice.chance(0.4) * recipe.days / 80))].date:
        events.append(Event(day, day, DAY_OFF, "holiday"))
    return tuple(events)
