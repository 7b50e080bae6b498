"""Time the default model beside Amazon's Chronos-2, on one dataset and in one run.

    python benchmarks/against_chronos.py DATASET_FOLDER PYTHON

PYTHON is the interpreter of an environment with `chronos-forecasting`. Both sides forecast 14 days for every
spot from a loaded model, at the backtest's origins in turn. Origins of one fortnight share their factorised
kernels, so a forecast is also timed with none kept.
Chronos-2 reads 1,024 days and the calendar. Its backtest is its median forecast times the origins.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from engine.api import open_source
from engine.core.ahead import Ahead
from engine.core.run import Run
from engine.core.spans import HORIZON
from engine.evaluation.backtest import Backtest
from engine.features.kernels import factorise
from engine.forecasters.blend import Blend

TIMED_ORIGINS = 15
PEER = """
import sys, time, numpy
from chronos import Chronos2Pipeline

data, pipeline, seconds = numpy.load(sys.argv[1]), Chronos2Pipeline.from_pretrained("amazon/chronos-2"), []
for end in data["ends"]:
    past, ahead = slice(max(end - 1024, 0), end), slice(end, end + 14)
    task = {
        "target": data["visits"][:, past],
        "past_covariates": {name: data[name][past] for name in ("holiday", "day_off")},
        "future_covariates": {name: data[name][ahead] for name in ("holiday", "day_off")},
    }
    start = time.perf_counter()
    pipeline.predict_quantiles([task], prediction_length=14, quantile_levels=[0.1, 0.5, 0.9])
    seconds.append(time.perf_counter() - start)
print(numpy.median(seconds))
"""


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(part) for part in command], check=True, capture_output=True)
    return time.perf_counter() - start


def main(folder: str, python: str, scratch: Path) -> None:
    region, scenicast = open_source(folder).region, Path(sys.executable).with_name("scenicast")
    origins = Backtest().origins(region)
    model = Blend().fit(region.until(origins[0]), Run())

    def forecast(origin: pd.Timestamp) -> float:
        start, history = time.perf_counter(), region.until(origin)
        model.predict(history, Ahead.from_region(history, HORIZON)).to_frame()
        return time.perf_counter() - start

    def cold(origin: pd.Timestamp) -> float:
        factorise.cache_clear()
        return forecast(origin)

    cases = {
        "at a new origin, the mean": np.mean(list(map(forecast, origins[:TIMED_ORIGINS]))),
        "with no kernels kept, the median": np.median(list(map(cold, origins[:TIMED_ORIGINS]))),
    }

    days = region.calendar.days(region.dates)
    inputs = {"visits": region.visits.T, "holiday": days.holiday, "day_off": days.day_off}
    ends = region.dates.get_indexer(origins[:TIMED_ORIGINS]) + 1
    np.savez(
        scratch / "inputs.npz",
        ends=ends,
        **{name: table.to_numpy(np.float32) for name, table in inputs.items()},
    )
    theirs = float(subprocess.check_output([python, "-c", PEER, scratch / "inputs.npz"]))
    for case, ours in cases.items():
        print(f"{case}: {ours:.3f} s, Chronos-2 {theirs:.2f} s, {theirs / ours:.1f} times as fast")

    ours, theirs = seconds(scenicast, "backtest", folder, "--out", "-"), theirs * len(origins)
    print(f"the backtest: {ours:.0f} s, Chronos-2 {theirs:.0f} s, {theirs / ours:.1f} times as fast")
    first = min(seconds(scenicast, "forecast", folder, "--out", "-") for _ in range(3))
    floor = min(seconds(sys.executable, "-c", "import torch_geometric.nn") for _ in range(3))
    print(f"a first forecast by command: {first:.1f} s, importing torch_geometric.nn {floor:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], Path(scratch))
