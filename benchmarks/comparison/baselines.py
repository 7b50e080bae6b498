"""Fit the baselines on a panel in WORK, in the comparison's environment. Run it again to resume.

Each gives z-scores [origin, spot] of the day after each origin.
"""

import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import torch
from statsforecast.models import AutoARIMA, HistoricAverage
from xgboost import XGBRegressor

from benchmarks.comparison.cost import count_weights
from benchmarks.comparison.networks import TABLE_2_WEIGHTS, sized
from benchmarks.comparison.panel import BATCH, WINDOW, Panel
from engine.core.run import Run
from engine.training.loop import train
from engine.training.paper import SCHEDULE, PaperTask


def historic_average(panel: Panel, seed: int) -> np.ndarray:
    """The mean of the same weekday so far."""
    means = [
        [
            HistoricAverage().forecast(series, 1)["mean"][0]
            for series in panel.whole.demand[origin - 6 :: -7].T
        ]
        for origin in panel.origins
    ]
    return np.array(means)


def arima(panel: Panel, seed: int) -> np.ndarray:
    """Weekly seasonal orders are searched once for each spot, and the model then rolls over the test days."""
    warnings.filterwarnings("ignore", "possible convergence problem")
    forecasts = []
    for series in panel.whole.demand.T.astype(float):
        model = AutoARIMA(season_length=7, approximation=True).fit(series[: panel.origins[0] + 1])
        forecasts.append([model.forward(series[: origin + 1], 1)["mean"][0] for origin in panel.origins])
    return np.array(forecasts).T


def xgboost(panel: Panel, seed: int) -> np.ndarray:
    """One model for all spots, on the window's counts and the origin's context."""

    def table(origins: np.ndarray) -> np.ndarray:
        lags = panel.whole.demand[origins[:, None] - np.arange(WINDOW)].swapaxes(1, 2)
        return np.concatenate(np.concatenate([lags, panel.whole.context[origins]], -1))

    def examples(origins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        target = panel.fit.scores[origins + 1].ravel()
        return table(origins)[~np.isnan(target)], target[~np.isnan(target)]

    task = PaperTask(torch.nn.Identity(), panel.fit, panel.training_days, WINDOW, BATCH)
    options = {"n_estimators": 1000, "learning_rate": 0.05, "subsample": 0.8, "early_stopping_rounds": 20}
    model = XGBRegressor(objective="reg:absoluteerror", random_state=seed, **options)
    model.fit(*examples(task.training), eval_set=[examples(task.validation)], verbose=False)
    return model.predict(table(panel.origins)).reshape(len(panel.origins), -1)


def neural(name: str, panel: Panel, seed: int, weights: int) -> np.ndarray:
    """Trained by the loop, batches, loss and early stopping of `dsgat-paper`."""
    network = sized(name, panel, weights, seed)
    task = PaperTask(network, panel.fit, panel.training_days, WINDOW, BATCH)
    curve = train(network, task, replace(SCHEDULE, epochs=panel.epochs), Run(seed), name)
    best = np.argmin([epoch.validation_loss for epoch in curve])
    print(f"{name}: {count_weights(network):,} weights, best at epoch {best}")
    with torch.no_grad():
        return network(panel.whole, panel.origins).numpy()


def main(work: Path, weights: int | None) -> None:
    panel = joblib.load(work / "panel.joblib")
    plain = {"HA": historic_average, "ARIMA": arima, "XGBoost": xgboost}
    (work / "baselines").mkdir(exist_ok=True)
    for seed in range(panel.seeds):
        for name in (*plain, *TABLE_2_WEIGHTS):
            path, started = work / "baselines" / f"{name}-{seed}.npy", time.process_time()
            if path.exists() or (seed and name in ("HA", "ARIMA")):
                continue
            if name in plain:
                scores = plain[name](panel, seed)
            else:
                scores = neural(name, panel, seed, weights or TABLE_2_WEIGHTS[name])
            np.save(path, scores)
            print(f"{name}, seed {seed}: {time.process_time() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
