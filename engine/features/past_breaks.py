"""Reference forecasts for the days of a break, from weekends and from the breaks most like it."""

import numpy as np

from engine.core.trailing import carry_forward, shift, trailing_mean
from engine.features.baseline import Baseline
from engine.features.channels import Channels
from engine.features.statistics import regional

# Two days are less alike by a factor of e when they differ by this much in one signal.
LIKENESS = {"weekday_off": 0.8, "holiday": 1.0, "long_break": 0.5, "break_first": 0.7, "break_last": 0.6}
MEMORY_DAYS = 700


def past_breaks(baseline: Baseline) -> Channels:
    """Each [origin, lead, spot], in logs less the baseline. NaN outside breaks, and with none to go on.

    The kernels learn each festival apart, so a day off that has no name gains little from them.
    """
    timeline, logs, origins = baseline.timeline, baseline.logs, baseline.timeline.origins
    in_break, off = (
        timeline.days[name].to_numpy()[: timeline.past, None] for name in ("in_break", "day_off")
    )
    workdays = carry_forward(trailing_mean(np.where(off, np.nan, logs), 14))
    weekend_lift = np.where(off & ~in_break, logs - shift(workdays, 1), np.nan)
    weekends = workdays + carry_forward(trailing_mean(weekend_lift, 70))

    ahead = timeline.days.in_break.to_numpy()[timeline.targets]
    past = np.flatnonzero(in_break)
    traits = np.stack([timeline.signals[name] / size for name, size in LIKENESS.items()], 1)
    age = np.broadcast_to(origins[:, None], ahead.shape)[ahead, None] - past
    distance = ((traits[timeline.targets[ahead], None] - traits[past]) ** 2).sum(axis=-1)
    weights = np.exp(-distance - age / MEMORY_DAYS) * (age >= 0)

    def lift_over(level: np.ndarray) -> np.ndarray:
        lifts = (logs - shift(level, 1))[past]
        evidence = weights @ ~np.isnan(lifts)
        lift = np.full(baseline.centre.shape, np.nan)
        lift[ahead] = weights @ np.nan_to_num(lifts) / np.where(evidence > 0.05, evidence, np.nan)
        return lift

    as_weekend = np.where(ahead[..., None], weekends[origins, None] - baseline.centre, np.nan)
    as_past_breaks = workdays[origins, None] + lift_over(workdays) - baseline.centre
    over_weekends = lift_over(weekends)
    return {
        "as_weekend": as_weekend,
        "as_past_breaks": as_past_breaks,
        "regional_past_breaks": regional(as_past_breaks),
        "as_regional_breaks": as_weekend + regional(over_weekends),
        "over_weekends": over_weekends,
    }
