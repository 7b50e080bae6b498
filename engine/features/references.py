"""The other forecasts of each day ahead that the learned models may lean toward."""

import numpy as np

from engine.core.trailing import carry_forward, trailing_mean
from engine.features.baseline import Baseline
from engine.features.channels import Channels
from engine.features.past_breaks import past_breaks
from engine.features.spillover import Spillover
from engine.features.statistics import mean, regional
from engine.features.week_shape import week_shape


def references(baseline: Baseline, spillover: Spillover) -> Channels:
    """Other forecasts less the baseline, and the effects, in logs: [origin, lead, spot], or NaN."""
    timeline, logs, centre = baseline.timeline, baseline.logs, baseline.centre
    origins, targets = timeline.origins[:, None], timeline.targets
    seasonal, momentum, without_season = baseline.forecasts

    def seen(values: np.ndarray, days: np.ndarray) -> np.ndarray:
        visible = (days >= 0) & (days <= origins)
        return np.where(visible[..., None], values[np.where(visible, days, 0)], np.nan)

    ordinary = np.where(timeline.days.in_break.to_numpy()[: timeline.past, None], np.nan, logs)
    weekday = targets - 7 * ((timeline.leads + 6) // 7)
    weeks = np.stack([seen(ordinary, weekday - 7 * back) for back in range(4)])
    usual_day = np.where(timeline.days.in_break.to_numpy()[targets, None], np.nan, 0)
    week, month = trailing_mean(logs, 7), trailing_mean(ordinary, 28)
    level = carry_forward(month)[origins]
    growth = level - seen(month, origins - 364)
    last_year = seen(logs, timeline.last_year[targets]) + growth - centre
    around = seen(trailing_mean(ordinary, 15), targets - 364 + 7) + growth - level
    nearness, limit = 1 / timeline.leads[..., None], 4 * baseline.volatility
    misses = np.where(np.isnan(ordinary), np.nan, np.clip(baseline.errors, -limit, limit))
    next_door = spillover.next_door[:, None] * nearness
    return {
        "last_miss": misses[origins] * nearness,
        "regional_miss": regional(misses[origins]) * nearness,
        "weekday_misses": mean(np.stack([seen(misses, weekday - 7 * back) for back in range(4)])) + usual_day,
        "next_door": next_door,
        "spilling_over": 3 * spillover.slope * next_door,
        **past_breaks(baseline),
        **week_shape(baseline),
        "season": seasonal - without_season,
        "momentum": momentum - seasonal,
        "regional_season": regional(seasonal - without_season),
        "regional_change": regional(centre - level) - (centre - level),
        "week_level": week[origins] - centre,
        "month_level": level - centre,
        "last_week": weeks[0] - centre + usual_day,
        "last_weeks": mean(weeks - centre) + usual_day,
        "last_year": last_year,
        "regional_last_year": regional(last_year),
        "season_last_year": around,
        "weather": baseline.effects["rain"].ahead + baseline.effects["temperature"].ahead,
        "sentiment": baseline.effects["sentiment"].ahead,
        "events": baseline.effects["events"].ahead,
    }
