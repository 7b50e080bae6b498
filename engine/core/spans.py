"""How a history is split in time."""

import numpy as np

from engine.core.errors import InputError
from engine.core.region import Region

HORIZON = 14
ORIGIN_STEP = 3
SHORTEST_HISTORY = 28


def test_days(days: int) -> int:
    """A backtest holds out the last fifth of the days, and at most a year."""
    return min(365, days // 5)


def validation_days(days: int) -> int:
    """A fit validates on the last eighth of what it is given, which is a tenth of a backtested history."""
    return min(365, days // 8)


def require_history(region: Region, days: int = SHORTEST_HISTORY, purpose: str = "A forecast") -> None:
    counted = int((~np.isnan(region.visits.to_numpy())).any(axis=1).sum())
    if counted < days:
        raise InputError(f"{purpose} needs at least {days} days of history, and there are {counted}.")
