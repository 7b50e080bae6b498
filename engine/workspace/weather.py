"""Weather in the workspace. The user's own figures come first, then the record, then the forecast."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.core.region import WEATHER, Region
from engine.core.run import Progress, Reporter
from engine.inputs.open_meteo import (
    CALLS_A_MINUTE,
    FIRST_RECORD,
    FORECAST_DAYS,
    RECORD_DELAY,
    OpenMeteo,
    Place,
    WeatherError,
    calls,
)
from engine.workspace import database
from engine.workspace.series import Cells, read_series

RECORD, FORECAST = FETCHED = ("weather record", "weather forecast")
# Spots within a tenth of a degree, about the service's own grid, share one request.
PLACE_DECIMALS = 1
PLACES_A_REQUEST = 50
# One request costs less than two for gaps this close.
NEAR_DAYS = 35
KEYS = ["date", "spot_id"]

Span = tuple[pd.Timestamp, pd.Timestamp]


@dataclass(frozen=True)
class Fetched:
    """Spot-days of each kind that were stored, and the spots that have no coordinates to ask for."""

    record: int
    forecast: int
    unplaced: list[str]


def read_weather(db: Connection) -> tuple[pd.DataFrame, bool]:
    """All of the weather, and whether any of it was fetched."""
    own, *fetched = (
        read_series(db, kind, WEATHER).astype({"spot_id": "str"}) for kind in ("weather", *FETCHED)
    )
    fetched = [table for table in fetched if len(table)]
    if fetched:
        # A spot's row beats the region's, so it must not carry what the user gave for the region.
        shared = own[own.spot_id.isna()].set_index("date")[list(WEATHER)]
        for table in fetched:
            table[list(WEATHER)] = table[list(WEATHER)].mask(shared.reindex(table.date).notna().to_numpy())
        own = pd.concat([own, *fetched]).groupby(KEYS, dropna=False).first().dropna(how="all").reset_index()
    return own.drop(columns=[name for name in WEATHER if own[name].isna().all()]), bool(fetched)


def fetch_weather(path: Path, region: Region, service: OpenMeteo, report: Reporter) -> Fetched:
    """Refresh the forecast, and fill in the record. Each reply is stored as it comes."""
    placed = region.spots.dropna(subset=["lat", "lon"])
    if placed.empty:
        raise InputError(
            "No spot has coordinates, so there is nowhere to fetch weather for. Place one first."
        )
    groups = placed.groupby([placed.lat.round(PLACE_DECIMALS), placed.lon.round(PLACE_DECIMALS)])
    spots = {(group.lat.mean(), group.lon.mean()): list(group.index) for _, group in groups}
    with database.reading(path) as db:
        spans = _missing_spans(db, region, spots)
    requests: list[tuple[Span | None, list[Place]]]
    requests = [(None, batch) for batch in _batches(list(spots), RECORD_DELAY + FORECAST_DAYS)]
    requests += [(span, batch) for span, places in spans.items() for batch in _batches(places, _days(span))]

    stored, spent = dict.fromkeys(FETCHED, 0), 0.0
    for number, (span, places) in enumerate(requests):
        report(Progress("Fetching weather", number, len(requests)))
        cost = calls(len(places), _days(span) if span else RECORD_DELAY + FORECAST_DAYS)
        if not (service.key or service.address) and spent + cost > CALLS_A_MINUTE:
            service.wait(60)
            spent = 0
        spent += cost
        try:
            timezone = region.timezone
            tables = service.record(places, *span, timezone) if span else service.forecast(places, timezone)
        except WeatherError as error:
            missing = (
                f"the record from {span[0]:%Y-%m-%d} to {span[1]:%Y-%m-%d}" if span else "the 16-day forecast"
            )
            raise WeatherError(
                f"{error} Still missing: {missing}. "
                "What came so far is kept, and forecasts work without the rest."
            ) from None
        pairs = zip(places, tables, strict=True)
        table = pd.concat(table.assign(spot_id=spot) for place, table in pairs for spot in spots[place])
        stored[RECORD if span else FORECAST] += _store(path, RECORD if span else FORECAST, table)
    report(Progress("Fetching weather", len(requests), len(requests)))
    return Fetched(stored[RECORD], stored[FORECAST], list(region.spot_ids.difference(placed.index)))


def _days(span: Span) -> int:
    return (span[1] - span[0]).days + 1


def _batches(places: list[Place], days: int) -> Iterator[list[Place]]:
    size = int(np.clip(CALLS_A_MINUTE / 2 // calls(1, days), 1, PLACES_A_REQUEST))
    return (places[start : start + size] for start in range(0, len(places), size))


def _missing_spans(db: Connection, region: Region, spots: dict[Place, list[str]]) -> dict[Span, list[Place]]:
    """The runs of days for which a place has neither the record nor all of the user's own figures."""
    end = region.today - pd.Timedelta(days=RECORD_DELAY)
    dates = pd.date_range(max(region.dates[0], FIRST_RECORD), end, unit="us")
    have = np.zeros((len(dates), len(region.spots)), bool)
    for table in (
        read_series(db, RECORD, WEATHER),
        read_series(db, "weather", WEATHER).dropna(subset=WEATHER),
    ):
        day, spot = dates.get_indexer(table.date), region.spot_ids.get_indexer(table.spot_id)
        have[day[(day >= 0) & (spot < 0)]] = True
        have[day[(day >= 0) & (spot >= 0)], spot[(day >= 0) & (spot >= 0)]] = True
    spans = defaultdict(list)
    for place, ids in spots.items():
        missing = np.flatnonzero(~have[:, region.spot_ids.get_indexer(ids)].all(axis=1))
        for run in np.split(missing, np.flatnonzero(np.diff(missing) > NEAR_DAYS) + 1):
            if len(run):
                spans[dates[run[0]], dates[run[-1]]].append(place)
    return spans


def _store(path: Path, kind: str, table: pd.DataFrame) -> int:
    table = table.dropna(subset=WEATHER, how="all")
    with database.writing(path) as db:
        table = table[table.spot_id.isin([spot for (spot,) in db.execute("SELECT spot_id FROM spots")])]
        cells = Cells(db, table.date, table.spot_id)
        for name in WEATHER:
            cells.set(kind, name, np.where(table[name].isna(), cells.get(kind, name), table[name]))
    return len(table)
