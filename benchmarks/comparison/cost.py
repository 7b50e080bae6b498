"""What a piece of work costs, in either environment."""

import time
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import torch

Work = Callable[[], object]


def in_turn(timers: Mapping[str, Callable[[], float]], rounds: int) -> pd.Series:
    """The median of each timer. They take turns, so that a busy spell of the machine falls on all alike."""
    return pd.DataFrame([{name: timer() for name, timer in timers.items()} for _ in range(rounds)]).median()


def seconds(work: Work) -> float:
    """CPU time, after one call to warm the caches."""
    work()
    started = time.process_time()
    work()
    return time.process_time() - started


def peak_bytes(work: Work) -> int:
    """The most that PyTorch's allocator holds at once."""
    with torch.profiler.profile(
        activities=[torch.profiler.ProfilerActivity.CPU], profile_memory=True
    ) as profile:
        work()
    events = sorted(profile.profiler.kineto_results.events(), key=lambda event: event.start_ns())
    return int(np.cumsum([event.nbytes() for event in events if event.name() == "[memory]"]).max())
