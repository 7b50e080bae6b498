"""The day and time of each row of a table."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.inputs.footnotes import set_aside_undated
from engine.inputs.grid import Look, matches
from engine.inputs.limits import YEARS
from engine.inputs.spellings import (
    CLOCK,
    ORDERS,
    YEARLESS,
    read_clocks,
    read_day,
)
from engine.inputs.table import Table

DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Moments:
    """For each row: its day, the seconds since midnight (0 with no time), and its offset from UTC or NaN."""

    days: np.ndarray
    seconds: np.ndarray
    offset: np.ndarray


def dated_rows(table: Table) -> Moments:
    """Find the dates, set aside the totals and notes among the rows, and refuse any other row without one."""
    column = date_column(table)
    if column is None:
        moments = _from_parts(table)
    else:
        table.roles[column] = table.roles[column] or "date"
        set_aside_undated(table, column)
        moments = read_moments(table, column)
    if not len(table.cells):
        raise table.empty()
    check_span(table, moments.days)
    return moments


def date_column(table: Table) -> int | None:
    """None where the year, the month and the day have a column each."""
    named = table.having("date")
    dated = [int(column) for column in np.flatnonzero(table.looks == Look.DATE)]
    if not dated and table.having("year") and table.having("month") and table.having("day", "date"):
        return None
    found = (
        [column for column in named if column in dated or "date" in table.options.columns.values()]
        or [column for column in dated if table.roles[column] not in ("ignore", "end", "id", "ticket")]
        or dated
        or [column for column in named if table.looks[column] == Look.NUMBER]
        or named
        or [column for column in table.having(None, "time") if _is_serial(table, column)]
    )
    if not found:
        raise table.lacks("date")
    if len(found) > 1:
        whole = (table.grid.looks[table.cells[:, found]] == Look.DATE).all(axis=1)
        probe = replace(table, cells=table.cells[whole], rows=table.rows[whole])
        first, *others = (read_moments(probe, column) for column in found)
        if not all(np.array_equal(first.days, other.days) for other in others):
            raise table.choose(found, "date")
        return next((c for c, read in zip(found[1:], others, strict=True) if read.seconds.any()), found[0])
    return found[0]


def read_moments(table: Table, column: int, optional: bool = False) -> Moments:
    """Days and times are parsed apart, since each has few values even where the pairs have millions."""
    codes, used = pd.factorize(table.cells[:, column])
    plain = table.grid.plain(used)
    if matches(plain, r"^\d{8}t?\d{4}").any():
        plain = pc.replace_substring_regex(plain, r"^(\d{8})t?(\d\d)(\d\d)(\d\d)?", r"\1 \2:\3:\4")
    cut = pc.extract_regex(plain, f"(?s)^(?P<day>.*?)(?P<clock>{CLOCK}|)$")
    day_parts = pc.dictionary_encode(cut.field("day"))
    day_codes = day_parts.indices.to_numpy()[codes]
    texts = day_parts.dictionary.to_pylist()
    days = _read_days(table, column, texts, day_codes)[day_codes]
    blank = (table.grid.looks[used] == Look.BLANK)[codes]
    if (bad := np.isnat(days) & ~(blank & optional)).any():
        yearless = YEARLESS.fullmatch(texts[day_codes[bad.argmax()]])
        table.refuse(
            bad, column, f"{'has no year' if yearless else 'is not a date'}. Write it like 2024-01-31."
        )

    seconds, offset = read_clocks(cut.field("clock"))
    fraction = np.array([float(text) % 1 if re.fullmatch(r"\d{5}\.\d+", text) else 0 for text in texts])
    seconds = np.nan_to_num(seconds) + np.round(fraction * DAY_SECONDS)[day_parts.indices]
    return _to_local(table, Moments(days, *(part.astype(np.float32)[codes] for part in (seconds, offset))))


def check_span(table: Table, days: np.ndarray) -> None:
    known = days[~np.isnat(days)].astype(np.int64)
    if len(known) and np.ptp(known) > YEARS * 365.25:
        middle = np.median(known)
        row = int(np.argmax(np.where(np.isnat(days), 0, np.abs(days.astype(np.int64) - middle))))
        raise table.error(
            row, f"{days[row]} makes the dates span more than {YEARS} years, the limit. Is the year mistyped?"
        )


def _read_days(table: Table, column: int, texts: list[str], codes: np.ndarray) -> np.ndarray:
    """Take the order that makes the most dates. If several do and they disagree, the user chooses."""
    readings = [read_day(text) for text in texts]
    days = {order: np.array([read[order] for read in readings], "datetime64[D]") for order in ORDERS}
    valid = {order: int((~np.isnat(days[order])).sum()) for order in ORDERS}
    fitting = [order for order in ORDERS if valid[order] == max(valid.values())]
    if given := table.options.date_order:
        other = (np.isnat(days[given]) & ~np.isnat(days[fitting[0]]))[codes]
        table.refuse(
            other, column, f"is no date in the order {given}. Correct it, or add --date-order {fitting[0]}."
        )
        return days[given]
    if max(valid.values()):
        # Taking the days for years scatters a month of 13/01/24, 14/01/24, ... over decades.
        span = {order: np.ptp(days[order][~np.isnat(days[order])].astype(int)) for order in fitting}
        fitting = [order for order in fitting if span[order] <= 2 * min(span.values()) + 180]
    first = days[fitting[0]]
    for order in fitting[1:]:
        if (differs := (days[order] != first) & ~np.isnat(first) & ~np.isnat(days[order])).any():
            code = differs.argmax()
            table.refuse(
                codes == code,
                column,
                f"can be {first[code]} or {days[order][code]}: nothing says whether the day or the month "
                f"comes first. Say which with --date-order {fitting[0]} or --date-order {order}.",
            )
    if len(fitting) == 1:
        table.options = replace(table.options, date_order=fitting[0])
    return first


def _to_local(table: Table, moments: Moments) -> Moments:
    """Times with an offset move to the region's clock. Days all stamped midnight stay as written."""
    zoned = ~np.isnan(moments.offset)
    if not zoned.any() or not moments.seconds.any():
        return moments
    if not table.options.timezone:
        table.note(
            moments.offset == 0, "the time is in UTC, and so is the day. Set --timezone for local days"
        )
        return moments
    utc = moments.days + (moments.seconds - np.nan_to_num(moments.offset)).astype("timedelta64[s]")
    local = pd.DatetimeIndex(utc, tz="UTC").tz_convert(table.options.timezone).tz_localize(None).to_numpy()
    local = np.where(zoned, local, utc)
    days = local.astype("datetime64[D]")
    second = np.timedelta64(1, "s")
    return Moments(days, (local - days) / second, (local - utc) / second)


def _is_serial(table: Table, column: int) -> bool:
    """Spreadsheet day numbers rise or fall a day at a time, as no count does."""
    texts = table.grid.plain(table.cells[:1000, column]).to_pylist()
    days = np.unique([int(text) for text in texts if re.fullmatch(r"[34]\d{4}", text)])
    return len(days) >= 5 and np.median(np.diff(days)) == 1


def _from_parts(table: Table) -> Moments:
    columns = [table.need("year"), table.need("month"), table.need("day", "date")]
    set_aside_undated(table, columns[2])
    parts = [table.grid.plain(table.cells[:, column]) for column in columns]
    joined = pc.dictionary_encode(pc.binary_join_element_wise(*parts, pa.scalar("/", parts[0].type)))
    days = np.array([read_day(text)["ymd"] for text in joined.dictionary.to_pylist()], "datetime64[D]")
    days = days[joined.indices.to_numpy()]
    table.refuse(np.isnat(days), columns[2], "makes no date with the year and month beside it.")
    table.roles[columns[2]] = "day"
    return Moments(days, np.zeros(len(days)), np.full(len(days), np.nan))
