"""Size, latency and memory as in Table 2, on a panel in WORK, in the comparison's environment.

An epoch is timed for dsgat-paper and the two networks that it must outrun.
"""

import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import torch
from torch import nn

from benchmarks.comparison.cost import in_turn, peak_bytes, seconds
from benchmarks.comparison.networks import TABLE_2_WEIGHTS, count_weights, sized
from benchmarks.comparison.panel import BATCH, WINDOW, Panel
from engine.core.run import Run
from engine.nn.dsgat_paper import ARCHITECTURE, PaperNetwork
from engine.training.loop import train
from engine.training.paper import SCHEDULE, PaperTask

FORECAST_ROUNDS, EPOCH_ROUNDS = 15, 3
RIVALS = ("Graph WaveNet", "AGCRN")
# The same number of weights, with more of them in the LSTM.
WIDE_LSTM = replace(ARCHITECTURE, hidden=256, attention=432)


@torch.no_grad()
def forecast(network: nn.Module, panel: Panel) -> None:
    network(panel.latest, np.array([WINDOW - 1]))


def epoch_seconds(network: nn.Module, panel: Panel) -> float:
    """CPU time from one validation's end to the next's."""
    task = PaperTask(network, panel.fit, panel.training_days, WINDOW, BATCH)
    marks: list[float] = []
    run = Run(report=lambda progress: marks.append(time.process_time()))
    train(network, task, replace(SCHEDULE, epochs=1), run, "Timing")
    return marks[1] - marks[0]


def main(work: Path) -> None:
    panel = joblib.load(work / "panel.joblib")
    own = {
        "dsgat-paper": PaperNetwork(ARCHITECTURE, WINDOW),
        "dsgat-paper, 256 units": PaperNetwork(WIDE_LSTM, WINDOW),
    }
    networks = own | {name: sized(name, panel, weights) for name, weights in TABLE_2_WEIGHTS.items()}
    forecasts = {name: partial(forecast, network.eval(), panel) for name, network in networks.items()}
    weights = pd.Series({name: count_weights(network) for name, network in networks.items()})
    latency = in_turn({name: partial(seconds, work) for name, work in forecasts.items()}, FORECAST_ROUNDS)
    epochs = {name: partial(epoch_seconds, networks[name], panel) for name in (*own, *RIVALS)}
    table = {
        "million weights": weights / 1e6,
        "forecast, ms": 1000 * latency,
        "memory, MB": (4 * weights + pd.Series(forecasts).map(peak_bytes)) / 1e6,
        "epoch, s": in_turn(epochs, EPOCH_ROUNDS),
    }
    print(f"{len(panel.proximity)} spots, {panel.training_days} days, {torch.get_num_threads()} threads")
    print(pd.DataFrame(table, list(networks)).round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
