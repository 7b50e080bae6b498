"""Counts that are not a whole day's. They are held back, so that they never move a forecast's origin."""

import numpy as np
import pandas as pd

from engine.core.days import today_in
from engine.core.errors import InputError
from engine.core.phrases import counted, listed
from engine.core.status import Status

UNFINISHED, FUTURE, PREFILLED, SHORT = REASONS = (
    "the day was not over",
    "the day is still to come",
    "zeros filled in ahead",
    "fewer hours than usual",
)


def too_early(where: str, visits: pd.DataFrame, today: pd.Timestamp) -> pd.Series:
    """For each row, `UNFINISHED`, `FUTURE` or `PREFILLED`; NaN for a day that is over."""
    reasons = np.full(len(visits), -1, np.int8)
    if visits.date.max() >= today:
        busy = visits.visitors > 0
        if len(far := visits[busy & (visits.date > today + pd.DateOffset(years=2))]):
            row = f", row {far.row.iloc[0]}" if "row" in far else ""
            raise InputError(
                f"{where}{row}: {far.date.iloc[0]:%Y-%m-%d} is years away. Is the year mistyped?"
            )
        reasons[visits.date == today] = REASONS.index(UNFINISHED)
        reasons[visits.date > today] = REASONS.index(FUTURE)
        # Zeros that run on into the future were there before anyone counted, also on the days now past.
        ahead = visits.spot_id.isin(visits.spot_id[(visits.date > today) & (visits.visitors == 0)].unique())
        last = visits.date.where(busy & (visits.date <= today)).groupby(visits.spot_id).transform("max")
        reasons[ahead & (visits.visitors == 0) & ~(visits.date <= last)] = REASONS.index(PREFILLED)
    return pd.Series(pd.Categorical.from_codes(reasons, REASONS), visits.index)


def short_days(visits: pd.DataFrame) -> np.ndarray:
    """Rows whose `hours` are fewer than on the spot's days before, its days after and that weekday alike.

    Opening hours change with the season and the weekday, and such a change is no fault.
    """
    hourly = visits.loc[visits.hours > 0, ["date", "spot_id", "hours"]].sort_values("date")
    if hourly.empty:
        return np.zeros(len(visits), bool)

    def usual(keys: list[pd.Series], steps: range, least: int) -> pd.Series:
        groups = hourly.hours.groupby(keys)
        near = pd.concat([groups.shift(step) for step in steps if step], axis=1)
        return near.median(axis=1).where(near.count(axis=1) >= least)

    spot, weekday = hourly.spot_id, hourly.date.dt.day_of_week
    before, after = usual([spot], range(1, 8), 4), usual([spot], range(-7, 0), 4)
    around = np.fmin(before, after).fillna(usual([spot], range(-3, 4), 1))
    expected = np.fmin(around, usual([spot, weekday], range(-2, 3), 2))
    # An export that leaves out the hours with no visitors has days of every length.
    steady = (hourly.hours == expected).groupby(spot).transform("mean") >= 0.6
    steady |= hourly.groupby("spot_id").hours.transform("size") <= 4
    clocks_forward = (
        (weekday == 6) & hourly.date.dt.month.isin([3, 9, 10]) & (24 * hourly.hours == 23 * expected)
    )
    short = (hourly.hours < expected * np.where(steady, 1, 0.6)) & ~clocks_forward
    return visits.index.isin(hourly.index[short])


def released(visits: pd.DataFrame) -> pd.Series:
    """The user can vouch for a count that would be held back."""
    return visits.status.isin([Status.OBSERVED, Status.SOLD_OUT])


def hold_back(where: str, visits: pd.DataFrame, timezone: str | None, notes: list[str]) -> pd.DataFrame:
    """The rows of whole days, with a note for the others."""
    reasons = too_early(where, visits, today_in(timezone))
    reasons[reasons.isna() & short_days(visits) & ~released(visits)] = SHORT
    notes += describe(where, visits, reasons)
    return visits[reasons.isna()] if reasons.notna().any() else visits


def describe(where: str, visits: pd.DataFrame, reasons: pd.Series) -> list[str]:
    notes = []
    for reason, rows in visits[reasons.notna()].groupby(reasons.dropna()):
        days = listed(list(rows.date.drop_duplicates().sort_values().dt.strftime("%Y-%m-%d")), most=3)
        notes.append(f"{where}: held back {counted(len(rows), 'count')} on {days}: {reason}.")
    return notes
