"""Distances between spots, right anywhere on the globe."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

EARTH_RADIUS_KM = 6371.0
CANDIDATES = 64


def haversine_km(
    lat: np.ndarray, lon: np.ndarray, other_lat: np.ndarray, other_lon: np.ndarray
) -> np.ndarray:
    """The great-circle distance between points given in degrees (DSGAT-LSTM, Eq. 12)."""
    lat, lon, other_lat, other_lon = map(np.radians, (lat, lon, other_lat, other_lon))
    across = np.cos(lat) * np.cos(other_lat) * np.sin((lon - other_lon) / 2) ** 2
    return (
        2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(np.sin((lat - other_lat) / 2) ** 2 + across, 1)))
    )


def nearest_spots(spots: pd.DataFrame, count: int = CANDIDATES) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each spot's nearest others and their distances in km, both [spot, neighbour].

    Ties go by spot id, never by position. A spot without coordinates is infinitely far from all others.
    """
    count = min(count, len(spots) - 1)
    by_id = np.argsort(spots.index.to_numpy())
    lat, lon = spots.lat.to_numpy()[by_id], spots.lon.to_numpy()[by_id]
    phi, lam = np.radians(lat), np.radians(lon)
    points = np.c_[np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)]
    lost = np.isnan(points).any(axis=1)
    points[lost] = 10 + np.arange(lost.sum())[:, None]

    found = KDTree(points).query(points, list(range(1, count + 2)))[1]
    km = np.nan_to_num(haversine_km(lat[:, None], lon[:, None], lat[found], lon[found]), nan=np.inf)
    order = np.lexsort((found, km.round(9), found == np.arange(len(spots))[:, None]))[:, :count]
    rank = np.argsort(by_id)
    return by_id[np.take_along_axis(found, order, 1)][rank], np.take_along_axis(km, order, 1)[rank]
