"""The inputs that belong to one region, and that reach the network through adapters."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from engine.core.trailing import trailing_mean
from engine.features.baseline import Baseline
from engine.features.panel import CONTEXT, stack
from engine.reviews.alignment import Alignment, ReviewWindows
from engine.reviews.reader import ReviewReader
from engine.spatial.factors import AVERAGE, TRIPS, spatial_factors

USUAL_DAYS = 28


@dataclass(frozen=True, eq=False)
class ReviewVectors:
    """What `ReviewPooling` reads for the days of a panel."""

    embeddings: Tensor
    windows: ReviewWindows

    @classmethod
    def build(cls, baseline: Baseline, reader: ReviewReader, alignment: Alignment) -> Self | None:
        timeline = baseline.timeline
        dates = timeline.history.dates[-(len(timeline.origins) + CONTEXT - 1) :]
        windows = ReviewWindows.build(timeline.history, dates, alignment)
        reduced = reader.reduce(timeline.history, windows.reviews)
        return None if reduced is None else cls(torch.from_numpy(reduced), windows)

    def to(self, device: str) -> Self:
        return replace(self, embeddings=self.embeddings.to(device))


@dataclass(frozen=True, eq=False)
class Factors:
    """SDM-LSTM's spatial factors of the baseline's errors, and each driver: `values` is [day, spot, name]."""

    names: tuple[str, ...]
    values: Tensor

    @classmethod
    def build(cls, baseline: Baseline, names: tuple[str, ...] | None = None) -> Self:
        """The factors that the region has, or else those in `names`, with 0 for any that it has lost."""
        timeline, history = baseline.timeline, baseline.timeline.history
        days = min(len(timeline.origins) + CONTEXT - 1, timeline.past)
        span = slice(max(timeline.past - days - USUAL_DAYS, 0), timeline.past)
        errors, unit = baseline.errors[span], baseline.volatility[span]
        dates, errors = timeline.dates[span], np.arcsinh(errors / unit)
        found = {name: _unusual(history.daily(name, dates)) for name in history.driver_names}
        for name, values in spatial_factors(history, errors, dates).items():
            found[name] = _unusual(values) if name.startswith((AVERAGE, TRIPS)) else values
        names = tuple(found) if names is None else names
        channels = {name: found[name][-days:] if name in found else np.zeros(1) for name in names}
        return cls(names, stack(channels, (days, len(history.spots))))

    def to(self, device: str) -> Self:
        return replace(self, values=self.values.to(device))


def _unusual(values: np.ndarray) -> np.ndarray:
    """A value in any unit, as its distance from the last weeks' mean in their typical distances."""
    departure = values - trailing_mean(values, USUAL_DAYS)
    return np.arcsinh(departure / (trailing_mean(np.abs(departure), USUAL_DAYS) + 1e-6))
