"""Regions drawn from a spatial model whose coefficients are known."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.region import Region
from engine.spatial.weights import Weighting


def region_of(counts, lat, lon, **tables):
    ids = [f"s{number:04}" for number in range(counts.shape[1])]
    spots = pd.DataFrame({"spot_id": ids, "lat": lat, "lon": lon})
    visits = long_table(visitors=counts)
    return replace(Region.from_tables(visits, Calendar("NZ"), spots), **tables)


def long_table(**columns):
    days, spots = next(iter(columns.values())).shape
    dates = pd.date_range("2021-01-04", periods=days, unit="us")
    ids = pd.Index([f"s{number:04}" for number in range(spots)])
    cells = {"date": dates.repeat(spots), "spot_id": ids[np.tile(np.arange(spots), days)]}
    return pd.DataFrame(cells | {name: values.ravel() for name, values in columns.items()})


def planted(
    spots=12, days=400, *, rho=0.0, lam=0.0, beta=0.3, theta=0.0, shock=0.0, gaps=0.0, uneven=0.0, seed=0
):
    """log visitors = ρWy + β·price + θ·W·price + spot effect + day shock + (I - λW)⁻¹ε."""
    random = np.random.default_rng(seed)
    lat, lon = -36.8 + 0.2 * random.random(spots), 174.7 + 0.2 * random.random(spots)
    weights = Weighting().matrix(region_of(np.ones((1, spots)), lat, lon)).toarray()
    price = random.standard_normal((days, spots))
    noise = 0.2 * np.exp(uneven * random.standard_normal(spots)) * random.standard_normal((days, spots))
    noise = np.linalg.solve(np.eye(spots) - lam * weights, noise.T).T
    push = beta * price + theta * price @ weights.T + noise + shock * random.standard_normal((days, 1))
    logs = random.uniform(7, 9, spots) + np.linalg.solve(np.eye(spots) - rho * weights, push.T).T
    counts = np.where(random.random(logs.shape) < gaps, np.nan, np.expm1(logs))
    return region_of(counts, lat, lon, drivers=long_table(price=price))
