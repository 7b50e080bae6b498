"""What a fitted model implies: direct, indirect and total effects, and who feeds whom.

Intervals cover 95%, by the delta method.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import spsolve

from engine.core.errors import InputError, unknown
from engine.spatial.likelihood import log_determinant
from engine.spatial.models import SpatialFit, two_sided
from engine.spatial.panel import lag_name

Z_95 = 1.959964
STEP = 1e-4


def effects(fit: SpatialFit) -> pd.DataFrame:
    """The mean change in log visitors when a regressor rises by one unit at one spot.

    Indexed by `regressor` and `effect`: `direct` at that spot, with what comes back from its neighbours;
    `indirect`, summed over all other spots; and `total`. An SEM has no indirect effects.
    """
    weights, names = fit.panel.weights, fit.regressors

    @cache
    def echo(rho: float) -> float:
        """The mean diagonal of W(I - ρW)⁻¹, which is the slope of the log-determinant."""
        drop = log_determinant(weights, rho - STEP) - log_determinant(weights, rho + STEP)
        return drop / (2 * STEP * weights.shape[0])

    def implied(estimates: pd.Series) -> np.ndarray:
        rho, beta = estimates.get("rho", 0.0), estimates[names].to_numpy()
        theta = estimates.reindex([lag_name(name) for name in names], fill_value=0).to_numpy()
        direct, total = beta + (rho * beta + theta) * (echo(rho) if rho else 0), (beta + theta) / (1 - rho)
        return np.c_[direct, total - direct, total].ravel()

    rows = pd.MultiIndex.from_product([names, ["direct", "indirect", "total"]], names=["regressor", "effect"])
    return _with_intervals(implied, fit).set_axis(rows)


def ripple(fit: SpatialFit, spot_id: str, regressor: str | None = None, change: float = 10.0) -> pd.DataFrame:
    """The change in visitors at every spot, in percent, as `estimate, low, high` by `spot_id`.

    Either `spot_id` is `change` percent busier than usual, or its `regressor` rises by `change` units.
    """
    weights, spot_ids = fit.panel.weights, fit.panel.spot_ids
    if spot_id not in spot_ids:
        raise InputError(unknown(spot_id, spot_ids, "the spots in the spatial model"))
    if regressor is not None and regressor not in fit.regressors:
        raise InputError(unknown(regressor, fit.regressors, "the regressors in the spatial model"))
    if regressor is None and change <= -100:
        raise InputError("Visitors cannot fall by 100% or more. Close the spot in a scenario instead.")
    here = (spot_ids == spot_id).astype(float)

    @cache
    def reach(rho: float) -> np.ndarray:
        """(I - ρW)⁻¹ times a push at the spot, and times a push at those that count it as a neighbour."""
        system = sparse.csc_array(sparse.eye_array(len(here)) - rho * weights)
        return spsolve(system, np.c_[here, weights @ here])

    def implied(estimates: pd.Series) -> np.ndarray:
        if regressor is None:
            spread = reach(estimates.iloc[-1])[:, 0]
            return np.log1p(change / 100) * spread / (spread @ here)
        pushes = [estimates[regressor], estimates.get(lag_name(regressor), 0.0)]
        return change * reach(estimates.get("rho", 0.0)) @ pushes

    logs = _with_intervals(implied, fit)[["estimate", "low", "high"]].set_axis(spot_ids)
    return 100 * logs.transform(np.expm1)


def _with_intervals(implied: Callable[[pd.Series], np.ndarray], fit: SpatialFit) -> pd.DataFrame:
    estimate = implied(fit.estimates)
    steps = STEP * np.eye(len(fit.estimates))
    slopes = np.array([implied(fit.estimates + step) - estimate for step in steps]) / STEP
    error = np.sqrt(np.maximum((slopes * (fit.covariance @ slopes)).sum(axis=0), 0))
    columns = {
        "estimate": estimate,
        "std_error": error,
        "low": estimate - Z_95 * error,
        "high": estimate + Z_95 * error,
        "p_value": two_sided(estimate / np.where(error > 0, error, np.nan)),
    }
    return pd.DataFrame(columns)
