"""What the learned models read of each day ahead: reference forecasts, effects and the calendar."""

import numpy as np

from engine.core.trailing import carry_forward, shift, trailing_mean
from engine.features.baseline import Baseline
from engine.features.calendar import calendar_signals
from engine.features.channels import Channels
from engine.features.statistics import mean, regional


def references(baseline: Baseline) -> Channels:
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
    last_year = seen(logs, _same_day_last_year(baseline)[targets]) + growth - centre
    around = seen(trailing_mean(ordinary, 15), targets - 364 + 7) + growth - level
    return {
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


def ahead_channels(baseline: Baseline, found: Channels) -> Channels:
    """The setting of each day ahead, beside the references `found`: broadcast to [origin, lead, spot]."""
    timeline, targets, leads = (
        baseline.timeline,
        baseline.timeline.targets,
        baseline.timeline.leads[..., None],
    )
    rain, temperature = baseline.effects["rain"].cause_ahead, baseline.effects["temperature"].cause_ahead
    record = np.fmax.accumulate(baseline.logs, axis=0)[timeline.origins, None]
    last_year = _same_day_last_year(baseline)[targets]
    return {
        **{name: signal[targets, None] for name, signal in calendar_signals(timeline.days).items()},
        "lead": np.log(leads) / 2 - 1,
        "nearness": 1 / leads,
        "width": np.log(baseline.width[..., None]),
        "below_record": np.clip(record - baseline.centre, -1, 2),
        "has_last_year": ~np.isnan(found["last_year"]),
        "has_season": ~np.isnan(found["season_last_year"]),
        "sold_out_last_year": timeline.sold_out[np.clip(last_year, 0, timeline.past - 1)]
        & ~np.isnan(found["last_year"]),
        "rain": 2 * rain,
        "rain_known": ~np.isnan(rain),
        "harshness": np.clip(temperature, -2, 2),
    }


def _same_day_last_year(baseline: Baseline) -> np.ndarray:
    """For each day, the same day of the same festival a year before; else the same weekday. -1 if neither."""
    days = baseline.timeline.days
    position, in_break = np.arange(len(days)), days.in_break.to_numpy()
    same = np.where(shift(in_break, 364, False) | in_break, -1, position - 364)
    festival, offset = days.festival.factorize()[0], days.festival_day.to_numpy()
    latest: dict[tuple[int, int], int] = {}
    for day in np.flatnonzero(in_break & (days.festival != "").to_numpy()).tolist():
        key = festival[day], offset[day]
        same[day], latest[key] = latest.get(key, -1), day
    return same
