"""A dataset folder, read into a Region and written from one."""

import logging
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.errors import InputError
from engine.core.region import Region
from engine.core.status import STATUSES, UNSTATED
from engine.inputs.about import About, read_about
from engine.inputs.events import to_events, to_table
from engine.inputs.gis import MAP_SUFFIXES
from engine.inputs.held import hold_back
from engine.inputs.limits import check_region
from engine.inputs.matching import SPOT_KEYS, SpotIndex, labels_in, with_spots
from engine.inputs.options import KINDS, Options
from engine.inputs.reading import NoRowsError, Reading, read_file
from engine.inputs.writing import write_csv

LOG = logging.getLogger("scenicast")
# Where a folder has a kind of file in several formats, the first of these is read.
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")
SPOT_SUFFIXES = tuple(suffix for suffix in MAP_SUFFIXES if suffix not in (".json", ".zip"))


def read_folder(folder: Path, tell: Callable[[str], None] = LOG.warning) -> Region:
    """`tell` hears of each row that was left out or held back."""
    about, readings = read_files(folder)
    if about is None:
        raise InputError(f'{folder} has no dataset.toml. Add one with a line such as country = "JP".')
    if not any(reading.kind == "visits" for reading in readings):
        raise InputError(f"{folder} has no visits.csv with the columns date, spot_id and visitors.")
    return join_readings(about, readings, tell)


def join_readings(about: About, readings: list[Reading], tell: Callable[[str], None]) -> Region:
    """From at most one reading of each kind, with counts among them."""
    by_kind = {reading.kind: reading for reading in readings}
    if "spots" in by_kind:
        spots = by_kind["spots"].table
    else:
        ids = [label or about.name for label in labels_in(by_kind["visits"])]
        spots = pd.DataFrame({"spot_id": ids, "name": ids})
    index = SpotIndex(dict(zip(spots.spot_id, spots["name"].fillna(spots.spot_id), strict=True)))

    tables, notes = {"spots": spots}, []
    for reading in readings:
        if reading.kind != "spots":
            found = index.match(reading)
            if "" in found and len(spots) > 1:
                raise InputError(f'{reading.name} has no "spot_id" column to say which spot each row is of.')
            reading = with_spots(
                reading, found | {label: spots.spot_id[0] for label in found if not label}, index
            )
            tables[reading.kind] = reading.table
        notes += reading.notes
    if not about.simulated:
        tables["visits"] = hold_back(by_kind["visits"].name, tables["visits"], about.timezone, notes)
    for note in notes:
        tell(note)
    return build_region(about, tables)


def read_files(folder: Path, options: Options | None = None) -> tuple[About | None, list[Reading]]:
    """The folder's `dataset.toml`, if it has one, and each of its files, spots first."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    paths = {path.name.lower(): path for path in sorted(folder.iterdir())}
    about, options = None, options or Options()
    if "dataset.toml" in paths:
        about, stated = read_about(paths["dataset.toml"])
        stated |= {"country": None if about.simulated else about.country, "timezone": about.timezone}
        options = replace(
            options, **{key: value for key, value in stated.items() if not getattr(options, key)}
        )
    readings = []
    for kind in KINDS:
        names = [kind + suffix for suffix in SUFFIXES + (SPOT_SUFFIXES if kind == "spots" else ())]
        path = next((paths[name] for name in names if name in paths), None)
        try:
            if path is not None:
                readings.append(read_file(path, replace(options, kind=kind)))
        except NoRowsError:
            if kind == "visits":
                raise
    return about, readings


def build_region(about: About, tables: Mapping[str, pd.DataFrame]) -> Region:
    """From tables by kind, as the readers give them, with every spot known by its id."""
    visits = tables["visits"]
    if len(visits):
        check_region(about.name, len(tables["spots"]), (visits.date.max() - visits.date.min()).days + 1)
    visits = visits.assign(status=pd.Categorical.from_codes(visits.status, STATUSES))
    events = to_events(tables["events"]) if "events" in tables else ()
    region = Region.from_tables(visits, Calendar(about.country, about.subdivision, events), tables["spots"])
    others = {}
    for kind in ("weather", "drivers", "reviews", "flows"):
        if kind in tables and len(table := tables[kind]):
            keys = [key for key in SPOT_KEYS if key in table]
            table = table.astype(dict.fromkeys(keys, "str"))
            order = ["date"] if kind == "reviews" else ["date", *keys]
            others[kind] = table.sort_values(order, kind="stable", na_position="first", ignore_index=True)
    return replace(region, **about.region_fields, **others)


def region_tables(region: Region) -> dict[str, pd.DataFrame]:
    """Undo `build_region`."""
    counts = region.visits.to_numpy()
    day, spot = np.nonzero(~np.isnan(counts) | (region.stated != UNSTATED))
    visits = {
        "date": region.dates[day],
        "spot_id": pd.Categorical.from_codes(spot, region.spot_ids),
        "visitors": counts[day, spot],
        "status": region.stated[day, spot],
    }
    tables = {"spots": region.spots.reset_index(), "visits": pd.DataFrame(visits)}
    tables |= {kind: getattr(region, kind) for kind in ("weather", "drivers", "reviews", "flows")}
    return tables | {"events": to_table(region.calendar.events)}


def zip_folder(region: Region) -> bytes:
    """The dataset folder of `region` as a zip file."""
    with tempfile.TemporaryDirectory() as scratch:
        write_folder(region, folder := Path(scratch, "dataset"))
        return Path(shutil.make_archive(str(folder), "zip", folder)).read_bytes()


def write_folder(region: Region, folder: Path) -> None:
    """Write a folder that reads back as `region`. Files of the same names are replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = region_tables(region)
    visits = tables["visits"]
    tables["visits"] = visits.assign(status=pd.Categorical.from_codes(visits.status, STATUSES))
    settings = About.from_region(region).to_toml()
    if (visits.visitors % 1 > 0).any() or (region.spots.capacity % 1 > 0).any():
        settings += 'decimal = "."\n'
    (folder / "dataset.toml").write_text(settings, encoding="utf-8")
    for kind, table in tables.items():
        if len(table):
            write_csv(table.dropna(axis=1, how="all"), folder / f"{kind}.csv")
        else:
            (folder / f"{kind}.csv").unlink(missing_ok=True)
