"""What the learned models read of the past: each recent day, and the state of each spot at an origin.

Nothing here belongs to one spot or one country. NaN is unknown, and reaches the models as 0.
"""

import numpy as np

from engine.core.trailing import carry_forward, shift, trailing_mean, trailing_sum
from engine.features.baseline import Baseline
from engine.features.spillover import Spillover
from engine.features.statistics import mean, pooled_slope, regional

Channels = dict[str, np.ndarray]


def day_channels(baseline: Baseline, days: int) -> Channels:
    """The last `days` of the history, each [day, spot]."""
    timeline, recent = baseline.timeline, slice(baseline.timeline.past - days, baseline.timeline.past)
    unit = baseline.volatility[recent]
    error = np.arcsinh(baseline.errors[recent] / unit)
    seasonal, momentum, without_season = baseline.filtered.expected[:, recent] / unit
    logs = baseline.logs[-days - 28 :]
    return {
        "error": error,
        "regional_error": regional(error),
        "observed": ~np.isnan(error),
        "sold_out": timeline.sold_out[recent],
        "season_gap": np.arcsinh(seasonal - without_season),
        "momentum_gap": np.arcsinh(momentum - seasonal),
        "above_level": np.arcsinh((logs - trailing_mean(logs, 28))[-days:] / unit) / 2,
        "day_off": timeline.days.day_off.to_numpy()[recent, None],
        "in_break": timeline.days.in_break.to_numpy()[recent, None],
        "rain": baseline.effects["rain"].cause[recent] * 2,
        "rain_effect": baseline.effects["rain"].past[recent] / unit,
        "rain_known": ~np.isnan(baseline.effects["rain"].cause[recent]),
        "sentiment_effect": baseline.effects["sentiment"].past[recent] / unit,
        "word_of_mouth": baseline.effects["sentiment"].cause[recent],
        "review_weight": np.log1p(timeline.mood.weight[recent]) / 2,
        "event": baseline.effects["events"].past[recent] != 0,
    }


def state_channels(baseline: Baseline, spillover: Spillover) -> Channels:
    """Each [origin, spot], or [spot] for the traits that are measured once."""
    timeline, logs, origins = baseline.timeline, baseline.logs, baseline.timeline.origins
    known = ~np.isnan(logs)
    unit = baseline.volatility[origins]
    year = timeline.recent
    at = origins - year.start
    errors = (baseline.errors[year] / baseline.volatility[year]).clip(-5, 5)
    level = carry_forward(trailing_mean(logs, 28))
    seen_on = carry_forward(np.where(known[year], np.arange(year.start, year.stop)[:, None], np.nan))[at]
    growth = np.clip(level - shift(level, 364), -1.5, 1.5)[origins]
    bias = trailing_mean(errors, 7, prior=0, weight=1)[at]

    measured = errors[: at[0] + 1]
    return {
        "volatility": np.log(unit / 0.15),
        "counting_noise": np.minimum(np.exp(-level[origins] / 2) / unit, 2),
        "turbulence": np.log(trailing_mean(np.abs(errors), 10, prior=1, weight=2)[at]),
        "year_volatility": np.log(
            (mean(np.abs(baseline.errors[year][: at[0] + 1]), prior=0.15, weight=2) + 0.005) / unit
        ),
        "history": np.log1p(np.cumsum(known, axis=0)[origins]) / 2 - 3,
        "recent_history": trailing_sum(known[year], 28)[at] / 28,
        "days_silent": np.log1p(np.nan_to_num(origins[:, None] - seen_on, nan=365)) / 2,
        "spots": np.full(logs.shape[1], min(np.log(logs.shape[1]), 3) / 2),
        "growth": growth,
        "growth_size": np.abs(growth),
        "regional_growth": regional(growth),
        "bias": bias,
        "regional_bias": regional(bias),
        "month_bias": 2 * trailing_mean(errors, 28, prior=0, weight=2)[at],
        "persistence": 3 * pooled_slope(measured, shift(measured, 1), 0, 0.2, 0.1),
        "weekly_persistence": 3 * pooled_slope(measured, shift(measured, 7), 0, 0.15, 0.05),
        "togetherness": pooled_slope(measured, regional(measured), 1, 0.1, 0.3)
        * mean(regional(measured) ** 2),
        "skew": mean(measured**3, weight=20) / 3,
        "spillover": 3 * spillover.slope,
        "rain_slope": baseline.effects["rain"].slope / unit / 2,
        "sentiment_slope": 3 * baseline.effects["sentiment"].slope,
        **_track_record(baseline),
    }


def _track_record(baseline: Baseline) -> Channels:
    """Which kernel has been right here: the slopes of past errors on the kernels' disagreements."""
    first = baseline.timeline.origins[0]
    year = slice(max(first - 364, min(first, 14)), first + 1)
    logs, unit = (
        np.where(baseline.timeline.sold_out[year], np.nan, baseline.logs[year]),
        baseline.volatility[year],
    )
    holiday = baseline.timeline.days.in_break.to_numpy()[year, None]
    record = {}
    for lead in (1, 7):
        seasonal, momentum, without_season = expected = baseline.filtered.expected_from(lead, year) / unit
        errors = np.clip(logs / unit - expected.mean(axis=0), -8, 8)
        for name, gap in {"season": seasonal - without_season, "momentum": momentum - seasonal}.items():
            # Errors a week ahead overlap, so each tells less.
            record[f"{name}_pays_{lead}"] = pooled_slope(errors, gap, 0, 0.6 / lead**0.3, 0.25 / lead**0.3)
            record[f"{name}_paid_lately_{lead}"] = pooled_slope(
                errors[-84:], gap[-84:], 0, 0.4 / lead**0.3, 0.15
            )
        record[f"error_size_{lead}"] = np.log(mean(np.abs(errors), prior=lead**0.2, weight=10))
        record[f"holiday_error_size_{lead}"] = np.log(
            mean(np.where(holiday, np.abs(errors), np.nan), prior=2, weight=4)
        )
    return record
