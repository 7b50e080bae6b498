"""How much of the neighbours' surprise reaches a spot the next day."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from engine.core.geo import nearest_spots
from engine.core.trailing import shift
from engine.features.baseline import Baseline
from engine.features.statistics import pooled_slope, regional
from engine.graph.daily import GraphSettings, proximity


@dataclass(frozen=True, eq=False)
class Spillover:
    """`next_door` [origin, spot] is the part of the neighbours' log error that neither the region's nor the
    spot's own explains. `slope` [spot] is the share of it that has come a day later.
    """

    next_door: np.ndarray
    slope: np.ndarray

    @classmethod
    def measure(cls, baseline: Baseline, graph: GraphSettings) -> Self:
        origins, year = baseline.timeline.origins, baseline.timeline.recent
        learned, limit = slice(0, origins[0] - year.start + 1), 5 * baseline.volatility[year]
        errors = np.clip(baseline.errors[year], -limit, limit)
        own = errors - regional(errors)
        next_door = (_links(baseline, graph) @ np.nan_to_num(own).T).T
        next_door -= pooled_slope(next_door[learned], own[learned], 0, 1, 0.3) * np.nan_to_num(own)
        slope = pooled_slope(own[learned], shift(next_door, 1)[learned], 0, 0.3, 0.08)
        return cls(next_door[origins - year.start], slope)


def _links(baseline: Baseline, graph: GraphSettings) -> sparse.csr_array:
    """Geography G, each row summing to 1."""
    count = min(graph.neighbours, graph.geographic_neighbours)
    nearest, km = nearest_spots(baseline.timeline.history.spots, count)
    closeness = proximity(km, count) ** 2
    shares = closeness / np.maximum(closeness.sum(axis=1, keepdims=True), 1e-30)
    rows = np.repeat(np.arange(len(km)), km.shape[1])
    return sparse.csr_array((shares.ravel(), (rows, nearest.ravel())), shape=(len(km), len(km)))
