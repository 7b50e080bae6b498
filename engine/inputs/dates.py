"""Dates and times as people write them."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.inputs.grid import Look, matches
from engine.inputs.limits import YEARS
from engine.inputs.table import Table
from engine.inputs.words import MONTHS, mentions_total, role_of

ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}
ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "民国": 1911, "民國": 1911}
EXCEL_EPOCH = date(1899, 12, 30)
DAY_SECONDS = 86_400

_HALF_DAY = "[上下]午|午[前後]|오[전후]"
_CLOCK = rf"[\st_日일)](?:{_HALF_DAY})?\s*\d{{1,2}}(?::\d|\s*[時时点시]|\s*[ap]m\b).*"
_ERA = re.compile(rf"({'|'.join(ERAS)})\s*(\d{{1,3}}|元)(?=[年./-])")
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*"
_YEARLESS = re.compile(rf"\d\d?\s*[-/.月월]\s*\d\d?[.日일]?|\d\d?\W*{_MONTH}|{_MONTH}\W*\d\d?")
_MONTH_WORDS = [re.compile(pattern) for pattern in MONTHS]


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


def set_aside_undated(table: Table, column: int) -> None:
    looks = table.grid.looks[table.cells[:, column]]
    serial = table.looks[column] == Look.NUMBER
    dated = (looks == Look.DATE) | ((looks == Look.NUMBER) & serial)
    if not dated.any():
        return
    summing = r"^(total|sum|[合总総小][计計])|(total|[合总総小][计計]|[합소]계)$"
    dated &= ~table.grid.says(summing, table.cells[:, column])
    if dated.all():
        return
    last = len(dated) - np.argmax(dated[::-1])
    # The names that recur among the data, such as spots: a row with one of them is no footnote.
    recurring = np.zeros(len(table.grid.texts), bool)
    recurring[table.cells[:, table.looks == Look.TEXT][dated]] = True
    recurring[0] = False
    aside = np.zeros(len(dated), bool)
    for row in map(int, np.flatnonzero(~dated)):
        cells = table.cells[row]
        texts, own = table.grid.texts.take(cells).to_pylist(), table.cell(row, column)
        heading = np.array(texts) == table.header
        if own and heading[column]:
            if (~heading & (cells > 0) & ~recurring[cells]).any():
                raise table.error(
                    row, "a second table with other columns starts here. Give it its own sheet."
                )
            aside[row] = True
            continue
        figures = (table.grid.looks[np.delete(cells, column)] == Look.NUMBER).any()
        mistyped = re.search(r"\d\W+\w+\W+\d|^[\d\W]*\d[\d\W]*$", own) and np.count_nonzero(cells) > 1
        label = table.grid.looks[cells[column]] == Look.TEXT and not re.search(r"\d", own)
        of_data = mistyped or (recurring[cells].any() and not (label and row >= last))
        footnote = not of_data and (label or not figures or row >= last)
        total = mentions_total(own) or any(role_of(text) == "total" for text in texts[:50])
        if not (total or footnote):
            break
        aside[row] = True
    table.drop(aside, "a total or a note, with no date")


def read_moments(table: Table, column: int, optional: bool = False) -> Moments:
    """Days and times are parsed apart, since each has few values even where the pairs have millions."""
    codes, used = pd.factorize(table.cells[:, column])
    plain = table.grid.plain(used)
    if matches(plain, r"^\d{8}t?\d{4}").any():
        plain = pc.replace_substring_regex(plain, r"^(\d{8})t?(\d\d)(\d\d)(\d\d)?", r"\1 \2:\3:\4")
    cut = pc.extract_regex(plain, f"(?s)^(?P<day>.*?)(?P<clock>{_CLOCK}|)$")
    day_parts = pc.dictionary_encode(cut.field("day"))
    day_codes = day_parts.indices.to_numpy()[codes]
    texts = day_parts.dictionary.to_pylist()
    days = _read_days(table, column, texts, day_codes)[day_codes]
    blank = (table.grid.looks[used] == Look.BLANK)[codes]
    if (bad := np.isnat(days) & ~(blank & optional)).any():
        yearless = _YEARLESS.fullmatch(texts[day_codes[bad.argmax()]])
        table.refuse(
            bad, column, f"{'has no year' if yearless else 'is not a date'}. Write it like 2024-01-31."
        )

    seconds, offset = read_clocks(cut.field("clock"))
    fraction = np.array([float(text) % 1 if re.fullmatch(r"\d{5}\.\d+", text) else 0 for text in texts])
    seconds = np.nan_to_num(seconds) + np.round(fraction * DAY_SECONDS)[day_parts.indices]
    return _to_local(table, Moments(days, *(part.astype(np.float32)[codes] for part in (seconds, offset))))


def read_clocks(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Seconds since midnight, and the offset from UTC in seconds; NaN where a text has none."""
    if matches(texts, r":\d\d[.,]\d").any():
        texts = pc.replace_substring_regex(texts, r"(:\d\d)[.,]\d+", r"\1")
    parts = pc.dictionary_encode(texts)
    read = np.array([_clock(text) for text in parts.dictionary.to_pylist()], float).reshape(-1, 2)
    return read[parts.indices.to_numpy(), 0], read[parts.indices.to_numpy(), 1]


def check_span(table: Table, days: np.ndarray) -> None:
    known = days[~np.isnat(days)].astype(np.int64)
    if len(known) and np.ptp(known) > YEARS * 365.25:
        middle = np.median(known)
        row = int(np.argmax(np.where(np.isnat(days), 0, np.abs(days.astype(np.int64) - middle))))
        raise table.error(
            row, f"{days[row]} makes the dates span more than {YEARS} years, the limit. Is the year mistyped?"
        )


def _clock(text: str) -> tuple[float, float]:
    found = re.search(r"(\d{1,2})(?::|\s*[時时点시h]|\s*(?=[ap]\.?m))\s*(\d\d?)?(?::(\d\d))?", text)
    if not found:
        return np.nan, np.nan
    hour, minute, second = (int(part or 0) for part in found.groups())
    if half := re.search(rf"[ap](?=\.?m)|{_HALF_DAY}", text):
        hour = hour % 12 + 12 * (half[0] in ("p", "下午", "午後", "오후"))
    # Without seconds, "10:00-11:00" is an hour's range and not an offset.
    zone = re.search(r"(?:(z|utc|gmt)|(\+|(?<=:\d\d:\d\d)-|(?<=\d )-)(\d\d):?(\d\d)?)$", text)
    offset = np.nan
    if zone:
        offset = 0 if zone[1] else int(f"{zone[2]}1") * (3600 * int(zone[3]) + 60 * int(zone[4] or 0))
    return 3600 * hour + 60 * minute + second, offset


def _readings(text: str) -> dict[str, date | None]:
    """The day that `text` names under each order of day, month and year."""
    if era := _ERA.match(text):
        text = f"{ERAS[era[1]] + int(era[2].replace('元', '1'))}{text[era.end() :]}"
    if re.fullmatch(r"[2-7]\d{4}(\.\d+)?", text):
        return dict.fromkeys(ORDERS, EXCEL_EPOCH + timedelta(int(text[:5])))
    figures = re.findall(r"\d+", re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0+)?(?!\d)", r"\1-\2-\3", text))
    words = re.findall(r"[^\W\d]+", text)[::-1]
    months = [n for word in words for n in range(12, 0, -1) if _MONTH_WORDS[n - 1].match(word)]
    if len(figures) == 2 and months:
        day, year_text = figures[::-1] if len(figures[0]) == 4 else figures
        return dict.fromkeys(ORDERS, _day(year_text, str(months[0]), day))
    if len(figures) != 3:
        return dict.fromkeys(ORDERS)
    if len(figures[0]) == 4 or re.search("[年년]", text):
        return dict.fromkeys(ORDERS, _day(*figures))
    return {order: _day(*(figures[place] for place in places)) for order, places in ORDERS.items()}


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or max(len(month), len(day)) > 2:
        return None
    try:
        return date(int(year) + (len(year) == 2) * (2000 if int(year) < 70 else 1900), int(month), int(day))
    except ValueError:
        return None


def _read_days(table: Table, column: int, texts: list[str], codes: np.ndarray) -> np.ndarray:
    """Take the order that makes the most dates. If several do and they disagree, the user chooses."""
    readings = [_readings(text) for text in texts]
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
    days = np.array([_readings(text)["ymd"] for text in joined.dictionary.to_pylist()], "datetime64[D]")
    days = days[joined.indices.to_numpy()]
    table.refuse(np.isnat(days), columns[2], "makes no date with the year and month beside it.")
    table.roles[columns[2]] = "day"
    return Moments(days, np.zeros(len(days)), np.full(len(days), np.nan))
