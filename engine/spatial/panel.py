"""A region as the panel that the spatial models are fitted on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from engine.core.errors import InputError
from engine.core.phrases import listed
from engine.core.region import WEATHER, Region
from engine.spatial.moran import centre
from engine.spatial.weights import Weighting

Effects = Literal["all", "spot"]
# With three spots, a day effect and a variance for each spot leave nothing to estimate ρ from.
FEWEST_SPOTS = 4
FEWEST_DAYS = 28
BEND_DAYS = 42
# Past five years the bends lie further apart, so that memory stays linear in the days.
MOST_BENDS = 44


class NoSpatialModel(InputError):
    """The region cannot carry a spatial model. Forecasts go on without one."""


@dataclass(frozen=True, eq=False)
class Panel:
    """The paper's cross-section (SDM-LSTM, Eq. 1-3), repeated over days.

    - `outcome`: log counts, [day, spot], NaN at gaps. `regressors`: [day, spot] each, without gaps.
    - `patterns`: [day, pattern]. Each spot has its own response to each, which is never taken for spillover.
    - `effects`: "spot" is the textbook model, with one variance. "all" adds an effect for each day, since a
      shared shock looks like spillover, and a variance for each spot.
    - `notes`: what was left out or filled in, for the user.
    """

    outcome: np.ndarray
    regressors: dict[str, np.ndarray]
    weights: sparse.csr_array
    spot_ids: pd.Index
    effects: Effects = "all"
    patterns: np.ndarray | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def from_region(
        cls, region: Region, weighting: Weighting, effects: Effects = "all", days: int | None = None
    ) -> Self:
        """The last `days` of the region, or all of them. Raises `NoSpatialModel` if too little is usable."""
        notes: list[str] = []
        first = max(len(region.dates) - days, 0) if days else 0
        region, weights = _usable_spots(region, weighting, first, notes)
        if effects == "all" and np.allclose(weights.data, 1 / (len(region.spots) - 1)):
            raise NoSpatialModel(
                "Every spot is equally a neighbour of all others, so spillover cannot be told from a shared "
                "day. Check the coordinates, or choose weights with fewer neighbours."
            )
        if taken := {"rho", "lambda", *map(lag_name, region.driver_names)} & {*region.driver_names}:
            raise NoSpatialModel(f'The driver "{min(taken)}" has the name of a spatial term. Rename it.')
        kept = (~np.isnan(region.counts)).sum(axis=1) >= 2
        kept[:first] = False
        if kept.sum() < FEWEST_DAYS:
            raise NoSpatialModel(
                f"A spatial model needs {FEWEST_DAYS} days with counts at two spots or more."
            )
        outcome, dates = np.log1p(region.counts[kept]), region.dates[kept]
        if gaps := np.isnan(outcome).sum():
            notes.append(
                f"{gaps:,} of {outcome.size:,} counts are missing, closed or faulty, so are taken as unknown."
            )

        calendar = region.calendar.days(dates)
        regressors = {
            name: np.broadcast_to(calendar[name].to_numpy(float)[:, None], outcome.shape)
            for name in ("day_off", "holiday")
        }
        for name in dict.fromkeys((*WEATHER, *region.driver_names)):
            values = region.daily(name)[kept]
            unknown = np.isnan(values[~np.isnan(outcome)]).mean()
            if unknown < 1:
                regressors[name] = _fill(values)
            if 0 < unknown < 1 and not (effects == "all" and _is_regional(regressors[name])):
                notes.append(
                    f"{name} is unknown for {unknown:.1%} of counts, and is taken as usual there. "
                    "What it did on those days counts as chance, or as spillover if neighbours shared it."
                )
        shared = [values[:, 0] for values in regressors.values() if _is_regional(values)]
        patterns = np.column_stack([*_own_rhythm(dates, calendar), *shared]) if effects == "all" else None
        return cls(outcome, regressors, weights, region.spot_ids, effects, patterns, tuple(notes))

    @cached_property
    def basis(self) -> np.ndarray:
        """An orthonormal basis of the spot effect and the patterns, [day, vector]."""
        columns = np.ones((len(self.outcome), 1))
        return linalg.orth(columns if self.patterns is None else np.c_[columns, self.patterns])

    def within(self, values: np.ndarray) -> np.ndarray:
        """[..., day, spot] less each spot's own level and patterns."""
        return values - self.basis @ (self.basis.T @ values)

    def design(self, durbin: bool) -> dict[str, np.ndarray]:
        """X, and for an SDM then WX, less the columns that repeat the effects or an earlier column."""
        kept: dict[str, np.ndarray] = {}
        directions: list[np.ndarray] = []

        def offer(name: str, values: np.ndarray) -> None:
            own = self.within(values)
            rest = centre(own) if self.effects == "all" else own
            for direction in directions:
                rest = rest - direction * np.vdot(direction, rest)
            if np.linalg.norm(rest) > 1e-7 * np.linalg.norm(values):
                directions.append(rest / np.linalg.norm(rest))
                kept[name] = own

        for name, values in self.regressors.items():
            offer(name, values)
        for name in list(kept) if durbin else []:
            offer(lag_name(name), self.regressors[name] @ self.weights.T)
        return kept


def lag_name(regressor: str) -> str:
    return f"W_{regressor}"


def _usable_spots(
    region: Region, weighting: Weighting, first: int, notes: list[str]
) -> tuple[Region, sparse.csr_array]:
    counts = pd.DataFrame(region.counts[first:], columns=region.spot_ids)
    total = len(region.spots)

    def keep(usable: np.ndarray, fault: str) -> Region:
        if usable.all():
            return region
        notes.append(f"Left out for {fault}: {listed(region.spots['name'][~usable].tolist(), most=5)}.")
        return region.select(region.spot_ids[usable])

    varied = (counts.count() >= FEWEST_DAYS) & (counts.max() > counts.min())
    region = keep(varied.to_numpy(), f"fewer than {FEWEST_DAYS} counts, or counts that never change")
    region = keep(region.spots[["lat", "lon"]].notna().all(axis=1).to_numpy(), "having no coordinates")
    region = keep(np.diff(weighting.matrix(region).indptr) > 0, "having no neighbour")
    if len(region.spots) < FEWEST_SPOTS:
        raise NoSpatialModel(
            f"Too few spots for a spatial model: it needs {FEWEST_SPOTS} with coordinates, a neighbour and "
            f"{FEWEST_DAYS} days of counts, and this region has {len(region.spots)} of {total}. "
            "Forecasts work without it."
        )
    return region, weighting.matrix(region)


def _is_regional(values: np.ndarray) -> bool:
    return not (np.abs(centre(values)) > 1e-9 * np.abs(values).max()).any()


def _fill(values: np.ndarray) -> np.ndarray:
    """Fill gaps with the spot's usual value plus the day's, which the effects then absorb."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    table = pd.DataFrame(values)
    spot = pd.Series(0.0, table.columns)
    for _ in range(5):
        day = table.sub(spot).mean(axis=1)
        day = day.fillna(day.mean())
        spot = table.sub(day, axis=0).mean().fillna(0)
    return np.where(gaps, day.to_numpy()[:, None] + spot.to_numpy(), values)


def _own_rhythm(dates: pd.DatetimeIndex, days: pd.DataFrame) -> list[np.ndarray]:
    """Weekdays, breaks, and a trend that bends often enough to follow seasons and changes of level."""
    age = (dates - dates[0]).days.to_numpy()
    bends = np.linspace(0, age[-1], 2 + min(age[-1] // BEND_DAYS, MOST_BENDS))
    return [
        *(dates.day_of_week == weekday for weekday in range(6)),
        *days[["in_break", "school_break"]].to_numpy().T,
        *(np.interp(age, bends, peak) for peak in np.eye(len(bends))),
    ]
