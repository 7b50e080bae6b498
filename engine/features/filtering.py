"""Reference forecasts from the calendar kernels, for every origin in one pass over the history."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.core.trailing import shift, trailing_mean, trailing_sum
from engine.features.kernels import Factorised

BLOCK = 32
FRESH_START = 56
SURPRISE_LIMIT = 2.5


@dataclass(frozen=True, eq=False)
class Filtered:
    """Each kernel's next-day forecast, the surprise that followed, and the level it started from.

    All are [kernel, day, spot]. This is Gaussian-process prediction in its innovations form, with three
    departures. A masked day takes the other spots' mean surprise, which lets all spots share one factor and
    gives a new spot the region's week and seasons. Surprises are clipped, so that one wild day is not
    expected back next year. After a long gap, the level starts afresh.
    """

    factors: Factorised
    expected: np.ndarray
    surprises: np.ndarray
    anchors: np.ndarray

    @classmethod
    def run(cls, factors: Factorised, values: np.ndarray, sold_out: np.ndarray) -> Self:
        """Filter log counts `values` [day, spot], NaN where masked."""
        days, known = len(values), ~np.isnan(values)
        free = np.where(sold_out, np.nan, values)
        usual = shift(trailing_mean(np.abs(free - shift(free, 7)), 91, prior=0.3, weight=4), 1, 0.3)
        restart = known & (shift(trailing_sum(known, FRESH_START), 1, 0) == 0)
        width = factors.spread[:, :days] / np.median(factors.spread[:, :days], axis=1, keepdims=True)
        counted = known & ~restart
        high = width.T.copy()[:, :, None] * (SURPRISE_LIMIT * usual * counted).astype(np.float32)[:, None]
        low, seen = -high, np.nan_to_num(values).astype(np.float32)
        lenders = (counted / (counted.sum(axis=1, keepdims=True) + 0.5)).astype(np.float32)
        absent = (~counted).astype(np.float32)
        sell_outs, gaps, restarts = (np.any(flags, axis=1) for flags in (sold_out, absent, restart))

        gains = factors.gains
        expected, surprises, anchors = np.zeros((3, len(gains), *values.shape), np.float32)
        for start in range(0, days, BLOCK):
            block = slice(start, min(start + BLOCK, days))
            earlier = gains[:, block, :start] @ surprises[:, :start]
            anchors[:, block] = anchors[:, start - 1, None]
            # A row holds its day's miss by the earlier blocks until its turn, and its surprise after that.
            rows, itself = surprises[:, block], np.eye(block.stop - start, dtype=np.float32)
            rows[:] = seen[block] - earlier - anchors[:, block]
            within = gains[:, block, block] - itself
            steps = (itself - within).swapaxes(0, 1)[:, :, None]
            for day, step, surprise in zip(range(start, days), steps, rows.swapaxes(0, 1), strict=False):
                miss = (step @ rows)[:, 0]
                if sell_outs[day]:
                    miss = np.where(sold_out[day], _beyond_cap(miss, usual[day]), miss)
                np.minimum(np.maximum(miss, low[day]), high[day], out=surprise)
                if gaps[day]:
                    surprise += np.multiply.outer(surprise.dot(lenders[day]), absent[day])
                if restarts[day]:
                    jump = ((miss - surprise) * restart[day])[:, None]
                    anchors[:, day : block.stop] += jump
                    surprises[:, day + 1 : block.stop] -= jump
            expected[:, block] = earlier + within @ rows + anchors[:, block]
        return cls(factors, expected, surprises, anchors)

    def project(self, origins: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Forecasts [kernel, origin, lead, spot] of the days `targets` [origin, lead].

        Also how much wider their errors should be than an ordinary next day's, [origin, lead].
        """
        gains, spread, days = self.factors.gains, self.factors.spread, self.surprises.shape[1]
        seen = np.arange(gains.shape[1]) <= origins[:, None, None]
        rows = gains[:, targets]
        width = np.linalg.norm(rows[0] * ~seen * spread[0], axis=-1) / np.median(spread[0, :days])
        rows = (rows[..., :days] * seen[..., :days]).reshape(len(gains), targets.size, days)
        forecasts = (rows @ self.surprises).reshape(len(gains), *targets.shape, -1)
        return forecasts + self.anchors[:, origins, None], width

    def expected_from(self, lead: int, days: slice) -> np.ndarray:
        """What each kernel forecast for `days`, `lead` days before each: [kernel, day, spot]."""
        targets = np.arange(self.expected.shape[1])[days]
        expected = self.expected[:, days].copy()
        for back in range(1, lead):
            since = np.maximum(targets - back, 0)
            gains, surprises = self.factors.gains[:, targets, since, None], self.surprises[:, since]
            expected -= gains * surprises
        return expected


def _beyond_cap(miss: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The mean surprise, given that it was at least `miss`: a normal law's, in three straight pieces."""
    steep, gentle = miss + 0.5 * spread, 0.4 * (miss + 2 * spread)
    return np.maximum(steep, gentle).clip(min=0)
