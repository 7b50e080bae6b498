"""From readings, tickets and sheets to one count for each day and spot."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from engine.core.errors import InputError
from engine.core.status import UNSTATED, Status
from engine.inputs.grid import Look
from engine.inputs.keys import combine
from engine.inputs.table import Table
from engine.inputs.visit_columns import Columns
from engine.inputs.words import fold

SLOT_SECONDS = 300
_OWN_NUMBER = re.compile("ticket|barcode|票号|チケット|티켓")


def join_sheets(
    name: str, sheets: Sequence[str], parts: Sequence[pd.DataFrame], repeats: str | None
) -> pd.DataFrame:
    """Sheets continue one another, unless they name no spot and cover the same days: then each is a spot."""
    if len(parts) == 1:
        return parts[0]
    nameless = all(list(part.spot_id.cat.categories) == [""] for part in parts)
    default = any(re.fullmatch(r"(sheet|工作表|シート|시트) ?\d*|.*\(\d+\)", fold(sheet)) for sheet in sheets)
    days = pd.concat([part[["date", "visitors"]] for part in parts]).drop_duplicates().date
    if nameless and not default and not repeats and days.duplicated(keep=False).mean() > 0.5:
        named = zip(sheets, parts, strict=True)
        parts = [part.assign(spot_id=part.spot_id.cat.rename_categories([sheet])) for sheet, part in named]
    joined = pd.concat([part.drop(columns="spot_id") for part in parts], ignore_index=True)
    joined.insert(1, "spot_id", union_categoricals([part.spot_id for part in parts]))
    return one_count_a_day(name, joined, repeats, " Or read one sheet with --sheet.")


def one_count_a_day(where: str, visits: pd.DataFrame, repeats: str | None, hint: str = "") -> pd.DataFrame:
    """Settle the days that come from several sheets, or under several names of one spot."""
    day = combine(visits.date.to_numpy(), visits.spot_id.cat.codes.to_numpy())
    if day.max() + 1 == len(day):
        return visits
    if repeats == "add":
        return _add_up(visits, day)
    if not repeats:
        fresh = ~pd.Series(combine(day, visits.visitors.to_numpy())).duplicated().to_numpy()
        visits, day = visits[fresh], day[fresh]
        if len(clash := _first_clash(day)):
            raise InputError(f"{where}: {_two_counts(visits.iloc[clash])}{hint}")
    return visits[~pd.Series(day).duplicated(repeats or "first").to_numpy()]


def _are_sales(
    table: Table, columns: Columns, day: np.ndarray, slot: np.ndarray, seconds: np.ndarray
) -> bool:
    """Whether each row is a ticket or an order. Two equal ones are then both real, and not a repeat."""
    several = len(day) >= 1.5 * (day.max() + 1)
    regular = not (seconds[seconds > 0] % SLOT_SECONDS).any()
    sold = bool(table.having("ticket")) or any(table.roles[column] == "quantity" for column in columns.counts)
    if not columns.counts:
        one_each = combine(day, slot).max() + 1 == len(day)
        if regular and (one_each or not several) and not (table.options.count_rows or sold):
            raise InputError(f"{table.lacks('visitors')} If each row is one visitor, add --count-rows.")
        return True
    if several and (sold or not regular) and not columns.wide and table.roles[columns.counts[0]] is None:
        title = table.title(columns.counts[0])
        raise InputError(
            f'{table.where} seems to have a row for each sale. Add --column "{title}=visitors" if '
            "that is the number of people, or --count-rows if each row is one visitor."
        )
    return several and (sold or not regular)


def to_days(
    table: Table, columns: Columns, readings: pd.DataFrame, slot: np.ndarray, seconds: np.ndarray
) -> pd.DataFrame:
    row, repeats = readings.row.to_numpy(), table.options.repeats
    day = combine(readings.date.to_numpy(), readings.spot_id.cat.codes.to_numpy())
    several = len(day) >= 1.5 * (day.max() + 1)
    if _are_sales(table, columns, day, slot, seconds):
        # An order can hold several equal tickets, but a ticket's own number comes once.
        if any(_OWN_NUMBER.match(fold(table.header[column])) for column in table.having("ticket")):
            again = (
                pd.Series(combine(readings.spot_id.cat.codes.to_numpy(), *table.cells[row].T))
                .duplicated()
                .to_numpy()
            )
            table.note(np.isin(np.arange(len(table.rows)), row[again]), "left out as the same ticket again")
            readings, day = readings[~again], day[~again]
        return _add_up(readings, day)
    if day.max() + 1 == len(day):
        return readings.assign(hours=1.0) if columns.time is not None else readings

    hourly = several and combine(day, slot).max() > day.max()
    parts = [table.cells[row, column] for column in table.having("part") if column not in columns.counts]
    key = combine(day, *([slot, _second_pass(readings, day, slot, seconds)] if hourly else []), *parts)
    if repeats != "add" and key.max() + 1 < len(key):
        # Equal counts are one count only if nothing else, such as a direction, tells the rows apart.
        apart = [table.cells[row, c] for c in table.having(None, "kind") if table.looks[c] == Look.TEXT]
        apart = [cells for cells in apart if combine(key, cells).max() >= 1.3 * key.max()] if several else []
        same = combine(key, readings.visitors.to_numpy(), *apart)
        again = pd.Series(key if repeats else same).duplicated(repeats or "first").to_numpy()
        table.note(np.isin(np.arange(len(table.rows)), row[again]), "left out as a repeat")
        readings, day, key, slot = readings[~again], day[~again], key[~again], slot[~again]
        if len(clash := _first_clash(key)):
            first, second = readings.row.iloc[clash]
            raise table.error(
                second, _two_counts(readings.iloc[clash], f" ({table.line} {table.rows[first]})")
            )
    if hourly:
        readings = readings.assign(hours=1.0 * ~pd.Series(combine(day, slot)).duplicated().to_numpy())
        if re.search("cumulative|running|累[计計]|누적", fold(table.header[columns.counts[0]])):
            peak = readings.visitors.groupby(day).max().to_numpy()
            return _add_up(readings, day).assign(visitors=peak)
    return _add_up(readings, day)


def _add_up(readings: pd.DataFrame, day: np.ndarray) -> pd.DataFrame:
    days = readings.groupby(day)
    daily = days[["date", "spot_id", "row"]].first()
    daily[["visitors", "hours"]] = days[["visitors", "hours"]].sum(min_count=1)
    # Closed at night is not closed for the day.
    status = days.status.max()
    daily["status"] = status.mask((status == Status.CLOSED) & (days.status.min() != status), UNSTATED)
    return daily[readings.columns].reset_index(drop=True)


def _second_pass(
    readings: pd.DataFrame, day: np.ndarray, slot: np.ndarray, seconds: np.ndarray
) -> np.ndarray:
    """The readings of the hour that comes twice when the clocks go back, early on a Sunday."""
    again = pd.Series(combine(day, slot)).duplicated().to_numpy()
    if not again.any():
        return again
    dates = readings.date.dt
    night = (
        (seconds >= 3600) & (seconds < 4 * 3600) & (dates.day_of_week == 6) & dates.month.isin([4, 10, 11])
    )
    night = night.to_numpy()
    return again & night & ~np.isin(day, day[again & ~night])


def _first_clash(key: np.ndarray) -> np.ndarray:
    again = pd.Series(key).duplicated().to_numpy()
    return np.flatnonzero(key == key[again.argmax()])[:2] if again.any() else np.array([], int)


def _two_counts(pair: pd.DataFrame, place: str = "") -> str:
    first, second = pair.itertuples()
    return (
        f"{first.date:%Y-%m-%d} has two counts"
        + (f' for "{first.spot_id}"' if first.spot_id else "")
        + f", {first.visitors:,.10g}{place} and {second.visitors:,.10g}. "
        "Remove one, or choose with --repeats add, --repeats first or --repeats last."
    )
