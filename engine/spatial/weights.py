"""The spatial weights W: how much each other spot counts as a spot's neighbour (SDM-LSTM, Table 1)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.errors import InputError, unknown
from engine.core.geo import CANDIDATES, EARTH_RADIUS_KM, nearest_spots
from engine.core.region import Region
from engine.spatial.trips import trip_matrix

if TYPE_CHECKING:
    from libpysal.graph import Graph

WeightKind = Literal["distance", "nearest", "band", "voronoi"]
CLOSEST_KM = 0.01
# Records of trips are samples, so a pair with none keeps the weight of this share.
UNSEEN_SHARE = 0.01


@dataclass(frozen=True)
class Weighting:
    """Who counts as a neighbour.

    - `distance`: 1/d over the 64 nearest, times the pair's share of the spot's trips to the `flow_power`.
    - `nearest`: the `neighbours` nearest.
    - `band`: all within `band_km`; by default the shortest band that leaves no spot alone.
    - `voronoi`: those whose Voronoi cells touch.
    """

    kind: WeightKind = "distance"
    neighbours: int = 4
    band_km: float | None = None
    flow_power: float = 0.5

    def __post_init__(self) -> None:
        if self.kind not in get_args(WeightKind):
            raise InputError(unknown(self.kind, get_args(WeightKind), "the kinds of weights"))
        if self.neighbours < 1 or not (self.band_km is None or self.band_km > 0):
            raise InputError("The number of neighbours and the distance band must be above 0.")

    def matrix(self, region: Region) -> sparse.csr_array:
        """W as [spot, neighbour]. Each row sums to 1, or is empty for a spot with no neighbour."""
        if self.kind == "distance":
            links = _nearest_km(region.spots, CANDIDATES).power(-1.0)
            if len(region.flows) and links.nnz:
                shares = standardise(trip_matrix(region))[links.nonzero()]
                links.data *= (shares + UNSEEN_SHARE) ** self.flow_power
        elif self.kind == "nearest":
            links = _nearest_km(region.spots, self.neighbours).sign()
        else:
            located = np.flatnonzero(region.spots[["lat", "lon"]].notna().all(axis=1))
            spots, pairs = region.spots.iloc[located], np.zeros((2, 0), int)
            if len(located) > 1:
                pairs = _within(spots, self.band_km) if self.kind == "band" else _touching_cells(spots)
            spot, other = located[pairs[:, pairs[0] != pairs[1]]]
            links = sparse.csr_array((np.ones(len(spot)), (spot, other)), shape=(len(region.spots),) * 2)
        return standardise(links)

    def graph(self, region: Region) -> Graph:
        """W as a libpysal graph, keyed by spot id."""
        return to_graph(self.matrix(region), region.spot_ids)


def to_graph(weights: sparse.csr_array, spot_ids: pd.Index) -> Graph:
    from libpysal.graph import Graph

    return Graph.from_sparse(weights.sorted_indices(), ids=list(spot_ids))


def standardise(links: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to sum to 1."""
    sums = np.repeat(links.sum(axis=1), np.diff(links.indptr))
    return sparse.csr_array((links.data / sums, links.indices, links.indptr), shape=links.shape)


def _nearest_km(spots: pd.DataFrame, count: int) -> sparse.csr_array:
    places = np.c_[spots.lat.to_numpy(float), spots.lon.to_numpy(float)]
    return _search(tuple(spots.index.tolist()), places.tobytes(), count).copy()


@lru_cache(maxsize=8)
def _search(spot_ids: tuple[str, ...], places: bytes, count: int) -> sparse.csr_array:
    """Kept between calls, since every forecast asks again for the same spots."""
    spots = pd.DataFrame(np.frombuffer(places).reshape(-1, 2), list(spot_ids), ["lat", "lon"])
    if len(spots) < 2:
        return sparse.csr_array((len(spots), len(spots)))
    others, km = nearest_spots(spots, count)
    near = np.isfinite(km)
    cells = np.nonzero(near)[0], others[near]
    return sparse.csr_array((np.maximum(km[near], CLOSEST_KM), cells), shape=(len(spots), len(spots)))


def _within(spots: pd.DataFrame, band_km: float | None) -> np.ndarray:
    from sklearn.neighbors import radius_neighbors_graph

    reach = (band_km or _nearest_km(spots, 1).max()) * (1 + 1e-9) / EARTH_RADIUS_KM
    places = np.radians(spots[["lat", "lon"]].to_numpy())
    return np.array(radius_neighbors_graph(places, reach, metric="haversine").nonzero())


def _touching_cells(spots: pd.DataFrame) -> np.ndarray:
    """A stereographic projection keeps circles, so cells that touch in it touch on the globe."""
    import geopandas
    import shapely

    places, place = np.unique(spots[["lon", "lat"]].to_numpy().round(7), axis=0, return_inverse=True)
    if len(places) == 1:
        return np.indices((len(spots), len(spots))).reshape(2, -1)
    lon, lat = np.degrees(np.angle(np.exp(1j * np.radians(places[:, 0])).sum())), places[:, 1].mean()
    points = geopandas.GeoSeries.from_xy(*places.T, crs=4326).to_crs(
        f"+proj=stere +lat_0={lat} +lon_0={lon} +R={1000 * EARTH_RADIUS_KM}"
    )
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points), ordered=True))[place]
    return shapely.STRtree(cells).query(cells, "dwithin", distance=1e-3)
