"""An import: files are read first, then merged into the workspace in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import pandas as pd

from engine.core.days import today_in
from engine.core.errors import InputError
from engine.core.region import SPOT_COLUMNS
from engine.inputs.about import About
from engine.inputs.files import File
from engine.inputs.folder import read_files
from engine.inputs.limits import check_region
from engine.inputs.options import KINDS, Options
from engine.inputs.reading import Choices, Reading, read_file
from engine.inputs.reviews import repeated
from engine.workspace import counts, rows
from engine.workspace.naming import Namer
from engine.workspace.series import Cells, day_span, differs
from engine.workspace.summary import Change, Summary

UNDOABLE_IMPORTS = 30
CORRECTIONS_KEPT = 200
KEYS = {"flows": ["from_spot_id", "to_spot_id", "date"], "events": ["spot_id", "start", "name", "kind"]}


@dataclass(frozen=True)
class Batch:
    """Files that have been read. `about` comes from a folder's `dataset.toml`."""

    readings: list[Reading]
    options: Options = field(default_factory=Options)
    about: About | None = None


def read_batch(sources: Sequence[File], options: Options, remembered: Mapping[str, Choices]) -> Batch:
    readings, about = [], None
    for source in sources:
        if not (isinstance(source, Path) and source.is_dir()):
            readings.append(read_file(source, options, remembered))
            continue
        own, found = read_files(source, options)
        if not found:
            names = ", ".join(f"{kind}.csv" for kind in KINDS)
            raise InputError(f"{source} has none of {names}. To import other files, name each of them.")
        readings, about = readings + found, about or own
    return Batch(readings, options, about)


def merge(db: Connection, batch: Batch) -> Summary:
    """Write `batch` inside the caller's transaction, and log it."""
    at = datetime.now(UTC).isoformat(timespec="seconds")
    by = db.execute("INSERT INTO imports (at, summary) VALUES (?, '') RETURNING id", [at]).fetchone()[0]
    about = _merge_about(db, batch.about, by)
    namer, summary = Namer(db, batch.options, by), Summary([])
    earlier: list[tuple[str, pd.DataFrame]] = []
    for reading in sorted(batch.readings, key=lambda reading: KINDS.index(reading.kind)):
        if reading.kind == "spots":
            known = len(namer.created)
            table = namer.spots_of(reading)
            added = table.spot_id.isin(namer.created[known:]).to_numpy()
            changed = _merge_spots(db, table, by) & ~added
        else:
            reading = namer.name(reading)
            table = reading.table
        summary.notes.extend(reading.notes)
        if reading.kind == "visits":
            _check_agreement(reading, earlier)
            today = None if batch.about and batch.about.simulated else today_in(about.timezone)
            table = counts.merge_counts(db, reading.name, table, today, by, summary.notes)
            added, changed = table.added.to_numpy(), table.changed.to_numpy()
            summary.corrections.extend(_corrections(table[changed]))
        elif reading.kind in ("weather", "drivers"):
            added, changed = _merge_series(db, reading.kind, table, by)
        elif reading.kind != "spots":
            added, changed = _merge_rows(db, reading.kind, table, by)
        summary.changes.append(_change(reading, table, added, changed))
        if reading.layout:
            # Which of two counts is right is no habit of a file, so it is asked each time.
            choices = {key: value for key, value in reading.choices.items() if value not in ("first", "last")}
            rows.put_settings(db, "layouts", {reading.layout: choices}, by)

    (spots,) = db.execute("SELECT count(*) FROM spots").fetchone()
    check_region("The workspace, with this import,", spots, day_span(db, counts.KIND))
    summary = replace(summary, new_spots=namer.created, number=by, at=at)
    db.execute("UPDATE imports SET summary = ? WHERE id = ?", (summary.to_json(), by))
    _forget_old_versions(db)
    return summary


def _merge_about(db: Connection, given: About | None, by: int) -> About:
    """A folder fills in what the workspace does not say yet. Simulated data marks it for good."""
    own = About(**rows.read_settings(db, "about"))
    if given is None:
        return own
    if given.country != own.country:
        raise InputError(
            f"The folder is for the country {given.country}, but the workspace for {own.country}."
        )
    blank = asdict(About(own.country))
    unset = {key: value for key, value in asdict(given).items() if getattr(own, key) == blank[key]}
    rows.put_settings(db, "about", unset, by)
    return replace(own, **unset)


def _check_agreement(reading: Reading, earlier: list[tuple[str, pd.DataFrame]]) -> None:
    """Between the files of one import, nothing says which count corrects which."""
    table = reading.table[["date", "spot_id", "visitors"]]
    for name, other in earlier if reading.choices.get("repeats") != "last" else []:
        if other.date.min() <= table.date.max() and table.date.min() <= other.date.max():
            both = table.merge(other, on=["date", "spot_id"]).dropna()
            for day, spot, new, old in (
                both[both.visitors_x != both.visitors_y].head(1).itertuples(index=False)
            ):
                raise InputError(
                    f'{day:%Y-%m-%d} has two counts for "{spot}": {old:,.10g} in {name} and {new:,.10g} in '
                    f"{reading.name}. To let the later file win, add --repeats last."
                )
    earlier.append((reading.name, table))


def _merge_spots(db: Connection, spots: pd.DataFrame, by: int) -> np.ndarray:
    old = rows.read_spots(db).set_index("spot_id").loc[spots.spot_id].reset_index()
    changed = np.zeros(len(spots), bool)
    for name in SPOT_COLUMNS:
        new = (spots[name].notna() & (spots[name] != old[name])).to_numpy()
        fields = pd.DataFrame({"spot_id": spots.spot_id[new], "field": name, "value": spots[name][new]})
        rows.put(db, "spot_fields", ["spot_id", "field"], fields, by)
        changed |= new
    return changed


def _merge_series(db: Connection, kind: str, table: pd.DataFrame, by: int) -> tuple[np.ndarray, np.ndarray]:
    cells = Cells(db, table.date, table.spot_id)
    added, changed = np.zeros((2, len(table)), bool)
    for name in table.columns.drop(["date", "spot_id"]):
        old = cells.get(kind, name)
        new = np.where(table[name].isna(), old, table[name])
        cells.set(kind, name, new, by)
        added |= differs(old, new)
        changed |= differs(old, new) & ~np.isnan(old)
    return added & ~changed, changed


def _merge_rows(db: Connection, kind: str, table: pd.DataFrame, by: int) -> tuple[np.ndarray, np.ndarray]:
    old = rows.read_rows(db, kind)
    table = table[list(old)].astype(old.dtypes)
    both = pd.concat([old, table], ignore_index=True)
    fresh = ~(repeated(both) if kind == "reviews" else both.duplicated()).to_numpy()[len(old) :]
    changed = np.zeros(len(table), bool)
    if kind in KEYS:
        key = both.groupby(KEYS[kind], dropna=False).ngroup().to_numpy()
        # A row that the file repeats as it is stored is not replaced by another with the same key.
        changed = fresh & np.isin(key[len(old) :], np.setdiff1d(key[: len(old)], key[len(old) :][~fresh]))
        rows.put(db, kind, KEYS[kind], table[changed], by)
    rows.put(db, kind, [], table[fresh & ~changed], by)
    return fresh & ~changed, changed


def _corrections(changed: pd.DataFrame) -> list[dict]:
    shown = changed.loc[changed.old != changed.new, ["date", "spot_id", "old", "new"]].dropna()
    return shown.head(CORRECTIONS_KEPT).astype({"date": "str"}).to_dict("records")


def _change(reading: Reading, table: pd.DataFrame, added: np.ndarray, changed: np.ndarray) -> Change:
    dated = "date" in table and table.date.notna().any()
    span = [f"{day:%Y-%m-%d}" for day in (table.date.min(), table.date.max())] if dated else []
    tally = int(added.sum()), int(changed.sum()), int((~added & ~changed).sum())
    return Change(reading.name, reading.kind, *tally, *span)


def _forget_old_versions(db: Connection) -> None:
    query = "SELECT id FROM imports WHERE undoable ORDER BY id DESC LIMIT -1 OFFSET ?"
    for (number,) in db.execute(query, [UNDOABLE_IMPORTS]).fetchall():
        db.execute("UPDATE imports SET undoable = 0 WHERE id = ?", [number])
        db.execute("DELETE FROM series WHERE replaced_by = ?", [number])
