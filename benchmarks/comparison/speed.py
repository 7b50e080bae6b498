"""Size, latency and memory as in Table 2, on a panel in WORK, in the comparison's environment.

Times are CPU time. An epoch is timed for dsgat-paper and the two networks that it must outrun.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import torch
from torch import nn

from benchmarks.comparison.networks import TABLE_2_WEIGHTS, count_weights, sized
from benchmarks.comparison.panel import BATCH, WINDOW, Panel
from engine.core.run import Run
from engine.nn.dsgat_paper import ARCHITECTURE, PaperNetwork
from engine.training.loop import train
from engine.training.paper import SCHEDULE, PaperTask

REPEATS = 30
RIVALS = ("Graph WaveNet", "AGCRN")
# The same number of weights, with more of them in the LSTM.
WIDE_LSTM = replace(ARCHITECTURE, hidden=256, attention=432)


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def peak_bytes(work: Callable[[], object]) -> int:
    """The most that PyTorch's allocator holds at once."""
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True
    ) as profile:
        work()
    events = sorted(profile.profiler.kineto_results.events(), key=lambda event: event.start_ns())
    return int(np.cumsum([event.nbytes() for event in events if event.name() == "[memory]"]).max())


def measure(network: nn.Module, panel: Panel, epoch: bool) -> dict[str, float]:
    @torch.no_grad()
    def forecast() -> None:
        network(panel.latest, np.array([WINDOW - 1]))

    network.eval()
    found = {
        "million weights": count_weights(network) / 1e6,
        "forecast, ms": 1000 * float(np.median([seconds(forecast) for _ in range(REPEATS)])),
        "memory, MB": (4 * count_weights(network) + peak_bytes(forecast)) / 1e6,
    }
    if epoch:
        task = PaperTask(network, panel.fit, panel.training_days, WINDOW, BATCH)
        marks: list[float] = []
        run = Run(report=lambda progress: marks.append(time.process_time()))
        train(network, task, replace(SCHEDULE, epochs=1), run, "Timing")
        found["epoch, s"] = marks[1] - marks[0]
    return found


def main(work: Path) -> None:
    panel = joblib.load(work / "panel.joblib")
    networks = {
        "dsgat-paper": PaperNetwork(ARCHITECTURE, WINDOW),
        "dsgat-paper, 256 units": PaperNetwork(WIDE_LSTM, WINDOW),
        **{name: sized(name, panel, weights) for name, weights in TABLE_2_WEIGHTS.items()},
    }
    rows = {
        name: measure(network, panel, name in RIVALS or isinstance(network, PaperNetwork))
        for name, network in networks.items()
    }
    print(f"{len(panel.proximity)} spots, {panel.training_days} days, {torch.get_num_threads()} threads")
    print(pd.DataFrame(rows).T.round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
