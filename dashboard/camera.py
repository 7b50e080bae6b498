"""The view that fits a set of spots, and where they fall on the screen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

WORLD_PIXELS = 512
EQUATOR_METRES = 40_075_017
# The server cannot know how wide the map is drawn, so it fits the narrowest that the layout gives.
WIDTH, MARGIN = 570, (85, 54)
CLOSEST_ZOOM, LONE_SPOT_ZOOM = 17, 13


@dataclass(frozen=True)
class Camera:
    latitude: float
    longitude: float
    zoom: float

    @classmethod
    def fit(cls, spots: pd.DataFrame, height: int) -> Self:
        points = _mercator(spots.lat.to_numpy(), unwrapped(spots.lon.to_numpy()))
        low, high = points.min(axis=0), points.max(axis=0)
        need = ((high - low) / (np.array([WIDTH, height]) - 2 * np.array(MARGIN))).max()
        zoom = min(-np.log2(need * WORLD_PIXELS), CLOSEST_ZOOM) if need else LONE_SPOT_ZOOM
        x, y = (low + high) / 2
        return cls(float(np.degrees(np.arctan(np.sinh(-2 * np.pi * y)))), float(360 * x), float(zoom))

    @property
    def metres_per_pixel(self) -> float:
        return float(EQUATOR_METRES * np.cos(np.radians(self.latitude)) / (WORLD_PIXELS * 2**self.zoom))

    def pixels(self, spots: pd.DataFrame) -> np.ndarray:
        """[spot, (right, down)] from the middle of the map."""
        points = _mercator(spots.lat.to_numpy(), unwrapped(spots.lon.to_numpy()))
        middle = _mercator(np.array([self.latitude]), np.array([self.longitude]))
        return (points - middle) * WORLD_PIXELS * 2**self.zoom


def unwrapped(lon: np.ndarray) -> np.ndarray:
    """Longitudes that keep a region across the date line in one piece."""
    return lon % 360 if np.ptp(lon % 360) < np.ptp(lon) - 1e-6 else lon


def _mercator(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    return np.c_[lon / 360, -np.arcsinh(np.tan(np.radians(lat.clip(-85, 85)))) / (2 * np.pi)]
