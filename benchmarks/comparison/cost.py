"""What a piece of work costs, in either environment."""

import time
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn

Work = Callable[[], object]
FORECAST_ROUNDS = 15


def count_weights(network: nn.Module) -> int:
    return sum(weight.numel() for weight in network.parameters() if weight.requires_grad)


def forecast_costs(networks: Mapping[str, nn.Module], forecasts: Mapping[str, Work]) -> pd.DataFrame:
    """The last three columns of Table 2. Memory is the weights and what a forecast adds to them."""
    weights = pd.Series(networks).map(count_weights)
    latency = in_turn({name: partial(_seconds, work) for name, work in forecasts.items()}, FORECAST_ROUNDS)
    columns = {
        "million weights": weights / 1e6,
        "forecast, ms": 1000 * latency,
        "memory, MB": (4 * weights + pd.Series(forecasts).map(_peak_bytes)) / 1e6,
    }
    return pd.DataFrame(columns)


def in_turn(timers: Mapping[str, Callable[[], float]], rounds: int) -> pd.Series:
    """The median of each timer. They take turns, so that a busy spell of the machine falls on all alike."""
    return pd.DataFrame([{name: timer() for name, timer in timers.items()} for _ in range(rounds)]).median()


def _seconds(work: Work) -> float:
    """CPU time, after one call to warm the caches."""
    work()
    started = time.process_time()
    work()
    return time.process_time() - started


def _peak_bytes(work: Work) -> int:
    """The most that PyTorch's allocator holds at once."""
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True
    ) as profile:
        work()
    events = sorted(profile.profiler.kineto_results.events(), key=lambda event: event.start_ns())
    return int(np.cumsum([event.nbytes() for event in events if event.name() == "[memory]"]).max())
