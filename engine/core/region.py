"""Everything known about a set of spots."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.days import Day, day_numbers, today_in
from engine.core.errors import InputError, unknown
from engine.core.status import STATUSES, UNSTATED, Status, find_caps, infer_status

WEATHER = ("temp_c", "precip_mm", "humidity_pct", "wind_kmh")
SPOT_COLUMNS = {"name": "str", "lat": "float64", "lon": "float64", "capacity": "float64", "geometry": "str"}


def _no_rows(**columns: str) -> pd.DataFrame:
    return pd.DataFrame(columns=["date", *columns]).astype({"date": "datetime64[us]", **columns})


@dataclass(frozen=True, eq=False)
class Region:
    """Spots, their daily counts, and what else is known. Treat every table as read-only.

    - `spots`: indexed by `spot_id`, with `SPOT_COLUMNS`; all but `name` may be NaN.
    - `visits`: counts as reported, day × spot, with every day present and NaN where there is none.
    - `stated`: the `Status` that the user gave each of those cells, or `UNSTATED`.
    - `weather`, `drivers`: `date`, `spot_id` (NaN for the whole region) and numeric columns. Rows after the
      last count are a forecast or a plan.
    - `reviews`: `date`, `spot_id`, `text`, `rating`, in date order.
    - `embeddings`: a row for each review from the model `encoder`; NaN, or None, until texts are encoded.
    - `flows`: `date` (NaT for every day), `from_spot_id`, `to_spot_id`, `trips`.
    """

    spots: pd.DataFrame
    visits: pd.DataFrame
    stated: np.ndarray
    calendar: Calendar
    weather: pd.DataFrame = field(default_factory=partial(_no_rows, spot_id="str"))
    drivers: pd.DataFrame = field(default_factory=partial(_no_rows, spot_id="str"))
    reviews: pd.DataFrame = field(
        default_factory=partial(_no_rows, spot_id="str", text="str", rating="float64")
    )
    flows: pd.DataFrame = field(
        default_factory=partial(_no_rows, from_spot_id="str", to_spot_id="str", trips="float64")
    )
    embeddings: np.ndarray | None = None
    encoder: str | None = None
    name: str = "Region"
    unit: str = "visitors"
    timezone: str | None = None
    simulated: bool = False
    credit: str = ""

    @classmethod
    def from_tables(cls, visits: pd.DataFrame, calendar: Calendar, spots: pd.DataFrame | None = None) -> Self:
        """Build from clean tables: `date, spot_id, visitors, [status]`, and `spot_id` with any spot columns.

        `status` holds the names of `Status` in lower case. Add the other fields with `dataclasses.replace`.
        """
        counted = visits.date[visits.visitors.notna()]
        if counted.empty:
            raise InputError("There are no counts. Give at least a date and a number of visitors.")
        if spots is None:
            spots = pd.DataFrame({"spot_id": sorted(visits.spot_id.unique())})
        spots = spots.set_index("spot_id").reindex(columns=list(SPOT_COLUMNS)).astype(SPOT_COLUMNS)
        spots["name"] = spots["name"].fillna(spots.index.to_series())
        dates = pd.date_range(visits.date.min(), counted.max(), name="date", unit="us")
        visits = visits[visits.date <= dates[-1]]
        cells = day_numbers(visits.date, dates), spots.index.get_indexer(visits.spot_id)
        if (cells[1] < 0).any():
            raise InputError(unknown(visits.spot_id.iloc[cells[1].argmin()], spots.index, "your spots"))

        counts = np.full((len(dates), len(spots)), np.nan)
        counts[cells] = visits.visitors
        stated = np.full(counts.shape, UNSTATED, np.int8)
        if "status" in visits:
            stated[cells] = pd.Index(STATUSES).get_indexer(visits.status)
        return cls(spots, pd.DataFrame(counts, dates, spots.index), stated, calendar)

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.visits.index)

    @property
    def spot_ids(self) -> pd.Index:
        return self.spots.index

    @property
    def origin(self) -> pd.Timestamp:
        """The last day that a forecast from this region may see."""
        return self.visits.index[-1]

    @property
    def today(self) -> pd.Timestamp:
        return today_in(self.timezone)

    @property
    def label(self) -> dict[str, str]:
        """The column that a table of simulated data gets, wherever it is written."""
        return {"data": "simulated"} if self.simulated else {}

    @property
    def driver_names(self) -> list[str]:
        return [name for name in self.drivers.columns.tolist() if name not in ("date", "spot_id")]

    @cached_property
    def caps(self) -> np.ndarray:
        """Each spot's standing cap as its history shows it, or infinity. Stated caps are left aside."""
        free = np.isnan(self.calendar.caps(self.dates, self.spot_ids)) & (self.stated != Status.FAULTY)
        return find_caps(np.where(free, self.visits.to_numpy(), np.nan), self.spots.capacity.to_numpy())

    @cached_property
    def status(self) -> np.ndarray:
        """The `Status` of each [day, spot]: the user's where stated, otherwise inferred."""
        inferred = infer_status(self.visits, self.calendar, self.caps)
        return np.where(self.stated == UNSTATED, inferred, self.stated)

    @cached_property
    def counts(self) -> np.ndarray:
        """The counts that a model may learn from, [day, spot]: NaN where missing, closed or faulty."""
        usable = (self.status == Status.OBSERVED) | (self.status == Status.SOLD_OUT)
        return np.where(usable, self.visits.to_numpy(), np.nan)

    def until(self, day: Day) -> Self:
        """The region as it was known at the end of `day`. Only the calendar reaches beyond it."""
        day = pd.Timestamp(day)
        if not self.visits.index[0] <= day <= self.origin:
            span = f"{self.visits.index[0]:%Y-%m-%d} to {self.origin:%Y-%m-%d}"
            raise InputError(f"{day:%Y-%m-%d} is outside the counts, which run from {span}.")
        visits, posted = self.visits.loc[:day], self.reviews.date.searchsorted(day, "right")
        return replace(
            self,
            visits=visits,
            stated=self.stated[: len(visits)],
            weather=self.weather[self.weather.date <= day],
            drivers=self.drivers[self.drivers.date <= day],
            flows=self.flows[~(self.flows.date > day)],
            reviews=self.reviews.iloc[:posted],
            embeddings=None if self.embeddings is None else self.embeddings[:posted],
        )

    def select(self, spot_ids: Sequence[str] | pd.Index) -> Self:
        """The region with these spots alone, in this order."""
        columns = self.spot_ids.get_indexer(pd.Index(spot_ids))
        if (columns < 0).any():
            raise InputError(unknown(spot_ids[columns.argmin()], self.spot_ids, "your spots"))
        reviewed = self.reviews.spot_id.isin(spot_ids).to_numpy()
        return replace(
            self,
            spots=self.spots.iloc[columns],
            visits=self.visits.iloc[:, columns],
            stated=self.stated[:, columns],
            weather=self.weather[self.weather.spot_id.isna() | self.weather.spot_id.isin(spot_ids)],
            drivers=self.drivers[self.drivers.spot_id.isna() | self.drivers.spot_id.isin(spot_ids)],
            flows=self.flows[self.flows.from_spot_id.isin(spot_ids) & self.flows.to_spot_id.isin(spot_ids)],
            reviews=self.reviews[reviewed],
            embeddings=None if self.embeddings is None else self.embeddings[reviewed],
        )

    def daily(self, column: str, dates: pd.DatetimeIndex | None = None) -> np.ndarray:
        """A weather column or a driver as [day, spot], or NaN. A spot's own row beats the region's."""
        dates = self.dates if dates is None else dates
        table = self.weather if column in WEATHER else self.drivers
        grid = np.full((len(dates), len(self.spots)), np.nan)
        if column in table:
            day, values = day_numbers(table.date, dates), table[column].to_numpy(float)
            wanted = (day >= 0) & (day < len(dates)) & ~np.isnan(values)
            shared = table.spot_id.isna().to_numpy()
            grid[day[wanted & shared]] = values[wanted & shared, None]
            if len(own := np.flatnonzero(wanted & ~shared)):
                spot = self.spot_ids.get_indexer(table.spot_id.iloc[own])
                grid[day[own[spot >= 0]], spot[spot >= 0]] = values[own[spot >= 0]]
        return grid
