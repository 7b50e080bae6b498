"""Which columns of a file of counts hold the spot, the time and the visitors."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.inputs.dates import Moments, read_clocks
from engine.inputs.grid import Look
from engine.inputs.numbers import read_number, read_numbers, says_closed
from engine.inputs.table import Table
from engine.inputs.words import mentions_people, mentions_total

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
    counts, wide = _count_columns(table, free, named, one=spot is not None)
    return Columns(counts, wide, spot, spot_id, time)


def combine(*keys: np.ndarray) -> np.ndarray:
    """One code, from 0, for each distinct combination."""
    codes, size = np.zeros(len(keys[0]), np.int64), 1
    for key in keys:
        if (key == key[:1]).all() or (pd.isna(key[0]) and pd.isna(key).all()):
            continue
        own, distinct = pd.factorize(key, use_na_sentinel=False)
        codes, size = codes * len(distinct) + own, size * len(distinct)
        if size > 4 * len(codes):
            codes, distinct = pd.factorize(codes)
            size = len(distinct)
    # Counting closes the gaps between codes several times as fast as hashing does.
    used = np.zeros(size, bool)
    used[codes] = True
    return codes if used.all() else (np.cumsum(used) - 1)[codes]


def seconds_of(table: Table, column: int) -> np.ndarray:
    """A column of times, hours or ranges of hours; NaN for a label such as "morning"."""
    codes, used = pd.factorize(table.cells[:, column])
    plain = table.grid.plain(used)
    hours = pd.to_numeric(pd.Series(plain, dtype="str"), errors="coerce").to_numpy(float)
    return np.where(np.isnan(hours), read_clocks(plain)[0], hours * 3600)[codes]


def hour_columns(table: Table) -> list[int]:
    """The columns that are headed by a time of day."""
    clock = re.compile(r"\d{1,2}(:\d\d|[時时点시]|h\b|\s*[ap]m\b)[-~–\d:\s時时点시台apmh]*", re.IGNORECASE)
    return [column for column in table.having(None) if clock.fullmatch(table.header[column])]


def _distinct(*keys: np.ndarray) -> int:
    return int(combine(*keys).max()) + 1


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
    if found or len(days) < 4 * _distinct(days):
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
            or _distinct(table.cells[:, names[0]]) < _distinct(table.cells[:, column])
        ):
            return column, None
    if len({_distinct(table.cells[:, column]) for column in names}) > 1:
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
        texts = [c for c in texts if table.roles[c] is None and 2 * _distinct(table.cells[:, c]) <= len(days)]
        found = [column for column in texts if _distinct(days, table.cells[:, column]) > _distinct(days)]
    else:
        found = [c for c in texts if _distinct(slots, table.cells[:, c]) >= 1.3 * (slots.max() + 1)]
        found = [c for c in found if _distinct(table.cells[:, c]) < len(days) or not slots.any()]
    if len(found) > 1 and any(
        _distinct(*table.cells[:, found].T) > _distinct(table.cells[:, c]) for c in found
    ):
        raise table.choose(found, "spot")
    return max(found, key=lambda column: len(table.cell(0, column)), default=None)


def _count_columns(table: Table, free: list[int], named: list[int], one: bool) -> tuple[list[int], bool]:
    """`one` says that each row is of one spot, so that it has one count."""
    if table.options.count_rows:
        return [], False
    if table.having("spot_counts"):
        return table.having("spot_counts"), True
    if "visitors" in table.options.columns.values():
        return table.having("visitors"), False
    if len(hours := hour_columns(table)) >= 4:
        return hours, False

    named = [column for column in named if table.looks[column] != Look.BLANK] or named
    summed = [column for column in named if mentions_total(table.header[column])]
    if not one and len(free) > 1 and not table.having("group"):
        spots = _without_sum(table, _whole(table, free))
        if len(spots) > 1 and all(column in summed or _is_sum(table, column, spots) for column in named):
            return _once_each(table, spots), True
    if len(named) > 1:
        whole = [column for column in named if _is_sum(table, column, [c for c in named if c != column])]
        named = (
            whole[:1]
            or [column for column in table.having("visitors", "quantity") if column in named]
            or named
        )
    found = named or _whole(table, free) or _sentences(table)
    if len(found) > 2 and not named:
        found = [column for column in found if column not in _without_sum(table, found)] or found
    if len(found) > 1 or (not found and table.having("group")):
        raise InputError(
            f"{table.choose(found or table.having('group'), 'visitors')} Name several to add them up."
        )
    return found, False


def _whole(table: Table, columns: list[int]) -> list[int]:
    """Beside columns of whole numbers, one that is mostly fractions or goes below zero is not of people."""
    cells = table.cells[:1000, columns]
    fraction = table.grid.says(r"[.,](\d?[1-9]|[1-9]0)$", cells).sum(axis=0)
    negative = table.grid.says(r"^[-−]\d", cells).sum(axis=0)
    whole = 2 * (fraction + 5 * negative) <= np.maximum(np.count_nonzero(cells, axis=0), 10 * (negative == 1))
    return [column for column, chosen in zip(columns, whole, strict=True) if chosen] or columns


def _is_sum(table: Table, column: int, others: list[int]) -> bool:
    probe = replace(table, cells=table.cells[:200], notes=[])
    total, parts = (
        read_number(probe, column, "whole"),
        np.nansum(read_numbers(probe, others, "whole"), axis=1),
    )
    return bool(parts.any() and np.mean(total[parts > 0] == parts[parts > 0]) >= 0.9)


def _without_sum(table: Table, columns: list[int]) -> list[int]:
    if len(columns) < 3 or len(table.cells) < 3:
        return columns
    for column in (columns[-1], columns[0]):
        others = [other for other in columns if other != column]
        busy = np.nansum(
            read_numbers(replace(table, cells=table.cells[:200], notes=[]), others, "whole"), axis=0
        )
        if np.count_nonzero(busy) > 1 and _is_sum(table, column, others):
            return others
    return columns


def _once_each(table: Table, spots: list[int]) -> list[int]:
    if not pd.Index([table.header[column] for column in spots]).is_unique:
        raise InputError(
            f"{table.where}: the columns of counts ({table.titles(spots)}) do not each have a name of their "
            'own. Put each spot\'s name above its column, or choose one with --column "column 2=visitors".'
        )
    return spots


def _sentences(table: Table) -> list[int]:
    """Columns in which each cell is a sentence round a number of people."""
    columns = table.having(None, "text", "note")
    people = table.grid.says(r"\d\s*(万|人|名|명|visit|people|persons|guests)", table.cells[:1000, columns])
    return [column for column, share in zip(columns, people.mean(axis=0), strict=True) if share > 0.8]
