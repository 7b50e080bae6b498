"""What reviews add: the error of next-day forecasts with them, and with sentiment held at its usual."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from engine.core.status import Status
from engine.evaluation.studies.significance import diebold_mariano
from engine.forecasters.inspection import Inspection

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class ReviewGain:
    """Errors are in percent of the visitors counted. `p_value` is that of their being equal."""

    error: float
    error_without: float
    p_value: float
    days: int

    @classmethod
    def measure(cls, inspection: Inspection) -> Self:
        """Only a model that was not fitted to these days is tested fairly. Odd days are left out."""
        history, days = inspection.history, len(inspection.dates)
        forecast, effect = inspection.forecast.to_numpy(), inspection.review_effect.to_numpy() / 100
        # The effect is a share of the forecast without reviews, or of one visitor if that is less.
        without = np.where(forecast - effect < 1, forecast - effect, forecast / np.maximum(1 + effect, 1e-9))
        scored = (history.status[-days:] == Status.OBSERVED) & ~np.isnan(forecast)
        actual = np.where(scored, history.counts[-days:], np.nan)[scored.any(axis=1)]
        own, other = (np.nansum(abs(part[scored.any(axis=1)] - actual), 1) for part in (forecast, without))
        visitors = np.nansum(actual) or np.nan
        return cls(
            100 * own.sum() / visitors, 100 * other.sum() / visitors, diebold_mariano(own - other), len(own)
        )

    @property
    def verdict(self) -> Literal["better", "worse", "unclear"]:
        if not self.p_value < SIGNIFICANCE:
            return "unclear"
        return "better" if self.error < self.error_without else "worse"
