"""Hot spots and cold spots: local Moran's I with its significance (LISA), from esda."""

import warnings
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from engine.core.days import Day
from engine.core.errors import InputError
from engine.core.region import Region
from engine.core.trailing import trailing_mean
from engine.spatial.panel import FEWEST_SPOTS, NoSpatialModel
from engine.spatial.weights import Weighting

PERMUTATIONS = 999
USUAL_WEEKS = 8
# In the order of esda's quadrants, from 1.
CLUSTERS = np.array(["none", "hot", "quiet among busy", "cold", "busy among quiet"])


@dataclass(frozen=True)
class Clustering:
    """Compare spots over `days` days, on their log `visitors` or on how `unusual` those were for the spot."""

    measure: Literal["unusual", "visitors"] = "unusual"
    days: int = 7
    significance: float = 0.05
    weighting: Weighting = field(default_factory=Weighting)

    def __post_init__(self) -> None:
        if self.days < 1 or self.measure not in ("unusual", "visitors"):
            raise InputError('Hot spots need 1 day or more, and the measure "unusual" or "visitors".')


@dataclass(frozen=True, eq=False)
class HotSpots:
    """Global Moran's I, and a row in `spots` for each spot that has a count and a neighbour.

    - `value`: visitors a day, or the percent above the same weekdays of the eight weeks before.
    - `z`, `lag`: the standardised log value and its neighbours' mean: the axes of the Moran scatter.
    - `local_i`, `p_value`, `cluster`: one of `CLUSTERS`. Each p-value is two-sided, for that spot alone.
    """

    spots: pd.DataFrame
    moran_i: float
    p_value: float


def hot_spots(region: Region, day: Day | None = None, clustering: Clustering | None = None) -> HotSpots:
    """Where busy spots lie among busy ones, and quiet among quiet, in the days that end on `day`."""
    clustering, region = clustering or Clustering(), region if day is None else region.until(day)
    values = _measure(region, clustering).dropna()
    values = values[np.diff(clustering.weighting.matrix(region.select(values.index)).indptr) > 0]
    if len(values) < FEWEST_SPOTS or not values.std() > 1e-9:
        raise NoSpatialModel(
            f"Hot spots need {FEWEST_SPOTS} spots with coordinates and differing counts in the "
            f"{clustering.days} days to {region.origin:%Y-%m-%d}."
        )
    from esda import Moran, Moran_Local

    # Sorted, so that the same spots draw the same permutations in any order.
    logs = values.sort_index()
    region = region.select(logs.index)
    graph = clustering.weighting.graph(region)
    # esda warns of a change to its own one-sided p-values, which are not used here.
    with warnings.catch_warnings(action="ignore"):
        local = Moran_Local(logs, graph, permutations=PERMUTATIONS, seed=0)
        overall = Moran(logs, graph, permutations=0)
    # Ties count for both tails: a spot whose neighbours are all the others has nothing but ties.
    gaps = local.sim - local.Is
    rarer = np.minimum((gaps >= -1e-12).sum(axis=0), (gaps <= 1e-12).sum(axis=0))
    p_value = np.minimum(2 * (rarer + 1) / (PERMUTATIONS + 1), 1)
    columns = {
        "value": np.expm1(logs) * (100 if clustering.measure == "unusual" else 1),
        "z": local.z,
        "lag": graph.lag(local.z),
        "local_i": local.Is,
        "p_value": p_value,
        "cluster": CLUSTERS[local.q * (p_value <= clustering.significance)],
    }
    return HotSpots(pd.DataFrame(columns, logs.index).loc[values.index], overall.I, overall.p_norm)


def _measure(region: Region, clustering: Clustering) -> pd.Series:
    logs = np.log1p(region.counts[-clustering.days - 7 * USUAL_WEEKS :])
    recent = logs[-clustering.days :]
    if clustering.measure == "unusual":
        before = np.pad(logs[: -clustering.days], ((7 * USUAL_WEEKS, 0), (0, 0)), constant_values=np.nan)
        usual = trailing_mean(before[-7 * USUAL_WEEKS :].reshape(USUAL_WEEKS, 7, -1), USUAL_WEEKS)[-1]
        recent = recent - usual[np.arange(len(recent)) % 7]
    return pd.DataFrame(recent, columns=region.spot_ids).mean()
