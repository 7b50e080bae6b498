"""Weather, drivers and flows: numbers by day."""

import re

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.core.region import WEATHER
from engine.inputs.dates import check_span, date_column, dated_rows, read_moments
from engine.inputs.footnotes import drop_footnotes
from engine.inputs.grid import Look
from engine.inputs.keys import combine
from engine.inputs.numbers import read_number
from engine.inputs.table import Table
from engine.inputs.words import fold

POSSIBLE = {"temp_c": (-90, 60), "precip_mm": (0, 2000), "humidity_pct": (0, 100), "wind_kmh": (0, 410)}
# For each column, the units that a header can name, with the factor and then the shift that convert them.
UNITS: dict[str, dict[str, tuple[float, float]]] = {
    "temp_c": {r"\bf\b|fahrenheit": (5 / 9, -160 / 9)},
    "precip_mm": {r"\bin(ch|ches)?\W*$": (25.4, 0), r"\bcm\b": (10, 0)},
    "wind_kmh": {r"\bm/?s\b": (3.6, 0), "mph": (1.609344, 0), r"\bkn(ots)?\b": (1.852, 0)},
}
RESERVED = (*WEATHER, "sentiment")


def read_weather(table: Table) -> pd.DataFrame:
    """`date, spot_id` and weather columns. Hourly rows become days, and other units become metric."""
    moments = dated_rows(table)
    values = {
        name: _measure(table, column, name) for name in WEATHER if (column := table.find(name)) is not None
    }
    if "temp_c" not in values and table.having("temp_max") and table.having("temp_min"):
        high, low = (_measure(table, table.need(role), "temp_c") for role in ("temp_max", "temp_min"))
        values = {"temp_c": (high + low) / 2, **values}
    if not values:
        raise InputError(f"{table.where} has none of the weather columns {', '.join(WEATHER)}.")
    time = table.find("time")
    slot = moments.seconds if time is None else combine(moments.seconds, table.cells[:, time])
    rows = _once_each(table, _by_day_and_spot(table, moments.days, values), ["date", "spot_id"], slot)
    if not slot.any():
        return rows
    days = rows.groupby(["date", "spot_id"], dropna=False)
    daily = days.mean().round(2)
    if "precip_mm" in daily:
        daily["precip_mm"] = days.precip_mm.sum(min_count=1).round(2)
    return daily.reset_index()


def read_drivers(table: Table) -> pd.DataFrame:
    """`date, spot_id` and each column of numbers, its name in lower case with underscores."""
    moments = dated_rows(table)
    ignored = [fold(name) for name, role in table.options.columns.items() if role == "ignore"]
    date = date_column(table)
    keys = [*(table.having("year", "month", "day") if date is None else [date]), _spot_column(table)]
    values: dict[str, np.ndarray] = {}
    unread = []
    for column, header in enumerate(table.header):
        name = "_".join(re.findall(r"[^\W_]+", fold(header)))
        if column in keys or table.looks[column] == Look.DATE or fold(header) in ignored:
            continue
        figures = table.texts(column).head(1000).dropna().str.contains(r"^\W?\d")
        if not name or not figures.mean() >= 0.5:
            unread.append(column)
        elif name in (*RESERVED, *values):
            raise InputError(
                f'{table.where}: a driver cannot be called "{header}", since that name is taken. '
                "Rename the column; weather goes in weather.csv."
            )
        else:
            values[name] = read_number(table, column)
    if not values:
        raise InputError(f"{table.where} has no column of numbers beside the date.")
    if unread:
        table.notes.append(f"{table.where}: left out {table.titles(unread)}, with no numbers to read.")
    return _once_each(
        table, _by_day_and_spot(table, moments.days, dict(sorted(values.items()))), ["date", "spot_id"]
    )


def read_flows(table: Table) -> pd.DataFrame:
    """`date` (NaT for every day), `from_spot_id, to_spot_id, trips`."""
    ends = {"from_spot_id": table.need("from_spot_id"), "to_spot_id": table.need("to_spot_id", "spot")}
    trips, date = table.need("trips", "visitors", "quantity"), table.find("date")
    drop_footnotes(table, list(ends.values()))
    days = np.full(len(table.cells), np.datetime64("NaT", "D"))
    if date is not None:
        days = read_moments(table, date, optional=True).days
        check_span(table, days)
    flows = pd.DataFrame({"date": days.astype("datetime64[us]")})
    for name, column in ends.items():
        table.refuse(table.cells[:, column] == 0, column, "should name a spot.")
        flows[name] = table.labels(column)
    flows["trips"] = read_number(table, trips, "any" if table.grid.separator == "," else "whole")
    table.refuse((flows.trips < 0).to_numpy(), trips, "is below zero.")
    return _once_each(table, flows, ["date", *ends])


def _measure(table: Table, column: int, name: str) -> np.ndarray:
    values = read_number(table, column, "small")
    for unit, (factor, shift) in UNITS.get(name, {}).items():
        if re.search(unit, fold(table.header[column])):
            values = np.round(values * factor + shift, 2)
    low, high = POSSIBLE[name]
    problem = f"is outside {low} to {high}. Check the unit, or leave the cell empty if it is unknown."
    table.refuse((values < low) | (values > high), column, problem)
    return values


def _spot_column(table: Table) -> int | None:
    """A weather station is not a spot, and numbers under "Park" are a driver."""
    named = [column for column in table.having("spot") if table.looks[column] != Look.NUMBER]
    found = (
        column for column in table.having("spot_id") + named if "station" not in fold(table.header[column])
    )
    return next(found, None)


def _by_day_and_spot(table: Table, days: np.ndarray, values: dict[str, np.ndarray]) -> pd.DataFrame:
    column = _spot_column(table)
    shared = pd.Categorical.from_codes(np.full(len(days), -1), pd.Index([], "str"))
    spots = shared if column is None else table.labels(column)
    return pd.DataFrame({"date": days.astype("datetime64[us]"), "spot_id": spots, **values})


def _once_each(table: Table, rows: pd.DataFrame, keys: list[str], slot: np.ndarray | int = 0) -> pd.DataFrame:
    """Leave out the rows that are empty or repeated, and refuse those that disagree."""
    empty = rows.drop(columns=keys).isna().all(axis=1).to_numpy()
    table.note(empty, "no value, so nothing is read")
    rows = rows.assign(_slot=slot)[~empty]
    choice = table.options.repeats
    again = (
        rows.duplicated([*keys, "_slot"], keep=choice) if choice in ("first", "last") else rows.duplicated()
    )
    table.note(np.isin(np.arange(len(empty)), rows.index[again]), "left out as a repeat")
    rows = rows[~again]
    if (clash := rows.duplicated([*keys, "_slot"])).any():
        row = clash.idxmax()
        named = [str(value).removesuffix(" 00:00:00") for value in rows.loc[row, keys].dropna()]
        raise table.error(
            row,
            f"{', '.join(named)} comes twice, with different values. "
            "Remove one, or choose with --repeats first or --repeats last.",
        )
    return rows.drop(columns="_slot").reset_index(drop=True)
