"""P(t): how spots rose and fell together in the last days (DSGAT-LSTM, Eq. 15-17)."""

import numpy as np

from engine.core.trailing import accumulate

FEWEST_DAYS = 3


def comovement(
    counts: np.ndarray, spots: np.ndarray, candidates: np.ndarray, window: int
) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r of `spots` in each full window of `counts` [day, spot]: with each candidate, and itself.

    The paper is silent on gaps. A pair is correlated over the days that both have; fewer than three, or a
    constant series, gives 0. Shapes: candidates [spot, C] -> [window, spot, C] and [window, spot].
    """
    paired = counts.take(np.c_[spots, candidates], axis=1)
    both = ~np.isnan(paired + paired[..., :1])
    own, other = np.where(both, paired[..., :1], 0), np.where(both, paired, 0)

    def sums(terms: np.ndarray) -> np.ndarray:
        # Sums of whole counts are exact in double precision, so a constant series has no variance at all.
        total = accumulate(np.add, terms)[window - 1 :].copy()
        total[1:] -= terms[:-window]
        return total

    products, own_squares, other_squares = sums(own * other), sums(own * own), sums(other * other)
    days, own, other = sums(both.astype(float)), sums(own), sums(other)

    own_spread, other_spread = days * own_squares - own**2, days * other_squares - other**2
    varied = (own_spread > 1e-10 * own_squares + 1e-9) & (other_spread > 1e-10 * other_squares + 1e-9)
    scale = np.sqrt(np.where(varied & (days >= FEWEST_DAYS), own_spread * other_spread, np.inf))
    r = (days * products - own * other) / scale
    return r[..., 1:], r[..., 0]
