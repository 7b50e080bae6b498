"""Dates and times as people write them."""

import re
from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.inputs.grid import matches
from engine.inputs.words import MONTHS

ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}
ERAS = {"令和": 2018, "r": 2018, "平成": 1988, "h": 1988, "民国": 1911, "民國": 1911}
EXCEL_EPOCH = date(1899, 12, 30)
_HALF_DAY = "[上下]午|午[前後]|오[전후]"
CLOCK = rf"[\st_日일)](?:{_HALF_DAY})?\s*\d{{1,2}}(?::\d|\s*[時时点시]|\s*[ap]m\b).*"
_ERA = re.compile(rf"({'|'.join(ERAS)})\s*(\d{{1,3}}|元)(?=[年./-])")
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*"
YEARLESS = re.compile(rf"\d\d?\s*[-/.月월]\s*\d\d?[.日일]?|\d\d?\W*{_MONTH}|{_MONTH}\W*\d\d?")
_MONTH_WORDS = [re.compile(pattern) for pattern in MONTHS]


def read_clocks(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Seconds since midnight, and the offset from UTC in seconds; NaN where a text has none."""
    if matches(texts, r":\d\d[.,]\d").any():
        texts = pc.replace_substring_regex(texts, r"(:\d\d)[.,]\d+", r"\1")
    parts = pc.dictionary_encode(texts)
    read = np.array([_clock(text) for text in parts.dictionary.to_pylist()], float).reshape(-1, 2)
    return read[parts.indices.to_numpy(), 0], read[parts.indices.to_numpy(), 1]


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


def read_day(text: str) -> dict[str, date | None]:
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
