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
import torch
from torch import nn

from benchmarks.comparison.cost import forecast_costs, in_turn
from benchmarks.comparison.networks import TABLE_2_WEIGHTS, sized
from benchmarks.comparison.panel import BATCH, WINDOW, Panel
from engine.core.run import Run
from engine.nn.dsgat_paper import ARCHITECTURE, PaperNetwork
from engine.training.loop import train
from engine.training.paper import SCHEDULE, PaperTask

EPOCH_ROUNDS = 3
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
    epochs = {name: partial(epoch_seconds, networks[name], panel) for name in (*own, *RIVALS)}
    table = forecast_costs(networks, forecasts)
    table["epoch, s"] = in_turn(epochs, EPOCH_ROUNDS)
    print(f"{len(panel.proximity)} spots, {panel.training_days} days, {torch.get_num_threads()} threads")
    print(table.round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
