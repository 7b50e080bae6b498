"""Checks and conversions of latitude and longitude."""

import re

import numpy as np

from engine.core.errors import InputError
from engine.inputs.countries import zones

# The Krasovsky ellipsoid, on which GCJ-02 is defined.
SEMI_MAJOR_AXIS = 6378245.0
ECCENTRICITY_SQUARED = 0.006693421622965943
FAR_DEGREES = 15
_DEGREES = r"-?\d+\.\d+"


def read_place(text: str, country: str, gcj02: bool = False) -> dict[str, float]:
    """`lat` and `lon` from a pair of degrees, as web maps copy them."""
    pair = re.fullmatch(rf"\W*?({_DEGREES})\s*[,;，\s]\s*({_DEGREES})\W*", text.replace("−", "-"))
    if not pair:
        raise InputError(f'"{text}" is not a place. Give latitude and longitude, such as 48.8584, 2.2945.')
    lat, lon = np.array([[float(pair[1])], [float(pair[2])]])
    if looks_swapped(lat, lon, country)[0]:
        raise InputError(f'"{text}" seems to have the longitude first. Give {pair[2]}, {pair[1]}.')
    lon, lat = from_gcj02(lon, lat) if gcj02 else (lon, lat)
    return {"lat": float(lat[0]), "lon": float(lon[0])}


def from_gcj02(lon: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Undo the offset of Chinese web maps. It changes slowly, so three rounds are enough."""
    true_lon, true_lat = lon, lat
    inside = (lon > 72.004) & (lon < 137.8347) & (lat > 0.8293) & (lat < 55.8271)
    for _ in range(3):
        east, north = _offset(true_lon, true_lat)
        true_lon, true_lat = lon - east * inside, lat - north * inside
    return true_lon.round(7), true_lat.round(7)


def looks_swapped(lat: np.ndarray, lon: np.ndarray, country: str | None) -> np.ndarray:
    """The spots that are off the globe, or far from their country or fellows, and would not be if swapped."""
    swapped = (np.abs(lat) > 90) & (np.abs(lon) <= 90)
    placed = ~np.isnan(lat + lon)
    homes = [_cities(country)] if country else []
    if placed.sum() >= 3:
        homes.append(np.array([[np.median(lat[placed]), np.median(lon[placed])]]))
    for home in homes[:1] if homes and len(homes[0]) else homes[1:]:
        given, turned = _degrees_from(home, lat, lon), _degrees_from(home, lon, lat)
        swapped |= (given > FAR_DEGREES) & (turned < given / 3) & (np.abs(lon) <= 90)
    return swapped


def _degrees_from(places: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    their_lat, their_lon = places.T
    north, east = lat[:, None] - their_lat, lon[:, None] - their_lon
    east = ((east + 180) % 360 - 180) * np.cos(np.radians(their_lat))
    return np.hypot(north, east).min(axis=1)


def _cities(country: str) -> np.ndarray:
    """Where the time zone database puts the country's cities, to the degree: enough to tell a continent."""
    return np.array(
        [re.findall(r"^[-+]\d\d|(?<=\d)[-+]\d{3}", place) for place in zones(country).values()], float
    )


def _offset(lon: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The published approximation of GCJ-02's shift, in degrees east and north."""
    x, y = lon - 105, lat - 35

    def waves(along: np.ndarray, *terms: tuple[float, float]) -> np.ndarray:
        return 2 / 3 * np.sum([size * np.sin(np.pi * along * rate) for size, rate in terms], axis=0)

    ripple, root = waves(x, (20, 6), (20, 2)), np.sqrt(np.abs(x))
    east = 300 + x + 2 * y + 0.1 * (x * x + x * y + root) + ripple
    east += waves(x, (20, 1), (40, 1 / 3), (150, 1 / 12), (300, 1 / 30))
    north = -100 + 2 * x + 3 * y + 0.2 * (y * y + root) + 0.1 * x * y + ripple
    north += waves(y, (20, 1), (40, 1 / 3), (160, 1 / 12), (320, 1 / 30))
    flattening = 1 - ECCENTRICITY_SQUARED * np.sin(np.radians(lat)) ** 2
    parallel = SEMI_MAJOR_AXIS / np.sqrt(flattening) * np.cos(np.radians(lat))
    meridian = SEMI_MAJOR_AXIS * (1 - ECCENTRICITY_SQUARED) / flattening**1.5
    return np.degrees(east / parallel), np.degrees(north / meridian)
