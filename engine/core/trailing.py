"""Trailing sums and means down the day axis. Each day sees itself and the past alone, and NaN is skipped."""

from itertools import pairwise

import numpy as np

WIDE = 256


def shift(values: np.ndarray, days: int, fill: float = np.nan) -> np.ndarray:
    """Each day gets the value of `days` earlier, or later if `days` is negative."""
    shifted = np.full_like(values, fill)
    if kept := max(len(values) - abs(days), 0):
        if days >= 0:
            shifted[-kept:] = values[:kept]
        else:
            shifted[:kept] = values[-kept:]
    return shifted


def accumulate(operation: np.ufunc, values: np.ndarray) -> np.ndarray:
    """`operation.accumulate` in place. NumPy's walks down each column, which is slow on a wide table."""
    if values[:1].size < WIDE:
        return operation.accumulate(values, axis=0, out=values)
    for before, row in pairwise(values):
        operation(before, row, out=row)
    return values


def trailing_sum(values: np.ndarray, days: int) -> np.ndarray:
    """Flags are counted in whole numbers, which add up several times as fast."""
    if values.dtype == bool:
        running = values.astype(np.int32, order="C")
    else:
        running = values.astype(float, order="C")
        running[np.isnan(running)] = 0
    total = np.empty_like(accumulate(np.add, running))
    total[:days] = running[:days]
    np.subtract(running[days:], running[:-days], out=total[days:])
    return total


def trailing_mean(values: np.ndarray, days: int, prior: float = np.nan, weight: float = 0.0) -> np.ndarray:
    """The mean of the last `days`, as if `prior` had been seen `weight` more times; `prior` with no data."""
    count, total = trailing_sum(~np.isnan(values), days), trailing_sum(values, days)
    if weight:
        return (total + prior * weight) / (count + weight)
    with np.errstate(divide="ignore", invalid="ignore"):
        means = total / count
    means[count == 0] = prior
    return means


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
        latest = accumulate(np.maximum, np.where(np.isnan(part), 0, days))
        filled[phase::step] = np.take_along_axis(part, latest, axis=0)
    return filled
