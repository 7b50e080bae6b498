"""Trips between spots, from `flows.csv`. A row without a date holds for every day."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.days import day_numbers
from engine.core.region import Region

RECENT_DAYS = 56


def trip_matrix(region: Region) -> sparse.csr_array:
    """Trips a day between each pair, both ways, over the last eight weeks on record up to the origin."""
    dates = region.flows.date.to_numpy()
    past = dates <= region.origin.to_datetime64()
    if past.any():
        past &= dates > dates[past].max() - np.timedelta64(RECENT_DAYS, "D")
    rows, start, end, trips = _read(region, past | np.isnat(dates))
    daily = trips / np.where(past[rows], len(pd.unique(dates[past])), 1)
    one_way = sparse.csr_array((daily, (start, end)), shape=(len(region.spots),) * 2)
    return one_way + one_way.T


def daily_trips(region: Region, dates: pd.DatetimeIndex) -> np.ndarray:
    """Inter_Cnt: trips to and from each [day, spot] of consecutive `dates`; NaN on a day with no record."""
    undated, day = region.flows.date.isna().to_numpy(), day_numbers(region.flows.date, dates)
    rows, start, end, trips = _read(region, undated | ((day >= 0) & (day < len(dates))))
    # An extra last row gathers the undated trips.
    day, spots = np.where(undated[rows], len(dates), day[rows]), len(region.spots)
    size = (len(dates) + 1) * spots
    leaving, arriving = (np.bincount(day * spots + spot, trips, size) for spot in (start, end))
    grid = (leaving + arriving).reshape(-1, spots)
    recorded = np.bincount(day, minlength=len(dates) + 1) > 0
    return np.where((recorded[:-1] | recorded[-1])[:, None], grid[:-1] + grid[-1], np.nan)


def _read(region: Region, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The wanted rows that join two spots: their numbers, both spots' positions, and the trips."""
    rows = np.flatnonzero(wanted)

    def positions(column: str) -> np.ndarray:
        codes, names = region.flows[column].array.take(rows).factorize()
        return region.spot_ids.get_indexer(names)[codes]

    start, end, trips = (
        positions("from_spot_id"),
        positions("to_spot_id"),
        region.flows.trips.to_numpy()[rows],
    )
    kept = (start >= 0) & (end >= 0) & (start != end) & (trips >= 0)
    return rows[kept], start[kept], end[kept], trips[kept]
