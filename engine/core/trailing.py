"""Trailing sums and means down the day axis. Each day sees itself and the past alone, and NaN is skipped."""

import numpy as np


def shift(values: np.ndarray, days: int, fill: float = np.nan) -> np.ndarray:
    """Each day gets the value of `days` earlier, or later if `days` is negative."""
    shifted = np.full_like(values, fill)
    if kept := max(len(values) - abs(days), 0):
        if days >= 0:
            shifted[-kept:] = values[:kept]
        else:
            shifted[:kept] = values[-kept:]
    return shifted


def trailing_sum(values: np.ndarray, days: int) -> np.ndarray:
    total = np.cumsum(np.where(np.isnan(values), 0, values), axis=0, dtype=float)
    total[days:] -= total[:-days].copy()
    return total


def trailing_mean(values: np.ndarray, days: int, prior: float = np.nan, weight: float = 0.0) -> np.ndarray:
    """The mean of the last `days`, as if `prior` had been seen `weight` more times; `prior` with no data."""
    count = trailing_sum(~np.isnan(values), days) + weight
    total = trailing_sum(values, days) + (prior * weight if weight else 0)
    return np.divide(total, count, out=np.full_like(total, prior), where=count > 0)


def fading_sum(values: np.ndarray, keep: float) -> np.ndarray:
    """Each day's value plus `keep` times the sum of the day before."""
    total, reach = values.astype(float), 1
    while reach < len(total) and keep**reach > 1e-12:
        total[reach:] += keep**reach * total[:-reach]
        reach *= 2
    return total


def carry_forward(values: np.ndarray, step: int = 1) -> np.ndarray:
    """Fill each NaN with the latest value a multiple of `step` days before it."""
    filled = values.copy()
    for phase in range(step):
        part = values[phase::step]
        days = np.arange(len(part)).reshape(-1, *[1] * (values.ndim - 1))
        latest = np.maximum.accumulate(np.where(np.isnan(part), 0, days), axis=0)
        filled[phase::step] = np.take_along_axis(part, latest, axis=0)
    return filled
