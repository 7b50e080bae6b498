"""Stretch a model's ranges until they would have held on the validation days."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from engine.core.forecast import QUANTILES, Coupling
from engine.training.lessons import Lesson

# Each stretch is measured on the leads around one of these, and leads between them are interpolated.
LEADS = {1: (1, 1), 4: (2, 7), 11: (8, 14)}
# A region's errors share their days, so evidence is counted in days: this many weigh as much as the model.
DAYS_OF_DOUBT, HOLIDAYS_OF_DOUBT = 120, 20
COVER = QUANTILES["q90"] - QUANTILES["q10"]


@dataclass(frozen=True)
class Calibration:
    """The stretch at each of `LEADS`, a further one for holidays, and how the errors move together."""

    by_lead: tuple[float, ...] = (1.0,) * len(LEADS)
    holidays: float = 1.0
    coupling: Coupling = field(default_factory=Coupling)

    @classmethod
    def measure(cls, lessons: list[Lesson], quantiles: list[np.ndarray]) -> Self:
        """From the `quantiles` [origin, spot, lead, 3] that a model gave on each validation lesson."""
        misses = np.concatenate([_misses(*pair) for pair in zip(lessons, quantiles, strict=True)])
        leads = np.concatenate([lesson.leads for lesson in lessons])[:, None]
        holiday = np.concatenate([lesson.holiday for lesson in lessons])[:, None]

        def stretch(misses: np.ndarray, cases: np.ndarray, days: int, doubt: int) -> float:
            sizes = np.abs(misses[cases & ~np.isnan(misses)])
            wanted = np.clip(np.quantile(sizes, COVER), 0.4, 2.5) if len(sizes) else 1.0
            return float(wanted ** (days / (days + doubt)))

        by_lead = tuple(
            stretch(misses, (leads >= first) & (leads <= last) & ~holiday, len(misses), DAYS_OF_DOUBT)
            for first, last in LEADS.values()
        )
        left = misses / cls(by_lead).stretch(leads, False)
        holidays = stretch(left, holiday, int(holiday[..., 0].sum()), HOLIDAYS_OF_DOUBT)
        return cls(by_lead, holidays, _coupling(np.clip(left, -3, 3)))

    def stretch(self, leads: np.ndarray, holiday: np.ndarray | bool) -> np.ndarray:
        return np.interp(leads, list(LEADS), self.by_lead) * np.where(holiday, self.holidays, 1)

    def apply(self, quantiles: np.ndarray, leads: np.ndarray, holiday: np.ndarray) -> np.ndarray:
        """Shapes: quantiles [origin, spot, lead, 3], leads and holiday [origin, lead]."""
        middle = quantiles[..., 1:2]
        return middle + (quantiles - middle) * self.stretch(leads, holiday)[:, None, :, None]


def _misses(lesson: Lesson, quantiles: np.ndarray) -> np.ndarray:
    """Errors in units of the range on their side, so that -1 is q10 and 1 is q90. NaN where unknown."""
    segment, (low, middle, high) = lesson.segment, np.moveaxis(quantiles, -1, 0)
    error = segment.actual.numpy() - middle
    scaled = error / (np.where(error < 0, middle - low, high - middle) + 1e-6)
    return np.where((segment.weight.numpy() > 0) & ~segment.sold_out.numpy(), scaled, np.nan)


def _coupling(misses: np.ndarray) -> Coupling:
    """The mean correlation between two spots on one day, and between two days at one spot."""

    def correlation(axis: int, prior: float) -> float:
        known, values = (~np.isnan(misses)).sum(axis), np.nan_to_num(misses)
        products, pairs = (values.sum(axis) ** 2 - (values**2).sum(axis)).sum(), (known * (known - 1)).sum()
        if not pairs:
            return prior
        trust = len(misses) / (len(misses) + DAYS_OF_DOUBT / 4)
        return trust * products / pairs / (np.nanmean(misses**2) + 1e-9) + (1 - trust) * prior

    # `Forecast` makes the lasting part a random walk, whose days correlate by two thirds on average.
    usual = Coupling()
    across_days = 1.5 * correlation(2, usual.across_days / 1.5)
    return Coupling(*np.clip([correlation(1, usual.across_spots), across_days], 0, 0.95).tolist())
