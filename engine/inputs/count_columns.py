"""Which columns of a file hold the visitors, and whether each is a spot or a part of one count."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.inputs.grid import Look
from engine.inputs.numbers import read_number, read_numbers
from engine.inputs.table import Table
from engine.inputs.words import mentions_total


def hour_columns(table: Table) -> list[int]:
    """The columns that are headed by a time of day."""
    clock = re.compile(r"\d{1,2}(:\d\d|[時时点시]|h\b|\s*[ap]m\b)[-~–\d:\s時时点시台apmh]*", re.IGNORECASE)
    return [column for column in table.having(None) if clock.fullmatch(table.header[column])]


def count_columns(table: Table, free: list[int], named: list[int], one: bool) -> tuple[list[int], bool]:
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
