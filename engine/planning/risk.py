"""The chance that a spot is too full on at least one of some days."""

import numpy as np
import pandas as pd

from engine.core.forecast import Forecast


def risks(forecast: Forecast, dates: pd.DatetimeIndex, capacity: pd.Series) -> pd.DataFrame:
    """By spot id, the chances of `passing` its capacity and of `selling_out` under a cap.

    Each is NaN where the spot has no such level, or the forecast no range. A cap at capacity never passes it.
    """
    rows = forecast.dates.isin(dates)
    samples, limit = forecast.samples[:, rows], forecast.limit[rows].astype(np.float32)
    level = capacity.reindex(forecast.spot_ids).to_numpy(np.float32)
    capped, ranged = (limit > 0) & np.isfinite(limit), ~np.isnan(forecast.demand[rows, :, 0]).all(axis=0)

    def chance(happens: np.ndarray, known: np.ndarray) -> np.ndarray:
        return np.where(known & ranged, happens.any(axis=1).mean(axis=0), np.nan)

    columns = {
        "passing": chance(samples > level, ~np.isnan(level)),
        "selling_out": chance((samples >= limit) & capped, capped.any(axis=0)),
    }
    return pd.DataFrame(columns, forecast.spot_ids)
