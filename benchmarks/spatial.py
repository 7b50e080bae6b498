"""Time the spatial models beside spreg, and measure what W_Y adds to `sdm-lstm`. All data is simulated.

python benchmarks/spatial.py [peer|scale|factors|ablation]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from engine.core.region import Region
from engine.core.run import Run
from engine.simulation import Recipe, simulate
from engine.spatial.factors import spatial_factors
from engine.spatial.models import fit_panel
from engine.spatial.panel import Panel
from engine.spatial.weights import Weighting, to_graph

DAYS = 1800


def measure(job: Callable[[], object]) -> dict[str, float]:
    """CPU seconds and peak megabytes, from one run."""
    tracemalloc.start()
    start = time.process_time()
    job()
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return {"seconds": seconds, "MB": peak / 1e6}


def peer() -> pd.DataFrame:
    import spreg

    region = simulate(spots=21, days=DAYS, same_day_spillover=0.3, disruptions=False)
    panel = Panel.from_region(region, Weighting(), "spot")
    # spreg needs a panel without gaps, and regressors whose WX does not repeat X.
    panel = replace(
        panel,
        outcome=np.log1p(region.visits.to_numpy()),
        regressors={name: panel.regressors[name] for name in region.driver_names},
    )
    outcome = panel.outcome.reshape(-1, 1)
    regressors = np.column_stack([values.ravel() for values in panel.regressors.values()])
    weights = to_graph(panel.weights, panel.spot_ids).to_W()
    rows = {
        "21 spots, spot effects: spreg": measure(
            lambda: spreg.ML_LagFE(outcome, regressors, weights, slx_lags=1)
        ),
        "21 spots, spot effects: Scenicast": measure(lambda: fit_panel(panel)),
    }
    return pd.DataFrame(rows).T


def scale() -> pd.DataFrame:
    """The default SDM, from a region with gaps, closures and late openings."""

    def fit(region: Region) -> None:
        fit_panel(Panel.from_region(region, Weighting()))

    regions = (simulate(spots=spots, days=DAYS, reviews_a_day=0) for spots in (21, 200, 2000))
    return pd.DataFrame({f"{len(region.spots)} spots": measure(partial(fit, region)) for region in regions}).T


def factors() -> pd.DataFrame:
    rows = {}
    for spots in (21, 500, 5000):
        region = simulate(spots=spots, days=56, reviews_a_day=0)
        job = partial(spatial_factors, region, np.log1p(region.counts), region.dates)
        job()
        start = time.process_time()
        for _ in range(10):
            job()
        rows[f"{spots} spots × 56 days"] = {"ms": 100 * (time.process_time() - start)}
    return pd.DataFrame(rows).T


def ablation() -> pd.DataFrame:
    """Next-day WAPE on the held-out span, and the attribution of a planted driver and of a noise column."""
    from engine.evaluation.backtest import Backtest
    from engine.evaluation.scores import score, with_actuals
    from engine.forecasters.sdm_lstm import SdmLstm, SdmLstmSettings

    drawn = Recipe(days=900, same_day_spillover=0, next_day_spillover=0.6, disruptions=False)
    recipes = {"as drawn": drawn, "local surprises": replace(drawn, noise=0.2, shared_shock=0.1)}
    rows = {}
    for (label, recipe), seed in product(recipes.items(), range(10, 15)):
        region = simulate(recipe, seed=seed)
        noise = np.random.default_rng(seed).standard_normal(len(region.drivers))
        # The simulated search index foretells the next day by itself.
        region = replace(region, drivers=region.drivers.drop(columns="search_index").assign(noise=noise))
        models = {"all": SdmLstm(), "without W_Y": SdmLstm(SdmLstmSettings(without=("W_Y",)))}
        errors = {
            name: score(with_actuals(Backtest(origin_step=1).run(model, region, Run()), region)).next_day
            for name, model in models.items()
        }
        importance = models["all"].attribution(region).importance[["hotel_price", "noise"]]
        rows[label, seed] = errors | importance.add_prefix("on ").to_dict()
    return pd.DataFrame(rows).T


if __name__ == "__main__":
    parts = {"peer": peer, "scale": scale, "factors": factors, "ablation": ablation}
    for name in sys.argv[1:] or parts:
        print(parts[name]().round(3), end="\n\n")
