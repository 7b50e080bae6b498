"""The calendar as numbers that mean the same in every country."""

import numpy as np
import pandas as pd

from engine.core.trailing import shift


def calendar_signals(days: pd.DataFrame) -> dict[str, np.ndarray]:
    """Signals [day] from `Calendar.days`. The first and last day lack a neighbour, so give one to spare.

    `long_break` is 0 in a weekend, 0.5 in a break of three days and 1.3 from a week on.
    """
    off, in_break = days.day_off.to_numpy(float), days.in_break.to_numpy(float)
    length, place = days.break_length.to_numpy(), days.break_day.to_numpy()
    work, off_next = 1 - off, shift(off, -1, 0)
    long = in_break * np.log1p(np.clip(length - 2, 0, 5)) / np.log(4)
    stay = long * (place < length)
    return {
        "day_off": off,
        "in_break": in_break,
        "holiday": days.holiday.to_numpy(float),
        "weekday_off": off * ~days.weekend.to_numpy(),
        "free_evening": off * (off_next - 0.5),
        "eve": work * off_next,
        "bridge": work * off_next * shift(off, 1, 0),
        "makeup": days.makeup.to_numpy(float),
        "school_break": days.school_break.to_numpy(float),
        "long_break": stay,
        "break_first": long * (place == 1),
        "break_last": long * (place == length),
        "break_late": stay * np.clip(2 * place / np.maximum(length, 1) - 1, 0, 1),
        "before_break": work * shift(long, -1, 0),
        "after_break": work * shift(long, 1, 0),
        "near_festival": (days.festival != "").to_numpy() * np.exp(-np.abs(days.festival_day.to_numpy()) / 3),
    }


def same_day_last_year(days: pd.DataFrame) -> np.ndarray:
    """For each day, the same day of the same festival a year before; else the same weekday. -1 if neither."""
    position, in_break = np.arange(len(days)), days.in_break.to_numpy()
    same = np.where(shift(in_break, 364, False) | in_break, -1, position - 364)
    festival, offset = days.festival.factorize()[0], days.festival_day.to_numpy()
    latest: dict[tuple[int, int], int] = {}
    for day in np.flatnonzero(in_break & (days.festival != "").to_numpy()).tolist():
        key = festival[day], offset[day]
        same[day], latest[key] = latest.get(key, -1), day
    return same
