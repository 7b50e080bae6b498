"""What a planned or assumed driver, such as hotel price, does on the days ahead."""

import numpy as np

from engine.core.trailing import trailing_mean
from engine.features.baseline import Baseline
from engine.features.filtering import Filtered
from engine.features.statistics import mean, pooled_slope, regional
from engine.spatial.moran import spatial_lag
from engine.spatial.weights import Weighting

# Drivers are scaled to vary about as much as log counts do, which the filter expects.
SPREAD = 0.3
FURTHEST = 6 * SPREAD


def driver_effects(baseline: Baseline) -> np.ndarray:
    """The log effect, [lead, spot], of the drivers given for the days after the only origin.

    Prices and searches rise on the days that are busy anyway. So each driver is forecast from the calendar
    as the counts are, and only its departure from that forecast has an effect: the one that such departures,
    at the spot and at its neighbours, have had on the counts' errors.
    """
    timeline, history = baseline.timeline, baseline.timeline.history
    effect = np.zeros(baseline.centre.shape[1:])
    for name in sorted(set(history.driver_names) & set(timeline.ahead.values)):
        values = timeline.daily(name)
        values = values - mean(values[: timeline.past])
        values *= SPREAD / (np.sqrt(mean(values[: timeline.past] ** 2)) + 1e-9)
        past, given = values[: timeline.past], values[timeline.past :]
        filtered = Filtered.run(baseline.filtered.factors, past, np.zeros(past.shape, bool))
        started = trailing_mean(~np.isnan(past), 7) > 0.5
        surprise = np.where(started, past - filtered.expected.mean(axis=0), np.nan)
        expected = filtered.project(timeline.origins, timeline.targets)[0].mean(axis=0)[0]
        departure = np.clip(given - expected, -FURTHEST, FURTHEST) * ~np.isnan(surprise).all(axis=0)

        errors = np.clip(baseline.errors, -5 * baseline.volatility, 5 * baseline.volatility)
        own = pooled_slope(errors, surprise, 0, 0.3, 0.1)
        effect += own * np.nan_to_num(departure)
        weights = Weighting().matrix(history)
        if weights.nnz:
            left, next_door = errors - own * surprise, spatial_lag(weights, surprise)
            # What all spots share is already in their own slopes.
            slope = pooled_slope(left - regional(left), next_door - regional(surprise), 0, 0.1, 0.02)
            effect += slope * np.nan_to_num(
                spatial_lag(weights, departure) - regional(np.nan_to_num(departure))
            )
    return effect
