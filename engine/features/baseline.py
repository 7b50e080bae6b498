"""The forecast that the learned models start from and correct."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from engine.core.days import DAY
from engine.core.trailing import trailing_mean
from engine.features.effects import Effect, measure_effects
from engine.features.filtering import Filtered
from engine.features.kernels import factorise
from engine.features.statistics import mean
from engine.features.timeline import Timeline

VOLATILITY_DAYS = 56


@dataclass(frozen=True, eq=False)
class Baseline:
    """The mean of the kernels' forecasts, in logs of `counts + offset` with the measured effects taken out.

    The offset is a small share of each spot's usual count, so that near-empty days do not weigh like a
    collapse. Shapes: logs [day, spot], forecasts [kernel, origin, lead, spot], width [origin, lead].
    """

    timeline: Timeline
    offset: np.ndarray
    effects: dict[str, Effect]
    logs: np.ndarray
    filtered: Filtered
    forecasts: np.ndarray
    width: np.ndarray

    @classmethod
    def build(cls, timeline: Timeline) -> Self:
        offset = 1 + 0.02 * mean(timeline.counts[timeline.learned])
        logs = np.log(timeline.counts + offset)
        effects = measure_effects(timeline, logs)
        logs = (logs - sum(effect.past for effect in effects.values())).astype(np.float32)
        first, last = timeline.dates[0], timeline.dates[-1] + timeline.early * DAY
        factors = factorise(timeline.ahead.calendar, first, last)
        filtered = Filtered.run(factors, logs, timeline.sold_out)
        # A sold-out day shows the cap, not the demand, so the filter's estimate of demand stands in.
        demand = np.maximum(logs, (filtered.expected + filtered.surprises).mean(axis=0))
        logs = np.where(timeline.sold_out, demand, logs)
        return cls(
            timeline, offset, effects, logs, filtered, *filtered.project(timeline.origins, timeline.targets)
        )

    @cached_property
    def centre(self) -> np.ndarray:
        """[origin, lead, spot]."""
        return self.forecasts.mean(axis=0)

    @cached_property
    def errors(self) -> np.ndarray:
        """Next-day errors, [day, spot]."""
        return self.logs - self.filtered.expected.mean(axis=0)

    @cached_property
    def volatility(self) -> np.ndarray:
        """The recent size of those errors, [day, spot]: the unit of most that the models read and write."""
        size = np.minimum(np.abs(self.errors), 1.5)
        year = trailing_mean(size, 365, prior=0.15, weight=2)
        return 0.005 + np.sqrt(year * np.nan_to_num(trailing_mean(size, VOLATILITY_DAYS), nan=0.15) + 1e-9)
