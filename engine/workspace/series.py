"""Daily numbers, stored a spot's year to a row: five million counts are 14,000 rows, not five million."""

from sqlite3 import Connection

import numpy as np
import pandas as pd

from engine.workspace.rows import put

YEAR = 366
DOUBLE = np.dtype("<f8")
CURRENT = "FROM series WHERE replaced_by IS NULL AND kind = ?"


class Cells:
    """Some days of some spots, to be read or written in any series. A NaN spot is the whole region."""

    def __init__(self, db: Connection, dates: pd.Series, spots: pd.Series) -> None:
        labels = pd.Categorical(spots)
        codes, days = pd.factorize(dates.to_numpy())
        years = days.astype("datetime64[Y]")
        block, keys = pd.factorize(
            (labels.codes + np.int32(1)) * 10_000 + (years.astype(np.int32) + 1970)[codes]
        )
        self._db, self._cell = (
            db,
            block * YEAR + (days.astype("datetime64[D]") - years).astype(np.int16)[codes],
        )
        names = [None, *labels.categories]
        self._keys = [(names[key // 10_000], key % 10_000) for key in keys.tolist()]

    def get(self, kind: str, name: str) -> np.ndarray:
        if not self._db.execute(f"SELECT 1 {CURRENT} AND name = ?", (kind, name)).fetchone():
            return np.broadcast_to(np.nan, len(self._cell))
        return self._load(kind, name).take(self._cell)

    def set(self, kind: str, name: str, values: np.ndarray, by: int | None = None) -> None:
        """Store `values`, NaN included. Only the years that change are written."""
        blocks = self._load(kind, name)
        old = blocks.copy()
        blocks.put(self._cell, values)
        changed = np.flatnonzero(differs(old, blocks).any(axis=1))
        rows = pd.DataFrame([self._keys[block] for block in changed], columns=["spot_id", "year"])
        rows = rows.assign(kind=kind, name=name, days=[blocks[block].tobytes() for block in changed])
        put(self._db, "series", ["spot_id", "kind", "name", "year"], rows, by)

    def _load(self, kind: str, name: str) -> np.ndarray:
        blocks = np.full((len(self._keys), YEAR), np.nan, DOUBLE)
        places = {key: place for place, key in enumerate(self._keys)}
        for year in {year for _, year in self._keys}:
            query = f"SELECT spot_id, days {CURRENT} AND name = ? AND year = ?"
            for spot, days in self._db.execute(query, (kind, name, year)):
                if (spot, year) in places:
                    blocks[places[spot, year]] = np.frombuffer(days, DOUBLE)
        return blocks


def differs(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    return (old != new) & ~(np.isnan(old) & np.isnan(new))


def read_series(db: Connection, kind: str, names: tuple[str, ...] = ()) -> pd.DataFrame:
    """`date, spot_id`, `names` and any other series of `kind`: a row for each day that has a value."""
    found = db.execute(f"SELECT spot_id, year, name, days {CURRENT} ORDER BY rowid", [kind]).fetchall()
    keys = {key: place for place, key in enumerate(dict.fromkeys(row[:2] for row in found))}
    stored = sorted({row[2] for row in found} - set(names))
    blocks = {name: np.full((len(keys), YEAR), np.nan) for name in (*names, *stored)}
    for spot, year, name, days in found:
        blocks[name][keys[spot, year]] = np.frombuffer(days, DOUBLE)
    known = np.zeros((len(keys), YEAR), bool)
    for values in blocks.values():
        known |= ~np.isnan(values)
    block, day = np.nonzero(known)
    starts = np.array([year - 1970 for _, year in keys], "datetime64[Y]").astype("datetime64[D]")
    columns = {
        "date": (starts[block] + day.astype("timedelta64[D]")).astype("datetime64[us]"),
        "spot_id": pd.Categorical(pd.array([spot for spot, _ in keys], "str")).take(block),
    }
    return pd.DataFrame(columns | {name: values[known] for name, values in blocks.items()}, copy=False)


def day_span(db: Connection, kind: str) -> int:
    """The days from the first value of `kind` to the last."""
    ends = []
    for edge, pick in (("min", 0), ("max", -1)):
        query = f"SELECT year, days {CURRENT} AND year = (SELECT {edge}(year) {CURRENT})"
        for year, days in db.execute(query, (kind, kind)):
            known = np.flatnonzero(~np.isnan(np.frombuffer(days, DOUBLE))).astype("timedelta64[D]")
            ends += [np.datetime64(f"{year:04}-01-01") + known[pick]] if len(known) else []
    return int((max(ends) - min(ends)).astype(int)) + 1 if ends else 0
