"""Reference forecasts from the calendar kernels, for every origin in one pass over the history."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.core.trailing import shift, trailing_mean, trailing_sum
from engine.features.kernels import Factors

BLOCK = 64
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

    factors: Factors
    expected: np.ndarray
    surprises: np.ndarray
    anchors: np.ndarray

    @classmethod
    def run(cls, factors: Factors, values: np.ndarray, sold_out: np.ndarray) -> Self:
        """Filter log counts `values` [day, spot], NaN where masked."""
        days, known = len(values), ~np.isnan(values)
        free = np.where(sold_out, np.nan, values)
        usual = shift(trailing_mean(np.abs(free - shift(free, 7)), 91, prior=0.3, weight=4), 1, 0.3)
        restart = known & (shift(trailing_sum(known, FRESH_START), 1, 0) == 0)
        width = factors.spread[:, :days] / np.median(factors.spread[:, :days], axis=1, keepdims=True)
        counted = known & ~restart
        high = width.T[:, :, None] * (SURPRISE_LIMIT * usual * counted).astype(np.float32)[:, None]
        low, seen = -high, np.nan_to_num(values).astype(np.float32)
        sell_outs = set(np.flatnonzero(sold_out.any(axis=1)).tolist())

        lenders = (counted / (counted.sum(axis=1, keepdims=True) + 0.5)).astype(np.float32)
        gains, gaps = factors.gains, set(np.flatnonzero(~counted.all(axis=1)).tolist())
        expected, surprises, anchors = np.zeros((3, len(gains), *values.shape), np.float32)
        anchor, restarts = anchors[:, 0].copy(), set(np.flatnonzero(restart.any(axis=1)).tolist())
        for start in range(0, days, BLOCK):
            block = slice(start, min(start + BLOCK, days))
            expected[:, block] = gains[:, block, :start] @ surprises[:, :start] + anchor[:, None]
            anchors[:, block] = anchor[:, None]
            for day in range(block.start, block.stop):
                today = expected[:, day]
                today += (gains[:, day, None, start:day] @ surprises[:, start:day])[:, 0]
                miss = seen[day] - today
                if day in sell_outs:
                    miss = np.where(sold_out[day], _beyond_cap(miss, usual[day]), miss)
                np.minimum(np.maximum(miss, low[day]), high[day], out=surprises[:, day])
                if day in gaps:
                    surprises[:, day] += (surprises[:, day] @ lenders[day])[:, None] * ~counted[day]
                if day in restarts:
                    jump = (miss - surprises[:, day]) * restart[day]
                    anchor += jump
                    expected[:, day : block.stop] += jump[:, None]
                    anchors[:, day : block.stop] = anchor[:, None]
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
            expected -= self.factors.gains[:, targets, since, None] * self.surprises[:, since]
        return expected


def _beyond_cap(miss: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The mean surprise, given that it was at least `miss`: a normal law's, in three straight pieces."""
    return np.maximum(np.maximum(miss + 0.5 * spread, 0.4 * (miss + 2 * spread)), 0)
