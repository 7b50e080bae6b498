"""The one reader behind dataset folders, `convert`, `import` and uploads."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from engine.core.errors import InputError
from engine.core.region import WEATHER
from engine.inputs.daily import join_sheets
from engine.inputs.events import read_events
from engine.inputs.files import File, read_grids
from engine.inputs.gis import MAP_SUFFIXES, read_map
from engine.inputs.grid import Look
from engine.inputs.held import hold_back
from engine.inputs.options import KINDS, Options
from engine.inputs.reviews import read_reviews, repeated
from engine.inputs.signals import read_drivers, read_flows, read_weather
from engine.inputs.spots import read_spots
from engine.inputs.table import Table
from engine.inputs.visits import read_visits
from engine.inputs.words import fold, role_of

REMEMBERED = ("kind", "columns", "date_order", "decimal", "repeats", "count_rows")
Choices = Mapping[str, Any]


class NoRowsError(InputError):
    """A file with a header and nothing under it."""


@dataclass(frozen=True)
class Reading:
    """What one file holds. Spots are as the file names them, and "" where it names none.

    `choices` are the options, given or worked out, that the next file with this `layout` should be read with.
    `other_names` has the id beside a spot's name, or the name beside its id.
    """

    name: str
    kind: str
    table: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    layout: str = ""
    choices: Choices = field(default_factory=dict)
    other_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def stem(self) -> str:
        return re.sub(r"\.\w+$", "", self.name)


def read_file(
    file: File, options: Options | None = None, remembered: Mapping[str, Choices] | None = None
) -> Reading:
    """`remembered` holds the choices of earlier readings by layout. They yield to `options`."""
    options, notes = options or Options(), list[str]()
    tables = _tables(file, options, notes)
    layout = tables[0].layout
    earlier = (remembered or {}).get(layout, {})
    if options.kind in (None, earlier.get("kind")):
        options = replace(
            options, **{key: value for key, value in earlier.items() if not getattr(options, key)}
        )
    tables[0].options = options
    kind = options.kind or _kind(file, tables[0])
    options = replace(options, kind=kind)

    names: dict[str, str] = {}
    readers = {
        "spots": read_spots,
        "visits": lambda table: read_visits(table, names),
        "weather": read_weather,
        "drivers": read_drivers,
        "reviews": lambda table: read_reviews(table, names),
        "flows": read_flows,
        "events": read_events,
    }
    parts = {}
    # Most days first: the longest sheet is the likeliest to show whether the day or the month comes first.
    for table in sorted(tables, key=lambda table: -len(table.cells)):
        table.options = options
        parts[table.grid.sheet] = readers[kind](table)
        options = table.options
    sheets = [table.grid.sheet for table in tables]
    if kind == "visits":
        joined = join_sheets(file.name, sheets, [parts[sheet] for sheet in sheets], options.repeats)
    else:
        joined = pd.concat([parts[sheet] for sheet in sheets], ignore_index=True)
    notes += [note for table in tables for note in dict.fromkeys(table.notes)]
    choices = {key: value for key in REMEMBERED if (value := getattr(options, key))}
    return Reading(file.name, kind, joined, notes, layout, choices, names)


def peek(file: File, options: Options, rows: int = 5) -> tuple[str, pd.DataFrame]:
    """The kind that a file seems to be, and its first rows as text, for a page that lets the user choose.

    Each column bears a name that `Options.columns` takes.
    """
    table = _tables(file, replace(options, columns={}), [])[0]
    repeats = pd.Index(map(fold, table.header)).duplicated(keep=False)
    names = [f"column {n + 1}" if again else table.title(n) for n, again in enumerate(repeats)]
    texts = [table.grid.texts.take(cells).to_pylist() for cells in table.cells[:rows]]
    return options.kind or _kind(file, table), pd.DataFrame(texts, columns=names)


def convert(file: File, options: Options | None = None) -> tuple[pd.DataFrame, list[str]]:
    """One file as a clean table, and notes on what was left out. Counts come as `date, spot, visitors`."""
    options = options or Options()
    reading = read_file(file, options)
    table, notes = reading.table, list(reading.notes)
    if reading.kind in ("visits", "reviews"):
        table = table.assign(spot_id=table.spot_id.astype("str").replace("", options.spot or reading.stem))
    if reading.kind == "reviews":
        if (again := repeated(table)).any():
            notes.append(f"{file.name}: left out {again.sum():,} repeated reviews.")
        table = table[~again].sort_values("date", kind="stable")
    if reading.kind == "visits":
        table = hold_back(file.name, table, options.timezone, notes)
        if closed := table.visitors.isna().sum():
            notes.append(
                f"{file.name}: left out {closed:,} days with a status, such as closed, and no count."
            )
        table = table.dropna(subset="visitors").sort_values(["date", "spot_id"])
        table = table[["date", "spot_id", "visitors"]].rename(columns={"spot_id": "spot"})
    return table.reset_index(drop=True), notes


def _tables(file: File, options: Options, notes: list[str]) -> list[Table]:
    """The sheets that hold data. A cover, a page of notes or a sheet of totals is noted and left out."""
    if file.suffix.lower() in MAP_SUFFIXES:
        table = Table.from_grid(file.name, read_map(file, options), options)
        table.line, table.rows = "feature", table.rows - 1
        return [table]
    grids = read_grids(file, options, notes)
    grids = [grid for grid in grids if grid.cells.any()] or grids
    places = [file.name if len(grids) == 1 else f'{file.name}, sheet "{grid.sheet}"' for grid in grids]
    tables = [Table.from_grid(where, grid, options) for where, grid in zip(places, grids, strict=True)]

    def holds_data(table: Table) -> bool:
        dates = (table.looks == Look.DATE).any() and (table.looks != Look.BLANK).sum() > 1
        keyed = {"date", "day", "spot_id", "lat", "from_spot_id"} & set(map(role_of, table.header))
        return bool(len(table.cells) and (dates or keyed))

    layouts = {table.layout for table in tables if holds_data(table)}
    alike = [table for table in tables if table.layout in layouts and len(table.cells)]
    chosen = [table for table in alike if role_of(table.grid.sheet) not in ("total", "note")] or [
        max(tables, key=lambda t: t.cells.size)
    ]
    if not len(chosen[0].cells):
        raise NoRowsError(chosen[0].empty())
    left = [table for table in tables if not any(table is other for other in chosen)]
    notes += [f"{table.where}: left out, as it holds no table of daily data." for table in left]
    return chosen


def _kind(file: File, table: Table) -> str:
    roles, dated = set(table.roles), (table.looks == Look.DATE).any() or table.having("date", "day")
    counted = roles & {"visitors", "quantity", "total"}
    first_word = re.split(r"[\W\d]", fold(file.stem))[0]
    if file.suffix.lower() in MAP_SUFFIXES or (
        not dated and not counted and roles & {"lat", "capacity", "name"}
    ):
        return "spots"
    if "kind" in roles and roles & {"start", "end"}:
        return "events"
    if "from_spot_id" in roles and roles & {"to_spot_id", "spot"} and "trips" in roles:
        return "flows"
    if first_word in KINDS and (fold(file.stem) == first_word or not counted):
        return first_word
    if not counted and (roles >= {"text"} or roles >= {"note", "rating"}):
        return "reviews"
    measured = roles & {*WEATHER, "temp_max"}
    others = [column for column in table.having(None) if table.looks[column] == Look.NUMBER]
    return "weather" if measured and not counted and (len(measured) > 1 or not others) else "visits"
