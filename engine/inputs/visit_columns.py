"""The layout of a file of counts: which columns hold the spot and the time, beside the visitors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.inputs.count_columns import count_columns
from engine.inputs.dates import Moments
from engine.inputs.grid import Look
from engine.inputs.keys import combine, distinct
from engine.inputs.numbers import says_closed
from engine.inputs.spellings import read_clocks
from engine.inputs.table import Table
from engine.inputs.words import mentions_people

# With fewer rows, a count could equal the day of the month or the row's number by chance.
ENOUGH_ROWS = 5


@dataclass(frozen=True)
class Columns:
    """`counts` is empty where each row is a ticket. Several are spots if `wide`, else parts of a count."""

    counts: list[int]
    wide: bool = False
    spot: int | None = None
    spot_id: int | None = None
    time: int | None = None


def find_columns(table: Table, moments: Moments) -> Columns:
    days = moments.days.astype(np.int64)
    free = [column for column in table.having(None) if table.looks[column] == Look.NUMBER]
    free = [column for column in free if not _is_bookkeeping(table, column, moments.days)]
    time = _time_column(table, days, free)
    slots = combine(days, moments.seconds, *([] if time is None else [table.cells[:, time]]))
    spot, spot_id = _spot_columns(table, slots)
    free = [column for column in free if column != time]
    if spot is None:
        free = sorted(free + _misnamed_spots(table, free))
    named = table.having("visitors", "quantity", "total")
    if not named and len(people := [c for c in free if mentions_people(table.header[c])]) == 1:
        named, free = people, []
    if spot is None and not table.having("spot_counts"):
        spot = _spot_by_content(table, days, slots if free or named else None)
    counts, wide = count_columns(table, free, named, one=spot is not None)
    return Columns(counts, wide, spot, spot_id, time)


def seconds_of(table: Table, column: int) -> np.ndarray:
    """A column of times, hours or ranges of hours; NaN for a label such as "morning"."""
    codes, used = pd.factorize(table.cells[:, column])
    plain = table.grid.plain(used)
    hours = pd.to_numeric(pd.Series(plain, dtype="str"), errors="coerce").to_numpy(float)
    return np.where(np.isnan(hours), read_clocks(plain)[0], hours * 3600)[codes]


def _plain_numbers(table: Table, column: int, rows: int = 1000) -> np.ndarray:
    texts = pd.Series(table.grid.plain(table.cells[:rows, column]), dtype="str")
    return pd.to_numeric(texts, errors="coerce").to_numpy(float)


def _is_bookkeeping(table: Table, column: int, days: np.ndarray) -> bool:
    """Whether a column, whatever its header, only numbers the rows or repeats a part of the date."""
    if not table.header[column] and any(table.header):
        return True
    if len(days) < ENOUGH_ROWS or not table.header[column]:
        return False
    # Most columns are ruled out by their first cell, which keeps a file of thousands of spots quick.
    first, day = table.cell(0, column).removesuffix(".0"), days[0].item()
    if not first.isdecimal() or int(first) not in (
        *range(8),
        day.year,
        day.month,
        day.day,
        day.isocalendar()[1],
    ):
        return False
    values, dates = _plain_numbers(table, column), pd.DatetimeIndex(days[:1000])
    weekday, sunday_first = dates.day_of_week, (dates.day_of_week + 1) % 7
    parts = [dates.year, dates.month, dates.day, dates.isocalendar().week, weekday, weekday + 1]
    parts += [sunday_first, sunday_first + 1, np.arange(len(dates)), np.arange(len(dates)) + 1]
    return bool(values.any()) and any(np.array_equal(values, part) for part in parts)


def _time_column(table: Table, days: np.ndarray, free: list[int]) -> int | None:
    clocks = [int(column) for column in np.flatnonzero(table.looks == Look.TIME)]
    named = [column for column in table.having("time") if table.looks[column] != Look.BLANK]
    found = named or [column for column in clocks if table.roles[column] in (None, "start", "from_spot_id")]
    if found or len(days) < 4 * distinct(days):
        return found[0] if found else None
    for column in free[:5]:
        hours = _plain_numbers(table, column)
        steps = np.diff(hours)
        if np.isin(hours, range(25)).all() and len(free) > 1 and np.mean(abs(steps[steps != 0]) == 1) > 0.7:
            return column
    return None


def _spot_columns(table: Table, slots: np.ndarray) -> tuple[int | None, int | None]:
    """The column that names the spot, and another with its id if there is one."""

    def usable(role: str) -> list[int]:
        found = [column for column in table.having(role) if table.cells[:, column].any()]
        found = [column for column in found if table.looks[column] != Look.DATE]
        # In a wide file, "Museum" over a column of numbers is a spot's name and not a heading.
        if role != "spot_id" and role not in table.options.columns.values():
            return [c for c in found if table.looks[c] != Look.NUMBER or _recurs(table, c, slots)]
        return found

    ids, names = usable("spot_id"), usable("spot") or ([] if table.having("ticket") else usable("name"))
    for column in ids[:1]:
        if "spot" not in table.options.columns.values() and (
            not names
            or table.header[column].lower() == "spot_id"
            or distinct(table.cells[:, names[0]]) < distinct(table.cells[:, column])
        ):
            return column, None
    if len({distinct(table.cells[:, column]) for column in names}) > 1:
        raise table.choose(names, "spot")
    return (names[0] if names else None), (ids[0] if ids else None)


def _recurs(table: Table, column: int, slots: np.ndarray) -> bool:
    several_a_slot = len(slots) >= 1.5 * (slots.max() + 1)
    return (
        bool(table.having("visitors", "quantity")) or several_a_slot or table.header[column].lower() == "spot"
    )


def _misnamed_spots(table: Table, free: list[int]) -> list[int]:
    """In a wide file, spots whose names are also headings, such as "Park", and those with no count."""
    named = [column for column in table.having("spot", "part") if table.looks[column] == Look.NUMBER]
    rest = [c for c in table.having(None) if table.looks[c] in (Look.BLANK, Look.TEXT) and table.header[c]]
    if not (free or named) or not rest:
        return named
    quiet = (says_closed(table, rest) | (table.grid.looks[table.cells[:, rest]] <= Look.NUMBER)).all(axis=0)
    return named + [column for column, chosen in zip(rest, quiet, strict=True) if chosen]


def _spot_by_content(table: Table, days: np.ndarray, slots: np.ndarray | None) -> int | None:
    """Under an unknown header: the text that tells a day's rows apart. No `slots` means tickets."""
    texts = [column for column in table.having(None, "kind", "id") if table.looks[column] == Look.TEXT]
    texts = [column for column in texts if table.cells[:, column].all()]
    if slots is None:
        texts = [c for c in texts if table.roles[c] is None and 2 * distinct(table.cells[:, c]) <= len(days)]
        found = [column for column in texts if distinct(days, table.cells[:, column]) > distinct(days)]
    else:
        found = [c for c in texts if distinct(slots, table.cells[:, c]) >= 1.3 * (slots.max() + 1)]
        found = [c for c in found if distinct(table.cells[:, c]) < len(days) or not slots.any()]
    if len(found) > 1 and any(
        distinct(*table.cells[:, found].T) > distinct(table.cells[:, c]) for c in found
    ):
        raise table.choose(found, "spot")
    return max(found, key=lambda column: len(table.cell(0, column)), default=None)
