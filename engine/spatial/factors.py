"""The spatial factors that forecasting models read (SDM-LSTM, Eq. 5 and Table 4)."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.region import Region
from engine.core.trailing import trailing_mean
from engine.spatial.moran import centre, moran, spatial_lag
from engine.spatial.trips import daily_trips
from engine.spatial.weights import Weighting

LAG, GLOBAL_MORAN, LOCAL_MORAN, ERROR, AVERAGE, TRIPS = (
    "W_Y",
    "M_I",
    "M_I_local",
    "W_E",
    "SP_Avg",
    "Inter_Cnt",
)
ERROR_MEMORY = 14


def average_name(driver: str) -> str:
    return f"{AVERAGE}:{driver}"


def spatial_factors(
    region: Region,
    values: np.ndarray,
    dates: pd.DatetimeIndex,
    weights: sparse.csr_array | None = None,
    rho: float = 0.0,
) -> dict[str, np.ndarray]:
    """Factors as [day, spot] for a standardised signal `values` on consecutive `dates`; NaN where unknown.

    - `W_Y`: the neighbours' mean of the signal.
    - `M_I`, `M_I_local`: its global and local Moran's I that day.
    - `W_E`: the spatial error Wξ of Eq. 2, where ξ is the signal less `rho` times W_Y, less the spot's own
      mean of the last fortnight, and less the day's mean.
    - `SP_Avg:<driver>`: the neighbours' mean of each driver, in the driver's own unit.
    - `Inter_Cnt`: trips to and from the spot, if the region has flows.

    WY on a forecast day is not known, so each day's factors read that day and earlier ones alone. W itself is
    the default weighting as of the region's origin, unless given. With no neighbours the result is empty.
    """
    weights = Weighting().matrix(region) if weights is None else weights
    if not weights.nnz:
        return {}
    overall, local = moran(weights, values)
    lag = spatial_lag(weights, values)
    error = values - rho * np.nan_to_num(lag)
    factors = {
        LAG: lag,
        GLOBAL_MORAN: np.repeat(overall[:, None], values.shape[1], axis=1),
        LOCAL_MORAN: local,
        ERROR: spatial_lag(weights, centre(error - trailing_mean(error, ERROR_MEMORY))),
    }
    for driver in region.driver_names:
        factors[average_name(driver)] = spatial_lag(weights, region.daily(driver, dates))
    if len(region.flows):
        factors[TRIPS] = daily_trips(region, dates)
    return factors
