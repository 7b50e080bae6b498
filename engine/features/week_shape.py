"""How far a spot's days off stand above its workdays: as a rule, of late, and at this time of year."""

import numpy as np

from engine.core.trailing import trailing_mean
from engine.features.baseline import Baseline
from engine.features.channels import Channels
from engine.features.kernels import from_anniversary
from engine.features.statistics import mean, regional

AROUND = 10
LARGEST_DEPARTURE = 0.7


def week_shape(baseline: Baseline) -> Channels:
    """Each [origin, lead, spot], in logs: half of a lift on a day off, and less that half on a workday.

    The kernels let the week change at one pace everywhere. These let the models find the spots where it
    changes more, as in a vacation that no calendar lists, when a workday is nearly as busy as a weekend.
    """
    timeline, signals = baseline.timeline, baseline.timeline.signals
    logs = baseline.logs[timeline.learned]
    past, ahead = np.arange(len(logs)), np.arange(len(logs), len(timeline.dates))
    rows, lag = timeline.targets - len(logs), ahead[:, None] - past
    off, in_break, evening = (signals[name][:, None] for name in ("day_off", "in_break", "free_evening"))
    workdays, weekends = (np.where(kind[past], logs, np.nan) for kind in (1 - off, off - in_break))
    weekend_level = _around(weekends)
    lifts = weekend_level - workdays
    usual = mean(lifts, weight=1)
    departures = np.clip(lifts - usual, -LARGEST_DEPARTURE, LARGEST_DEPARTURE)
    values, known = np.nan_to_num(departures), (~np.isnan(departures)).astype(np.float32)

    def departure_on(likeness: np.ndarray) -> np.ndarray:
        weights = likeness.astype(np.float32)
        return (weights @ values / (weights @ known + 1))[rows]

    side, apart = off[timeline.targets] - 0.5, from_anniversary(lag)
    shared = {
        "usual_lift": side * np.where(known.any(axis=0), usual, np.nan),
        "lift_lately": side * departure_on(np.exp(-lag / 60)),
        "lift_in_season": side * departure_on(np.exp(-0.5 * (apart / 25) ** 2)),
        "lift_on_date": side * departure_on(np.exp(-apart / 4) * (lag > 180)),
    }
    evening_lift = 4 * mean((weekends - weekend_level) * evening[past], weight=1)
    return {
        **shared,
        **{f"regional_{name}": regional(lift) for name, lift in shared.items()},
        "weekday_lift": (side - 0.5) * departure_on(lag % 7 == 0),
        "evening_lift": evening[timeline.targets] * evening_lift,
    }


def _around(values: np.ndarray) -> np.ndarray:
    """The mean of the days on both sides, as far as they go."""
    padded = np.pad(values, ((0, AROUND), (0, 0)), constant_values=np.nan)
    return trailing_mean(padded, 2 * AROUND + 1)[AROUND:].astype(np.float32)
