"""Which of the days ahead each spot is closed, and how many it can admit on the others."""

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.region import Region
from engine.core.status import Status

RECENT_WEEKS = 8
RECENT_HOLIDAYS = 3
MEMORY = 3 * 366


def admission_limit(history: Region, ahead: Ahead) -> np.ndarray:
    """The most that each [day, spot] ahead can admit: 0 when closed, a cap, or infinity.

    Stated closures, openings and caps come first. Otherwise a spot keeps the habits that its history shows.
    """
    calendar, dates, spots = ahead.calendar, ahead.dates, history.spot_ids
    closure, opening = calendar.marks("closure", dates, spots), calendar.marks("open", dates, spots)
    closed = np.where(closure == opening, _closed_by_habit(history, ahead), closure > opening)
    caps = calendar.caps(dates, spots)
    return np.where(closed, 0, np.where(np.isnan(caps), history.caps, caps))


def closing_weekdays(history: Region) -> np.ndarray:
    """[weekday from Monday, spot]: closed on most of the last eight that were not holidays."""
    closed = _habit_record(history)
    dates = history.dates[-len(closed) :]
    ordinary, weekday = ~history.calendar.days(dates).holiday.to_numpy(), dates.day_of_week
    shares = [_recent_share(closed[ordinary & (weekday == day)], RECENT_WEEKS, least=3) for day in range(7)]
    weekly = np.stack(shares) > 0.5
    return weekly & ~weekly.all(axis=0)


def _habit_record(history: Region) -> np.ndarray:
    """1 where a spot chose to close, 0 where it opened, and NaN where the day says nothing of its habits."""
    status = history.status[-MEMORY:]
    one_off = history.calendar.marks("closure", history.dates[-MEMORY:], history.spot_ids) >= 0
    silent = (status == Status.MISSING) | (status == Status.FAULTY) | one_off
    return np.where(silent, np.nan, status == Status.CLOSED)


def _closed_by_habit(history: Region, ahead: Ahead) -> np.ndarray:
    record = _habit_record(history)
    past = len(record)
    dates = history.dates[-past:].append(ahead.dates)
    days = ahead.calendar.days(dates)
    holiday, names = days.holiday.to_numpy()[:, None], days["name"].to_numpy()
    weekly = closing_weekdays(history)[dates.day_of_week]

    def habit(cases: np.ndarray) -> np.ndarray:
        """Whether each spot closed in such cases; one that has met none does as the others did."""
        share = _recent_share(
            np.where(cases[:past], record, np.nan)[cases[:past].any(axis=1)], RECENT_HOLIDAYS
        )
        known = share[~np.isnan(share)]
        return np.where(np.isnan(share), known.mean() if len(known) else np.nan, share)

    opened = weekly & holiday & (habit(weekly & holiday) < 0.5)
    in_lieu = _first_ordinary_day_after(opened, holiday[:, 0]) & ~weekly
    closed = ((weekly & ~opened) | (in_lieu & (habit(in_lieu) > 0.5)))[past:]

    for name in set(names[past:]) - {""}:
        same = names[:past] == name
        always = _recent_share(np.where(weekly[:past][same], np.nan, record[same]), RECENT_HOLIDAYS) == 1
        closed[names[past:] == name] |= always
    return closed | _out_of_season(history, ahead)


def _first_ordinary_day_after(flags: np.ndarray, holiday: np.ndarray) -> np.ndarray:
    ordinary = np.flatnonzero(~holiday)
    day, spot = np.nonzero(flags)
    following = np.searchsorted(ordinary, day)
    inside = following < len(ordinary)
    moved = np.zeros_like(flags)
    moved[ordinary[following[inside]], spot[inside]] = True
    return moved


def _out_of_season(history: Region, ahead: Ahead) -> np.ndarray:
    """Dates with nobody in each of the last two years, or in a closure of last year that is here again."""
    nobody = (history.visits.to_numpy() == 0) | (history.status == Status.CLOSED)
    long_run = nobody & (history.status == Status.FAULTY)

    def years_before(flags: np.ndarray, dates: pd.DatetimeIndex, years: int) -> np.ndarray:
        rows = history.dates.get_indexer(dates - pd.DateOffset(years=years))
        return flags[rows] & (rows >= 0)[:, None]

    last_year = years_before(long_run, ahead.dates, 1)
    # Counts must have come back in between, or it is one long fault and not a season.
    reopened = (history.visits.to_numpy()[-365:] > 0).any(axis=0)
    twice = (
        last_year
        & years_before(long_run, ahead.dates, 2)
        & (history.visits.to_numpy()[-730:-365] > 0).any(axis=0)
    )
    shut_now = (history.visits.to_numpy()[-3:] == 0).all(axis=0)
    return reopened & (twice | (shut_now & np.logical_and.accumulate(last_year, axis=0)))


def _recent_share(record: np.ndarray, cases: int, least: int = 1) -> np.ndarray:
    """The mean of each column's last `cases` known values, or NaN with fewer than `least`."""
    known = ~np.isnan(record)
    recent = known & (np.cumsum(known[::-1], axis=0)[::-1] <= cases)
    count, total = recent.sum(axis=0), np.where(recent, record, 0).sum(axis=0)
    mean = total / np.maximum(count, 1)
    return np.where(count >= least, mean, np.nan)
