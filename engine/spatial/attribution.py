"""How far each term of a spatial model moves visitors."""

import numpy as np
import pandas as pd

from engine.spatial.models import SpatialFit
from engine.spatial.moran import centre, spatial_lag


def attribution(fit: SpatialFit) -> pd.Series:
    """By term, the largest first: the percent change in visitors for one standard deviation of the term.

    The deviation is what is left by the effects. For ρ or λ, the term is the neighbours' visitors.
    """
    panel = fit.panel
    gaps = np.isnan(panel.outcome)
    surprise = panel.within(np.where(gaps, np.nanmean(panel.outcome, axis=0), panel.outcome))
    terms = panel.design(fit.kind == "sdm")
    terms[fit.estimates.index[-1]] = spatial_lag(panel.weights, np.where(gaps, np.nan, surprise))
    spread = {
        name: np.nanstd(centre(term) if panel.effects == "all" else term) for name, term in terms.items()
    }
    moves = 100 * np.expm1(fit.estimates * pd.Series(spread)).dropna()
    return moves.sort_values(key=abs, ascending=False)
