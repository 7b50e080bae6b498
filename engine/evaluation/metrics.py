"""The twelve metrics of SDM-LSTM (Fig. 1-2, Table 4), for any model."""

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.spatial.moran import moran, spatial_lag
from engine.spatial.weights import Weighting


def metrics(rows: pd.DataFrame, region: Region, weighting: Weighting | None = None) -> pd.Series:
    """The metrics of q50 for rows from `with_actuals`; NaN for one that the rows cannot give.

    `mape`, `smape`, `nrmse` and `bias` are in percent, the last two of the mean count. `mape` skips days with
    nobody. The paper does not define its spatial metrics, so here:

    - `residual_moran`: Moran's I of each forecast day's errors, averaged.
    - `spatial_r2`: R² against each day's mean over spots, so how well spots are told apart within a day.
    - `mse_geo`: the mean square of the neighbours' mean error, which is large when near spots err together.
    - `residual_cv`: the standard deviation over the mean of the spots' MAEs, so how unevenly errors fall.
    """
    rows = rows.dropna(subset=["q50", "actual"])
    actual, error = rows.actual, rows.q50 - rows.actual
    miss, mse, sizes = error.abs(), (error**2).mean(), rows.q50.abs() + actual
    day = rows.groupby(["origin", "date"]).ngroup()
    grid = np.full((day.nunique(), len(region.spots)), np.nan)
    grid[day, region.spot_ids.get_indexer(rows.spot_id)] = error
    weights = (weighting or Weighting()).matrix(region)
    around, by_spot = spatial_lag(weights, grid)[~np.isnan(grid)], miss.groupby(rows.spot_id).mean()
    found = {
        "mae": miss.mean(),
        "rmse": np.sqrt(mse),
        "mape": 100 * (miss / actual)[actual > 0].mean(),
        "smape": 200 * (miss / sizes).fillna(0).mean(),
        "nrmse": 100 * _ratio(np.sqrt(mse), actual.mean()),
        "r2": 1 - _ratio(mse, actual.var(ddof=0)),
        "bias": 100 * _ratio(error.mean(), actual.mean()),
        "explained_variance": 1 - _ratio(error.var(), actual.var()),
        "residual_moran": pd.Series(moran(weights, grid)[0]).mean(),
        "spatial_r2": 1 - _ratio(mse, ((actual - actual.groupby(day).transform("mean")) ** 2).mean()),
        "mse_geo": pd.Series(around**2).mean(),
        "residual_cv": _ratio(by_spot.std(ddof=0), by_spot.mean()),
    }
    return pd.Series(found, dtype=float)


def _ratio(above: float, below: float) -> float:
    return above / below if below > 0 else np.nan
