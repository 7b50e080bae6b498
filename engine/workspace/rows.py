"""Tables whose rows an import can add and replace: settings, spots, reviews, flows and events."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any

import pandas as pd

from engine.core.region import SPOT_COLUMNS

DATE = "datetime64[us]"
COLUMNS = {
    "reviews": {"date": DATE, "spot_id": "str", "text": "str", "rating": "float64"},
    "flows": {"date": DATE, "from_spot_id": "str", "to_spot_id": "str", "trips": "float64"},
    "events": {
        "start": DATE,
        "end": DATE,
        "name": "str",
        "kind": "str",
        "spot_id": "str",
        "visitors": "float64",
    },
}


def put(db: Connection, table: str, keys: Sequence[str], rows: pd.DataFrame, by: int | None) -> None:
    """Add `rows` in place of those with the same `keys`, if any are named.

    An import, `by`, keeps what it replaces for its undo. An edit outlasts any undo.
    """
    if keys:
        same = " AND ".join(f"{key} IS ?" for key in keys)
        # The plus keeps SQLite on the index of the keys.
        retire = f"UPDATE {table} SET replaced_by = {by} WHERE +replaced_by IS NULL AND {same}"
        db.executemany(retire if by else f"DELETE FROM {table} WHERE {same}", records(rows[list(keys)]))
    columns, slots = ", ".join(rows.columns), ", ".join("?" * len(rows.columns))
    db.executemany(
        f"INSERT INTO {table} ({columns}, added_by) VALUES ({slots}, {by or 'NULL'})", records(rows)
    )


def records(rows: pd.DataFrame) -> zip:
    columns = (
        column.astype("str") if pd.api.types.is_datetime64_dtype(column) else column
        for _, column in rows.items()
    )
    return zip(*(column.to_numpy(object, na_value=None).tolist() for column in columns), strict=True)


def read_rows(db: Connection, table: str) -> pd.DataFrame:
    columns = COLUMNS[table]
    found = db.execute(f"SELECT {', '.join(columns)} FROM {table} WHERE replaced_by IS NULL ORDER BY rowid")
    return pd.DataFrame(found.fetchall(), columns=list(columns)).astype(columns)


def read_settings(db: Connection, section: str) -> dict[str, Any]:
    found = db.execute("SELECT key, value FROM settings WHERE section = ? AND replaced_by IS NULL", [section])
    return {key: json.loads(value) for key, value in found}


def put_settings(db: Connection, section: str, values: Mapping[str, Any], by: int | None = None) -> list[str]:
    """Returns the keys whose values changed."""
    old = read_settings(db, section)
    new = {key: json.dumps(value) for key, value in values.items() if old.get(key) != value}
    rows = pd.DataFrame({"section": section, "key": list(new), "value": list(new.values())})
    put(db, "settings", ["section", "key"], rows, by)
    return list(new)


def read_spots(db: Connection) -> pd.DataFrame:
    """`spot_id` and the spot columns, in the order in which the spots were added."""
    spots = {spot: {"name": spot} for (spot,) in db.execute("SELECT spot_id FROM spots ORDER BY position")}
    query = "SELECT spot_id, field, value FROM spot_fields WHERE replaced_by IS NULL AND value IS NOT NULL"
    for spot, name, value in db.execute(query):
        spots[spot][name] = value
    table = pd.DataFrame(
        list(spots.values()), pd.Index(list(spots), "str", name="spot_id"), list(SPOT_COLUMNS)
    )
    return table.astype(SPOT_COLUMNS).reset_index()


def add_spots(db: Connection, spot_ids: Sequence[str], by: int | None) -> None:
    db.executemany("INSERT INTO spots (spot_id, added_by) VALUES (?, ?)", [(spot, by) for spot in spot_ids])
