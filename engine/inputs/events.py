"""The user's own calendar: holidays, workdays, school breaks, events, closures, openings and caps."""

from collections.abc import Iterable
from dataclasses import asdict, fields

import numpy as np
import pandas as pd

from engine.core.calendar import Event
from engine.core.errors import InputError
from engine.inputs.dates import check_span, read_moments
from engine.inputs.footnotes import set_aside_undated
from engine.inputs.numbers import read_number
from engine.inputs.table import Table
from engine.inputs.words import fold

COLUMNS = [field.name for field in fields(Event)]


def read_events(table: Table) -> pd.DataFrame:
    """`start, end, name, kind, spot_id, visitors`. An event with no end lasts one day."""
    first, last = table.need("start", "from_spot_id", "date"), table.find("end", "to_spot_id")
    kind, spot = table.need("kind"), table.find("spot_id", "spot")
    set_aside_undated(table, first)
    if not len(table.cells):
        raise table.empty()
    start, end = _read_together(table, first, last)
    check_span(table, start)
    table.refuse(table.cells[:, kind] == 0, kind, "should give the kind of event.")
    events = pd.DataFrame(
        {
            "start": start.astype("datetime64[us]"),
            "end": np.where(np.isnat(end), start, end).astype("datetime64[us]"),
            "name": table.texts(table.find("name", "note")).fillna(""),
            "kind": table.texts(kind).map(lambda text: fold(text).replace(" ", "_").replace("-", "_")),
            "spot_id": pd.Categorical(table.texts(spot)),
            "visitors": read_number(table, table.find("visitors", "capacity"), "whole"),
        }
    )
    for row, values in enumerate(events.to_dict("records")):
        try:
            _event(values)
        except InputError as error:
            raise table.error(row, str(error)) from None
    return events


def to_events(table: pd.DataFrame) -> tuple[Event, ...]:
    return tuple(map(_event, table[COLUMNS].to_dict("records")))


def to_table(events: Iterable[Event]) -> pd.DataFrame:
    table = pd.DataFrame(map(asdict, events), columns=COLUMNS)
    return table.astype(
        {"start": "datetime64[us]", "end": "datetime64[us]", "spot_id": "str", "visitors": float}
    )


def _event(values: dict) -> Event:
    values = {key: None if pd.isna(value) else value for key, value in values.items()}
    return Event(**values | {key: pd.Timestamp(values[key]).date() for key in ("start", "end")})


def _read_together(table: Table, first: int, last: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Either column may be the one that shows whether the day or the month comes first."""
    if last is None:
        return (days := read_moments(table, first).days), days
    try:
        start = read_moments(table, first).days
    except InputError:
        read_moments(table, last, optional=True)
        start = read_moments(table, first).days
    return start, read_moments(table, last, optional=True).days
