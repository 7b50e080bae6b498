"""How `dsgat-paper` cleans and scales what it reads (DSGAT-LSTM, Table 1)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.core.region import WEATHER, Region
from engine.core.spans import SHORTEST_HISTORY

KEPT_SHARE = (0.005, 0.995)
LONGEST_GAP = 3
LOW, HIGH, MEAN, SPREAD = range(4)


@dataclass(frozen=True, eq=False)
class PaperScaling:
    """Winsorising bounds and z-scores from the training span: `spots` [4, spot], `weather` [2, column].

    The paper's spots are fixed. Here one that is new, or had under four weeks of counts in that span, is
    scaled by what it has up to the origin.
    """

    spot_ids: pd.Index
    spots: np.ndarray
    weather: np.ndarray

    @classmethod
    def fit(cls, training: Region) -> Self:
        known = (~np.isnan(training.counts)).sum(axis=0) >= SHORTEST_HISTORY
        weather = pd.DataFrame({name: training.daily(name).ravel() for name in WEATHER})
        moments = np.array([weather.mean(), weather.std()])
        return cls(training.spot_ids[known], _describe(training.counts[:, known]), moments)

    def of_spots(self, history: Region) -> np.ndarray:
        """`LOW`, `HIGH`, `MEAN` and `SPREAD` for each spot of `history`; NaN for one with no usable count."""
        place = self.spot_ids.get_indexer(history.spot_ids)
        found = np.empty((4, len(place)))
        found[:, place >= 0] = self.spots[:, place[place >= 0]]
        found[:, place < 0] = _describe(history.counts[:, place < 0])
        return found

    def weather_scores(self, region: Region, dates: pd.DatetimeIndex) -> np.ndarray:
        """[day, spot, column]; 0 where it is missing, or where the training span had none."""
        centre, spread = self.weather
        values = np.stack([region.daily(name, dates) for name in WEATHER], -1)
        return np.nan_to_num((values - centre) / np.where(spread > 1e-6, spread, np.inf))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"spots": self.spots, "weather": self.weather}

    @classmethod
    def from_arrays(cls, spot_ids: list[str], arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(pd.Index(spot_ids, dtype="str"), arrays["spots"], arrays["weather"])


def to_scores(counts: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Winsorised z-scores of `counts` [day, spot], with `scales` from `of_spots`."""
    return (counts.clip(scales[LOW], scales[HIGH]) - scales[MEAN]) / np.maximum(scales[SPREAD], 1e-6)


def to_counts(scores: np.ndarray, scales: np.ndarray) -> np.ndarray:
    return np.maximum(scales[MEAN] + scales[SPREAD] * scores, 0)


def fill_gaps(scores: np.ndarray, training_days: int) -> np.ndarray:
    """Interpolating a gap uses the days after it, so that is for the first `training_days` alone.

    Later gaps repeat the last count. Beyond three days, a gap stands at the spot's mean.
    """
    filled = pd.DataFrame(scores).ffill(limit=LONGEST_GAP).to_numpy(copy=True)
    if training_days:
        training = filled[:training_days]
        bridged = pd.DataFrame(scores[:training_days]).interpolate().to_numpy()
        np.copyto(training, bridged, where=~np.isnan(training))
    return np.nan_to_num(filled)


def _describe(counts: np.ndarray) -> np.ndarray:
    found, counted = np.full((4, counts.shape[1]), np.nan), ~np.isnan(counts).all(axis=0)
    if counted.any():
        bounds = np.nanquantile(counts[:, counted], KEPT_SHARE, axis=0)
        winsorised = counts[:, counted].clip(*bounds)
        found[:, counted] = *bounds, np.nanmean(winsorised, axis=0), np.nanstd(winsorised, axis=0)
    return found
