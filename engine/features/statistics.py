"""Means and slopes that skip NaN and stay quiet where there is nothing to go on."""

import numpy as np


def mean(values: np.ndarray, axis: int = 0, prior: float = 0.0, weight: float = 1e-9) -> np.ndarray:
    """The mean along `axis`, as if `prior` had been seen `weight` more times."""
    known = ~np.isnan(values)
    return (np.where(known, values, 0).sum(axis) + prior * weight) / (known.sum(axis) + weight)


def regional(values: np.ndarray) -> np.ndarray:
    """Give every spot the mean over the spots, which are the last axis."""
    return np.broadcast_to(mean(values, -1)[..., None], values.shape)


def pooled_slope(y: np.ndarray, x: np.ndarray, prior: float, doubt: float, variety: float) -> np.ndarray:
    """Each spot's slope of `y` on `x`, both [day, spot], drawn toward the region's and that toward `prior`.

    `doubt` is the standard deviation of the region's slope around `prior`, and `variety` that of the spots'
    slopes around the region's.
    """
    known = ~np.isnan(x + y)
    x, y = np.where(known, x, 0), np.where(known, y, 0)
    # Errors last a few days, so a day tells about half of what an independent one would.
    noise = 2 * ((y * y).sum(axis=0) + 1e-3) / (known.sum(axis=0) + 1e-3)
    precision, evidence = (x * x).sum(axis=0) / noise, (x * y).sum(axis=0) / noise
    # Spots share much of their noise, so N of them count as √N.
    share = 1 / (1 + variety**2 * precision) / np.sqrt(max((precision > 0).sum(), 1))
    region = (share @ evidence + prior / doubt**2) / (share @ precision + 1 / doubt**2)
    return (evidence + region / variety**2) / (precision + 1 / variety**2)
