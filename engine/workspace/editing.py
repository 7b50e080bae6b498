"""The changes that a user makes by hand. They are no part of any import, so an undo leaves them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from sqlite3 import Connection
from typing import Any

import numpy as np
import pandas as pd

from engine.core.calendar import Event
from engine.core.days import Day
from engine.core.errors import InputError, unknown
from engine.core.region import SPOT_COLUMNS
from engine.core.status import STATUSES, UNSTATED, Status
from engine.inputs.about import About
from engine.inputs.events import to_events, to_table
from engine.inputs.limits import check_region
from engine.inputs.words import fold
from engine.workspace import counts, database, rows
from engine.workspace.series import Cells, day_span
from engine.workspace.weather import FETCHED

RANGES = {"lat": (-90, 90), "lon": (-180, 180), "capacity": (1, 1e9)}


class Editing:
    """The part of `Workspace` that edits spots, events, statuses and settings."""

    file: Path

    @property
    def about(self) -> About:
        with database.reading(self.file) as db:
            return About(**rows.read_settings(db, "about"))

    def set_about(self, **changes: Any) -> None:
        """Change any of the fields of `About`: `name`, `country`, `subdivision`, `timezone`, `unit`, ..."""
        with database.writing(self.file) as db:
            rows.put_settings(
                db, "about", asdict(replace(About(**rows.read_settings(db, "about")), **changes))
            )

    def spots(self) -> pd.DataFrame:
        """As `Region.spots`, but also before there are any counts."""
        with database.reading(self.file) as db:
            return rows.read_spots(db).set_index("spot_id")

    def add_spot(self, spot_id: str, **fields: Any) -> None:
        spot_id = " ".join(spot_id.split())
        with database.writing(self.file) as db:
            known = rows.read_spots(db).spot_id
            if not spot_id or fold(spot_id) in map(fold, known):
                raise InputError(
                    f'There is a spot "{spot_id}" already.' if spot_id else "Give the spot an id."
                )
            check_region("The workspace", len(known) + 1)
            rows.add_spots(db, [spot_id], None)
            _edit_spot(db, spot_id, fields)

    def edit_spot(self, spot_id: str, **fields: Any) -> None:
        """Set any of `name`, `lat`, `lon`, `capacity` and `geometry`. None or NaN clears one."""
        self.edit_spots({spot_id: fields})

    def edit_spots(self, changes: Mapping[str, dict[str, Any]]) -> None:
        """The fields of several spots, all or none."""
        with database.writing(self.file) as db:
            for spot_id, fields in changes.items():
                _edit_spot(db, spot_id, fields)

    def remove_spot(self, spot_id: str) -> None:
        """Delete a spot with its counts, reviews and events. No undo brings them back."""
        with database.writing(self.file) as db:
            _check_spots(db, [spot_id])
            db.execute("DELETE FROM spots WHERE spot_id = ?", [spot_id])

    def add_events(self, *events: Event) -> None:
        """They go last, and so override the earlier ones."""
        with database.writing(self.file) as db:
            kept = [event for event in to_events(rows.read_rows(db, "events")) if event not in events]
            _set_events(db, [*kept, *events])

    def set_events(self, events: Iterable[Event]) -> None:
        with database.writing(self.file) as db:
            _set_events(db, list(events))

    def set_status(self, spot_id: str, start: Day, end: Day, status: Status | str | None) -> None:
        """Say what the days from `start` to `end` were. None lets Scenicast infer it again.

        "observed" also releases a count that is held back. For days to come, add a closure or a cap.
        """
        self.set_statuses([(spot_id, start, end)], status)

    def set_statuses(self, spans: Iterable[tuple[str, Day, Day]], status: Status | str | None) -> None:
        """The same for several spans, each a spot with its first and last day: all or none."""
        if isinstance(status, str):
            if (name := fold(status).replace(" ", "_").replace("-", "_")) not in STATUSES:
                raise InputError(unknown(status, STATUSES, "the statuses"))
            status = Status(STATUSES.index(name))
        with database.writing(self.file) as db:
            for spot_id, start, end in spans:
                _set_status(db, spot_id, pd.Timestamp(start), pd.Timestamp(end), status)
            check_region("The workspace", 1, day_span(db, counts.KIND))


def _set_status(
    db: Connection, spot_id: str, first: pd.Timestamp, last: pd.Timestamp, status: Status | None
) -> None:
    if last < first:
        raise InputError(f"The days end on {last:%Y-%m-%d}, before they start on {first:%Y-%m-%d}.")
    check_region("That range", 1, (last - first).days)
    _check_spots(db, [spot_id])
    dates = pd.date_range(first, last).to_series()
    cells = Cells(db, dates, pd.Series(spot_id, dates.index))
    values = np.full(len(dates), np.nan if status is None else float(status))
    if status in (Status.OBSERVED, Status.SOLD_OUT):
        values[np.isnan(cells.get(counts.KIND, "visitors"))] = np.nan
        if np.isnan(values).all():
            raise InputError(f'"{spot_id}" has no count on those days. Import one first.')
    if status is None:
        values[~np.isnan(cells.get(counts.KIND, "status"))] = UNSTATED
    cells.set(counts.KIND, "stated", values)


def _check_spots(db: Connection, spot_ids: Iterable[str | None]) -> None:
    known = {spot for (spot,) in db.execute("SELECT spot_id FROM spots")}
    for spot in spot_ids:
        if spot is not None and spot not in known:
            raise InputError(unknown(spot, known, "your spots"))


def _edit_spot(db: Connection, spot_id: str, fields: dict[str, Any]) -> None:
    _check_spots(db, [spot_id])
    spot = rows.read_spots(db).set_index("spot_id").loc[spot_id]
    old: dict[str, Any] = {name: None if pd.isna(value) else value for name, value in spot.items()}
    new = old | {name: _checked(name, value) for name, value in fields.items()}
    if (new["lat"] is None) != (new["lon"] is None):
        raise InputError(f'"{spot_id}" needs both a latitude and a longitude, or neither.')
    changed = [(spot_id, name, value) for name, value in new.items() if value != old[name]]
    table = pd.DataFrame(changed, columns=["spot_id", "field", "value"], dtype=object)
    rows.put(db, "spot_fields", ["spot_id", "field"], table, None)
    if (
        None not in (old["lat"], new["lat"])
        and math.dist((old["lat"], old["lon"]), (new["lat"], new["lon"])) > 0.1
    ):
        db.execute("DELETE FROM series WHERE spot_id = ? AND kind IN (?, ?)", (spot_id, *FETCHED))


def _checked(name: str, value: Any) -> Any:
    if name not in SPOT_COLUMNS:
        raise InputError(unknown(name, SPOT_COLUMNS, "a spot's fields"))
    if pd.isna(value) or not str(value).strip():
        return None
    if name not in RANGES:
        return " ".join(str(value).split())
    low, high = RANGES[name]
    if not low <= (number := float(pd.to_numeric(value, errors="coerce"))) <= high:
        raise InputError(f"The {name} {value} should be a number from {low:,.0f} to {high:,.0f}.")
    return number


def _set_events(db: Connection, events: list[Event]) -> None:
    """Events that stay in their order keep their rows, and with them their link to an import."""
    _check_spots(db, [event.spot_id for event in events])
    numbers = db.execute("SELECT rowid FROM events WHERE replaced_by IS NULL ORDER BY rowid").fetchall()
    kept = 0
    for number, old in zip(numbers, to_events(rows.read_rows(db, "events")), strict=True):
        if events[kept : kept + 1] == [old]:
            kept += 1
        else:
            db.execute("DELETE FROM events WHERE rowid = ?", number)
    rows.put(db, "events", [], to_table(events[kept:]), None)
