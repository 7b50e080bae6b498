"""What each signal adds to `dsgat`, what known weather adds, and the error a year ahead.

    python benchmarks/accuracy.py signals|reviews|weather|year DATASET_FOLDER...

Errors are WAPE in percent, on the backtest's origins.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.api import open_source
from engine.core.ahead import LONGEST_HORIZON, Ahead
from engine.core.region import Region
from engine.core.run import Run
from engine.core.spans import HORIZON
from engine.core.trailing import carry_forward
from engine.evaluation.backtest import Backtest
from engine.evaluation.scores import score, wape, with_actuals
from engine.features.panel import GRAPH
from engine.features.view import Signals
from engine.forecasters.blend import Blend
from engine.forecasters.corrector import Settings
from engine.forecasters.dsgat import Dsgat

SEEDS = 5
DAYS_BEFORE = (0, 91, 182, 273)


def dsgat(region: Region, signals: Signals, seed: int = 0) -> pd.Series:
    forecasts = Backtest().run(Dsgat(Settings(signals)), region, Run(seed))
    return score(with_actuals(forecasts, region))[["next_day", "all_days"]]


def signals(region: Region) -> pd.DataFrame:
    variants = {
        "all": Signals(),
        "no graph": Signals(graph=replace(GRAPH, neighbours=0)),
        "no spatial factors": Signals(spatial_factors=False),
    }
    return pd.DataFrame({name: dsgat(region, variant) for name, variant in variants.items()}).T


def reviews(region: Region) -> pd.DataFrame:
    """The mean and the standard deviation over seeds."""
    variants = {"with reviews": Signals(), "without": Signals(reviews="constant")}
    runs = {
        (name, seed): dsgat(region, variant, seed)
        for name, variant in variants.items()
        for seed in range(SEEDS)
    }
    return pd.DataFrame(runs).T.groupby(level=0).agg(["mean", "std"])


def weather(region: Region) -> pd.DataFrame:
    model = Blend().fit(region.until(Backtest().origins(region)[0]), Run())
    runs = {
        name: Backtest(known_weather=known, fit=False)
        for name, known in {"unknown": False, "known": True}.items()
    }
    return pd.DataFrame(
        {name: score(with_actuals(run.run(model, region, Run()), region)) for name, run in runs.items()}
    ).T


def year(region: Region) -> pd.DataFrame:
    """Days 15-365 by `blend`, fitted before each origin, beside the same weekday 52 weeks before."""
    runs = {}
    for days in DAYS_BEFORE:
        history = region.until(Backtest().origins(region)[0] - pd.Timedelta(days=days))
        forecast = Blend().fit(history, Run()).predict(history, Ahead.from_region(history, LONGEST_HORIZON))
        last_year = carry_forward(history.visits.to_numpy(), step=7)[-364:][np.arange(LONGEST_HORIZON) % 364]
        rows = with_actuals(forecast.to_frame(), region).query(f"lead > {HORIZON}")
        runs[f"{history.origin:%F}"] = rows.assign(
            last_year=last_year[rows.lead - 1, region.spot_ids.get_indexer(rows.spot_id)]
        ).dropna()
    runs["all"] = pd.concat(runs.values())
    table = pd.DataFrame(
        {
            name: (wape(rows), wape(rows.assign(q50=rows.last_year)), score(rows).cover_80)
            for name, rows in runs.items()
        },
        ["blend", "last year", "cover_80"],
    ).T
    return table.assign(gain=100 * (1 - table.blend / table["last year"]))


if __name__ == "__main__":
    measure = {study.__name__: study for study in (signals, reviews, weather, year)}[sys.argv[1]]
    for folder in map(Path, sys.argv[2:]):
        print(folder.name, measure(open_source(folder).encoded().region).round(2), sep="\n", flush=True)
