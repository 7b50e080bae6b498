"""How alike any two days are, from the calendar alone.

Each kernel is the covariance of a Gaussian process over a spot's log counts: a sum of level, season, week,
break and festival terms. It holds no counts, so one Cholesky factor serves every spot and every origin.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from engine.core.calendar import FESTIVAL_REACH, Calendar
from engine.features.calendar import calendar_signals

YEAR = 365.25
# The size of each calendar signal's effect, as a standard deviation beside the kernels' other terms.
WEEK = {"free_evening": 0.7, "eve": 0.4, "bridge": 0.4, "makeup": 0.5, "school_break": 0.4}
BREAK = {
    "weekday_off": 0.4,
    "in_break": 0.25,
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
    "recent": Kernel(noise=0.55, spell=0.5, wave=0.6, level=1.8, season=0, festival=0.3, weekly_drift=0.3),
}


@dataclass(frozen=True, eq=False)
class Factors:
    """Each kernel as U D² Uᵀ: `gains` U [kernel, day, day] is unit lower triangular, and `spread` is D.

    U[d, j] is how much of the surprise on day j is expected to show on day d.
    """

    gains: np.ndarray
    spread: np.ndarray


@lru_cache(maxsize=2)
def factorise(calendar: Calendar, first: pd.Timestamp, last: pd.Timestamp) -> Factors:
    one_day = pd.Timedelta(days=1)
    days = calendar.days(pd.date_range(first - one_day, last + one_day))
    signals = {name: torch.tensor(values[1:-1]).float() for name, values in calendar_signals(days).items()}
    week, breaks, festivals = _likeness(days.iloc[1:-1], signals)

    lag = torch.arange(len(week), dtype=torch.float32)
    from_anniversary = YEAR / torch.pi * torch.sin(torch.pi * lag / YEAR).abs()
    fade = torch.exp(-lag / 2500)

    def lasting(days: float) -> Tensor:
        return torch.exp(-lag / days)

    def yearly(days: float) -> Tensor:
        return fade * torch.exp(-from_anniversary / days)

    gains, spread = torch.empty(len(KERNELS), len(lag), len(lag)), torch.empty(len(KERNELS), len(lag))
    for number, kernel in enumerate(KERNELS.values()):
        season = fade * torch.exp(-0.5 * (from_anniversary / 32) ** 2) + 0.1 * yearly(10) + 0.008 * yearly(1)
        over_time = (
            4
            + kernel.level**2 * lasting(365)
            + kernel.wave**2 * (1 + lag / 10) * lasting(10)
            + kernel.spell**2 * lasting(2.5)
            + kernel.season**2 * season
        )
        weekly = (
            1.2
            + 0.12 * lasting(300)
            + kernel.weekly_drift**2 * lasting(20)
            + 0.04 * kernel.season * yearly(18)
        )
        covariance = _by_lag(over_time).addcmul_(week, _by_lag(weekly))
        covariance.addcmul_(breaks, _by_lag(fade + 0.2 * lasting(6)))
        covariance.add_(festivals, alpha=kernel.festival**2)
        covariance.diagonal().add_(
            kernel.noise**2 * (1 + 0.3 * signals["day_off"] + 0.5 * signals["in_break"])
        )
        # The matrix is symmetric, and LAPACK is spared a copy if it comes in column order.
        factor = torch.linalg.cholesky(covariance.T)
        spread[number] = factor.diagonal()
        torch.div(factor, spread[number], out=gains[number])
    return Factors(gains.numpy(), spread.numpy())


def _likeness(days: pd.DataFrame, signals: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
    """[day, day] products of what two days share in the week, in a break, and in the same festival."""

    def weighted(sizes: dict[str, float]) -> Tensor:
        return torch.stack([size * signals[name] for name, size in sizes.items()], 1)

    weekday = torch.eye(7)[torch.tensor(days.index.day_of_week)] * (1 - signals["weekday_off"][:, None])
    # A spot that gains on weekends gains more in a long break, even before it has met one.
    free = signals["day_off"] + 0.5 * signals["long_break"]
    week = torch.cat([0.22 * weekday, 1.4 * free[:, None], weighted(WEEK)], 1)

    offset = torch.tensor(days.festival_day.to_numpy()).float()[:, None]
    nearby = torch.exp(-(((offset - torch.arange(-FESTIVAL_REACH, FESTIVAL_REACH + 1)) / 1.8) ** 2))
    nearby *= 0.7 * torch.exp(-offset.abs() / 4) / nearby.norm(dim=1, keepdim=True)
    festival = (
        torch.cat([nearby, weighted(FESTIVAL)], 1) * torch.tensor((days.festival != "").to_numpy())[:, None]
    )
    name = torch.tensor(days.festival.factorize()[0], dtype=torch.int32)
    breaks = weighted(BREAK)
    return week @ week.T, breaks @ breaks.T, (festival @ festival.T).mul_(name[:, None] == name)


def _by_lag(values: Tensor) -> Tensor:
    """The [day, day] matrix whose entries depend on the days between them alone."""
    return torch.cat([values.flip(0), values[1:]]).unfold(0, len(values), 1).flip(0)
