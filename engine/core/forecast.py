"""A forecast: quantiles for each day and spot, and the joint samples that totals and chances come from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from engine.core.days import DAY, Day
from engine.core.errors import InputError, unknown

QUANTILES = {"q10": 0.1, "q50": 0.5, "q90": 0.9}
LIKELY = list(QUANTILES).index("q50")
SAMPLES = 500
# Errors in log counts have heavier tails than a normal law, so a Student law joins the three quantiles.
TAIL_DEGREES = 6


@dataclass(frozen=True)
class Coupling:
    """How errors move together: the share common to all spots, and the share that lasts from day to day."""

    across_spots: float = 0.4
    across_days: float = 0.4


@dataclass(frozen=True, eq=False)
class Forecast:
    """Visitors on the days after `origin`.

    - `demand`: [day, spot, quantile], the people who would come if all could. A model without ranges leaves
      q10 and q90 NaN, and a spot with no usable count yet is all NaN.
    - `limit`: [day, spot], the most that can be admitted: 0 when closed, a cap, or infinity.
    """

    origin: pd.Timestamp
    spot_ids: pd.Index
    demand: np.ndarray
    limit: np.ndarray
    coupling: Coupling = field(default_factory=Coupling)

    @property
    def dates(self) -> pd.DatetimeIndex:
        return pd.date_range(self.origin + DAY, periods=len(self.demand), name="date", unit="us")

    @property
    def has_ranges(self) -> bool:
        return not np.isnan(self.demand[..., 0]).all()

    @cached_property
    def quantiles(self) -> np.ndarray:
        """Admissions, [day, spot, quantile]."""
        return np.minimum(self.demand, self.limit[..., None])

    @cached_property
    def demand_samples(self) -> np.ndarray:
        """Joint draws of demand, [sample, day, spot]. Forecasts of one shape share their random numbers."""
        low, middle, high = np.moveaxis(np.log1p(self.demand, dtype=np.float32), -1, 0)
        draws = _student_draws(len(self.limit), len(self.spot_ids), self.coupling)
        spread = np.nan_to_num(np.where(draws < 0, middle - low, high - middle))
        return np.expm1(np.maximum(middle + draws * spread, 0))

    @cached_property
    def samples(self) -> np.ndarray:
        """Joint draws of admissions, [sample, day, spot]."""
        return np.minimum(self.demand_samples, self.limit, dtype=np.float32)

    def chance_of_reaching(self, threshold: np.ndarray | float) -> np.ndarray:
        """The chance of `threshold` admissions or more, [day, spot]; NaN with no threshold or no range."""
        chance = (self.samples >= np.float32(threshold)).mean(axis=0)
        return np.where(np.isnan(self.demand[..., 0] + threshold), np.nan, chance)

    def chance_of_selling_out(self) -> np.ndarray:
        """[day, spot], NaN where no cap holds."""
        return self.chance_of_reaching(np.where((self.limit > 0) & (self.limit < np.inf), self.limit, np.nan))

    def total(
        self, start: Day | None = None, end: Day | None = None, spots: Sequence[str] | None = None
    ) -> pd.Series:
        """q10, q50 and q90 of admissions summed over days and spots. Spots with no forecast add nothing."""
        columns = self.spot_ids.get_indexer(pd.Index(self.spot_ids if spots is None else spots))
        if spots is not None and (columns < 0).any():
            raise InputError(unknown(spots[columns.argmin()], self.spot_ids, "your spots"))
        sums = np.nansum(self.samples[:, self.dates.slice_indexer(start, end)][..., columns], (1, 2), float)
        total = pd.Series(np.quantile(sums, list(QUANTILES.values())), list(QUANTILES))
        return total if self.has_ranges else total.where(total.index == "q50")

    def to_frame(self) -> pd.DataFrame:
        """`origin, date, spot_id, q10, q50, q90`, without the spots that have no forecast."""
        day, spot = np.nonzero(~np.isnan(self.quantiles[..., LIKELY]))
        rows = {
            "origin": self.origin,
            "date": self.dates[day],
            "spot_id": self.spot_ids[spot],
            **dict(zip(QUANTILES, self.quantiles[day, spot].T, strict=True)),
        }
        return pd.DataFrame(rows)


def _student_draws(days: int, spots: int, coupling: Coupling) -> np.ndarray:
    """A Gaussian copula with Student margins, scaled so that q10 and q90 lie at -1 and 1."""
    random = np.random.default_rng(0)

    def normal(spots: int) -> np.ndarray:
        # The lasting part is a random walk, rescaled each day, so near days share more of it than far ones.
        walk = random.standard_normal((days, SAMPLES // 2, spots), np.float32).cumsum(axis=0)
        walk /= np.sqrt(np.arange(1, days + 1, dtype=np.float32))[:, None, None]
        fresh = random.standard_normal(walk.shape, np.float32)
        return coupling.across_days**0.5 * walk + (1 - coupling.across_days) ** 0.5 * fresh

    half = coupling.across_spots**0.5 * normal(1) + (1 - coupling.across_spots) ** 0.5 * normal(spots)
    grid = np.linspace(-3.2, 3.2, 129)
    student = special.stdtrit(TAIL_DEGREES, special.ndtr(grid)) / special.stdtrit(TAIL_DEGREES, 0.9)
    draws = np.interp(half, grid, student).astype(np.float32).swapaxes(0, 1)
    # Mirrored pairs put the median of the samples exactly on q50.
    return np.concatenate([draws, -draws])
