"""How alike any two days are, from the calendar alone.

Each kernel is the covariance of a Gaussian process over a spot's log counts: a sum of level, season, week,
break and festival terms. It holds no counts, so one Cholesky factor serves every spot and every origin.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import linalg

from engine.core.calendar import Calendar
from engine.core.days import DAY
from engine.core.festivals import FESTIVAL_REACH
from engine.features.calendar import calendar_signals

YEAR = 365.25
# The size of each calendar signal's effect, as a standard deviation beside the kernels' other terms.
WEEK = {"free_evening": 0.7, "eve": 0.4, "bridge": 0.4, "makeup": 0.5, "school_break": 0.4}
BREAK = {
    "weekday_off": 0.5,
    "in_break": 0.1,
    "long_break": 1.1,
    "break_first": 0.7,
    "break_last": 0.6,
    "break_late": 0.7,
    "before_break": 0.3,
    "after_break": 0.4,
}
FESTIVAL = {"in_break": 0.4, "holiday": 0.6, "long_break": 0.4}


@dataclass(frozen=True)
class Kernel:
    """A view of what lasts, as standard deviations. Only their ratios matter.

    `noise` lasts a day, `spell` a few, `wave` weeks and `level` a year. `season` and `festival` come back
    every year, and `weekly_drift` is how much the shape of the week moves from month to month.
    """

    noise: float
    spell: float
    wave: float
    level: float
    season: float
    festival: float
    weekly_drift: float


KERNELS = {
    "seasonal": Kernel(
        noise=0.55, spell=0.5, wave=0.45, level=0.9, season=1.2, festival=1, weekly_drift=0.15
    ),
    "momentum": Kernel(noise=0.2, spell=0.35, wave=1.2, level=3, season=1.2, festival=1.2, weekly_drift=0.2),
    "recent": Kernel(noise=0.55, spell=0.5, wave=0.6, level=1.8, season=0, festival=0.7, weekly_drift=0.3),
}


@dataclass(frozen=True, eq=False)
class Factorised:
    """Each kernel as U D² Uᵀ: `gains` U [kernel, day, day] is unit lower triangular, and `spread` is D.

    U[d, j] is how much of the surprise on day j is expected to show on day d. No later day changes it.
    """

    gains: np.ndarray
    spread: np.ndarray


@lru_cache(maxsize=2)
def factorise(calendar: Calendar, first: pd.Timestamp, last: pd.Timestamp) -> Factorised:
    days = calendar.days(pd.date_range(first - DAY, last + DAY))
    signals = {name: values[1:-1] for name, values in calendar_signals(days).items()}
    days, lag = days.iloc[1:-1], np.arange(len(days) - 2)
    apart, fade = from_anniversary(lag), np.exp(-lag / 2500)

    def lasting(days: float) -> np.ndarray:
        return np.exp(-lag / days)

    def yearly(days: float) -> np.ndarray:
        return fade * np.exp(-apart / days)

    season = fade * np.exp(-0.5 * (apart / 32) ** 2) + 0.1 * yearly(10) + 0.008 * yearly(1)
    week, breaks = _products(_week(days, signals)), _products(_weighted(signals, BREAK))
    breaks *= _by_lag(1 + 0.2 * lasting(6))
    festivals = _festivals(days, signals)
    noise = 1 + 0.3 * signals["day_off"] + 0.5 * signals["in_break"]

    gains = np.empty((len(KERNELS), len(lag), len(lag)), np.float32)
    spread = np.empty(gains.shape[:2], np.float32)
    for kernel, matrix, diagonal in zip(KERNELS.values(), gains, spread, strict=True):
        weekly = 1.2 + 0.02 * lasting(300) + kernel.weekly_drift**2 * lasting(20)
        np.multiply(week, _by_lag(weekly + 0.04 * kernel.season * yearly(18)), out=matrix)
        matrix += _by_lag(
            4
            + kernel.level**2 * lasting(365)
            + kernel.wave**2 * (1 + lag / 10) * lasting(10)
            + kernel.spell**2 * lasting(2.5)
            + kernel.season**2 * season
        )
        matrix += breaks
        for cells, likeness in festivals:
            matrix[cells] += kernel.festival**2 * likeness
        matrix[lag, lag] += kernel.noise**2 * noise
        # The matrix is symmetric, and LAPACK works in place if it comes in column order.
        factor = linalg.cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        diagonal[:] = factor.diagonal()
        np.divide(factor, diagonal, out=matrix.T)
    return Factorised(gains.swapaxes(1, 2), spread)


def from_anniversary(lag: np.ndarray) -> np.ndarray:
    """About how many days apart in the year two days are, given the days between them."""
    return YEAR / np.pi * np.abs(np.sin(np.pi * lag / YEAR))


def _week(days: pd.DataFrame, signals: dict[str, np.ndarray]) -> np.ndarray:
    weekday = np.eye(7)[days.index.day_of_week] * (1 - signals["weekday_off"][:, None])
    # A spot that gains on weekends gains more in a long break, even before it has met one.
    # Centred, so that a drift in that gain moves the workdays too, as a school vacation does.
    free = signals["day_off"] + 0.5 * signals["long_break"] - 0.6
    return np.c_[0.22 * weekday, 1.4 * free, _weighted(signals, WEEK)]


def _festivals(days: pd.DataFrame, signals: dict[str, np.ndarray]) -> list[tuple[tuple, np.ndarray]]:
    """For each festival, the [day, day] cells that it covers and how alike those days are."""
    offset = days.festival_day.to_numpy()[:, None]
    nearby = np.exp(-(((offset - np.arange(-FESTIVAL_REACH, FESTIVAL_REACH + 1)) / 1.8) ** 2))
    nearby *= 0.7 * np.exp(-np.abs(offset) / 4) / np.linalg.norm(nearby, axis=1, keepdims=True)
    traits = np.c_[nearby, _weighted(signals, FESTIVAL)]
    codes, names = days.festival.factorize()
    groups = (np.flatnonzero(codes == code) for code, name in enumerate(names.tolist()) if name)
    return [(np.ix_(rows, rows), traits[rows] @ traits[rows].T) for rows in groups]


def _weighted(signals: dict[str, np.ndarray], sizes: dict[str, float]) -> np.ndarray:
    return np.stack([size * signals[name] for name, size in sizes.items()], 1)


def _products(traits: np.ndarray) -> np.ndarray:
    """[day, day] products of what two days share."""
    return traits.astype(np.float32) @ traits.T.astype(np.float32)


def _by_lag(values: np.ndarray) -> np.ndarray:
    """A view of the [day, day] matrix whose entries depend on the days between them alone."""
    return sliding_window_view(np.r_[values[::-1], values[1:]].astype(np.float32), len(values))[::-1]
