"""The spatial lag and Moran's I of all days at once. Gaps drop out, and W is rescaled to the rest."""

import numpy as np
from scipy import sparse

# Two values always lie on opposite sides of their mean, so their I is -1 whatever they are.
FEWEST_VALUES = 3


def spatial_lag(weights: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """The neighbours' weighted mean of `values`, [day, spot]; NaN where no neighbour has one."""
    known = ~np.isnan(values)
    reach = weights.sum(axis=1) if known.all() else (weights @ known.T.astype(float)).T
    return _ratio((weights @ np.where(known, values, 0).T).T, reach)


def centre(values: np.ndarray) -> np.ndarray:
    """Each [day, spot] less the day's mean."""
    known = ~np.isnan(values)
    return values - _ratio(np.where(known, values, 0).sum(axis=1), known.sum(axis=1))[:, None]


def moran(weights: sparse.csr_array, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Global [day] and local [day, spot] Moran's I of the spots that have links, scaled as in esda."""
    centred = centre(np.where(np.diff(weights.indptr) > 0, values, np.nan))
    products = centred * spatial_lag(weights, centred)
    count, linked = (~np.isnan(centred)).sum(axis=1), (~np.isnan(products)).sum(axis=1)
    squares = np.nansum(centred**2, axis=1)
    squares[(count < FEWEST_VALUES) | (squares < 1e-20)] = 0
    overall = _ratio(count * np.nansum(products, axis=1), linked * squares)
    return overall, _ratio((count - 1)[:, None] * products, squares[:, None])


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return above / np.where(below > 0, below, np.nan)
