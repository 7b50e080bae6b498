"""From reviews to days: delay-aware windows and the daily sentiment (DSGAT-LSTM, Eq. 4-6)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.core.days import day_numbers
from engine.core.errors import InputError
from engine.core.region import Region

EPSILON = 1e-8
LONGEST_WINDOW = 90


@dataclass(frozen=True)
class Alignment:
    """A review counts on its own day and `window` more (Δ), and fades by exp(-`decay`) a day (λ_r)."""

    window: int = 3
    decay: float = 0.5

    def __post_init__(self) -> None:
        if not 0 <= self.window <= LONGEST_WINDOW:
            raise InputError(f"The review window is 0 to {LONGEST_WINDOW} days, not {self.window}.")
        if not 0 <= self.decay < np.inf:
            raise InputError(f"The decay of reviews is 0 or more, not {self.decay}.")


PAPER = Alignment()


@dataclass(frozen=True, eq=False)
class ReviewWindows:
    """Which reviews count on which day, and how much (Eq. 4-5), as sparse pairs of a review and a window.

    - `reviews`: the rows of `region.reviews` that the span needs.
    - `review`, `window`, `weight`: [pair], a place in `reviews`, a window's number from 1, and w_k.
    - `source`: [day, spot], the window that the day reads: its own, else the spot's latest, which may lie
      before the span. Window 0 is always empty, and is read until the spot's first review.
    - `fresh`: [day, spot], whether that window is the day's own.
    - `size`: the number of windows, the empty one included.
    """

    reviews: np.ndarray
    review: np.ndarray
    window: np.ndarray
    weight: np.ndarray
    source: np.ndarray
    fresh: np.ndarray
    size: int

    @classmethod
    def build(
        cls,
        region: Region,
        dates: pd.DatetimeIndex,
        alignment: Alignment = PAPER,
        usable: np.ndarray | None = None,
    ) -> Self:
        """The windows of the consecutive `dates`, over the `usable` reviews: by default, all but those that
        still wait to be encoded."""
        days, spots = len(dates), len(region.spots)
        codes, ids = region.reviews.spot_id.factorize()
        day, spot = (
            day_numbers(region.reviews.date, dates),
            np.r_[region.spot_ids.get_indexer(ids), -1][codes],
        )
        if usable is None and region.embeddings is not None:
            usable = ~np.isnan(region.embeddings[:, 0])
        wanted = (spot >= 0) & (day < days) & (True if usable is None else usable)

        # A spot's last window before the span holds the reviews of its last reviewed day alone. Moving that
        # day to just before the span leaves the window as it is, and puts it in one extra row of the grid.
        reach = -alignment.window
        old = np.flatnonzero(wanted & (day < reach))
        latest = np.full(spots, day.min(initial=0))
        np.maximum.at(latest, spot[old], day[old])
        wanted[old] = day[old] == latest[spot[old]]
        day[old] = reach - 1

        reviews, ages = np.flatnonzero(wanted), np.arange(alignment.window + 1)
        day, spot = day[reviews, None], spot[reviews]
        review, age = np.nonzero((day + ages < days) & (day + ages >= np.where(day < reach, -1, 0)))
        cell = (day[review, 0] + age + 1) * spots + spot[review]
        filled = np.bincount(cell, minlength=(days + 1) * spots) > 0
        number = np.cumsum(filled) * filled
        return cls(
            reviews,
            review,
            window=number[cell],
            weight=np.exp(-alignment.decay * ages)[age],
            source=np.maximum.accumulate(number.reshape(-1, spots), axis=0)[1:],
            fresh=filled.reshape(-1, spots)[1:],
            size=int(filled.sum()) + 1,
        )

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum of `values` [pair] over the window that each [day, spot] reads."""
        return np.bincount(self.window, values, minlength=self.size).astype(float)[self.source]


def align(region: Region, scores: np.ndarray, alignment: Alignment = PAPER) -> tuple[np.ndarray, np.ndarray]:
    """s (Eq. 6) and the sum of w_k behind it, both [day, spot], from a score for each review.

    NaN scores are skipped, and the weight is 0 where s is only carried forward. Reviews from before the first
    count still count, so a day's value never depends on where the counts start.
    """
    windows = ReviewWindows.build(region, region.dates, alignment, ~np.isnan(scores))
    weight = windows.total(windows.weight)
    sentiment = windows.total(windows.weight * scores[windows.reviews][windows.review]) / (weight + EPSILON)
    return sentiment, weight * windows.fresh


def daily_sentiment(region: Region, scores: np.ndarray, alignment: Alignment = PAPER) -> np.ndarray:
    """s alone, [day, spot]."""
    return align(region, scores, alignment)[0]
