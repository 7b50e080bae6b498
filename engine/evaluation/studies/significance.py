"""Whether one forecast is better than another, or only luckier."""

import numpy as np
from scipy import stats


def diebold_mariano(differences: np.ndarray) -> float:
    """The two-sided p-value that daily loss `differences` have a mean of 0; NaN for fewer than five days.

    Losses last from day to day, so the variance is Newey and West's, over the cube root of the days as lags.
    """
    days = len(differences)
    if days < 5:
        return np.nan
    centred, lags = differences - differences.mean(), int(days ** (1 / 3))
    weights = 1 - np.abs(np.arange(-lags, lags + 1)) / (lags + 1)
    variance = weights @ np.correlate(centred, centred, "full")[days - 1 - lags : days + lags] / days
    if variance <= 0:
        return float(not differences.any())
    return float(2 * stats.t.sf(abs(differences.mean()) / np.sqrt(variance / days), days - 1))
