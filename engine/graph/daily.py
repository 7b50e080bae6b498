"""The daily graph A(t) of DSGAT-LSTM (Eq. 10-18), kept sparse."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.core.errors import InputError
from engine.core.geo import nearest_spots
from engine.graph.comovement import comovement

EPSILON = 1e-8
CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class GraphSettings:
    """In the paper's symbols: η, L_g, K and K_g.

    η = 1 is geography alone and η = 0 co-movement alone. `signed` also keeps each spot's most negative
    links, which the paper drops though they show substitution.
    """

    geography: float = 0.5
    window: int = 14
    neighbours: int = 5
    geographic_neighbours: int = 5
    signed: bool = False


@dataclass(frozen=True, eq=False)
class DailyGraph:
    """Each spot's Top-K entries of A(t), strongest first, as [day, spot, K] positions and weights.

    A weight of 0 is no edge. In a signed graph, K more columns hold the opposite links, weighted below 0.
    """

    neighbours: np.ndarray
    weights: np.ndarray

    @classmethod
    def build(
        cls, counts: np.ndarray, spots: pd.DataFrame, settings: GraphSettings, days: int | None = None
    ) -> Self:
        """The graphs of the last `days` of `counts` [day, spot], each from the window that ends on its day.

        Neighbours are sought among each spot's 64 nearest, which is exact up to 65 spots and linear beyond.
        """
        if not 0 <= settings.geography <= 1 or settings.window < 2:
            raise InputError("The graph needs a geography share from 0 to 1, and a window of 2 days or more.")
        days = len(counts) if days is None else days
        candidates, km = nearest_spots(spots)
        geography = settings.geography * proximity(km, settings.geographic_neighbours)
        padded = np.pad(counts, ((settings.window - 1, 0), (0, 0)), constant_values=np.nan)
        padded = np.ascontiguousarray(padded[len(counts) - days :])

        signs = (1, -1) if settings.signed else (1,)
        shape = days, len(spots), len(signs) * min(settings.neighbours, candidates.shape[1])
        neighbours, weights = np.empty(shape, np.int32), np.empty(shape, np.float32)
        parts = min(len(padded) * candidates.size // CELLS_AT_ONCE + 1, len(spots))
        for part in np.array_split(np.arange(len(spots)), parts):
            others, itself = comovement(padded, part, candidates[part], settings.window)
            mixed = geography[part] + (1 - settings.geography) * others
            # P_ii counts in the row sum of Eq. 11, though a spot is not its own neighbour in Eq. 18.
            total = np.maximum(mixed, 0).sum(axis=-1) + (1 - settings.geography) * itself + EPSILON
            top = [_strongest(sign * mixed, settings.neighbours) for sign in signs]
            kept = [
                sign * np.maximum(sign * np.take_along_axis(mixed, at, -1), 0)
                for sign, at in zip(signs, top, strict=True)
            ]
            neighbours[:, part] = np.take_along_axis(candidates[None, part], np.concatenate(top, -1), -1)
            weights[:, part] = np.concatenate(kept, -1) / total[..., None]
        return cls(neighbours, weights)

    def to_frame(self, dates: pd.DatetimeIndex, spot_ids: pd.Index) -> pd.DataFrame:
        """`date, spot_id, neighbour_id, weight`, one row an edge."""
        edges = day, spot, _ = np.nonzero(self.weights)
        columns = {
            "date": dates[day],
            "spot_id": spot_ids[spot],
            "neighbour_id": spot_ids[self.neighbours[edges]],
            "weight": self.weights[edges],
        }
        return pd.DataFrame(columns)


def proximity(km: np.ndarray, neighbours: int) -> np.ndarray:
    """G (Eq. 13-14) for distances sorted along each row.

    The paper gives no σ. It is one for the region: the median distance from each spot to its K_g nearest.
    """
    kept = np.isfinite(km) & (np.arange(km.shape[1]) < neighbours)
    sigma = np.median(km[kept]) if kept.any() else 1.0
    return np.where(kept, np.exp(-km / max(sigma, EPSILON)), 0)


def _strongest(values: np.ndarray, count: int) -> np.ndarray:
    """Candidates come by distance and then by id, and a tie goes to the earlier one."""
    size = values.shape[-1]
    # One integer holds the value and the position, so a plain sort settles ties and outruns argsort.
    keys = np.rint(values * -1e7).astype(np.int32) * np.int32(128) + np.arange(size, dtype=np.int32)
    return np.sort(keys, axis=-1)[..., :count] & 127
