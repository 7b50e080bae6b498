"""The open region with its model and forecast. Sessions share them, until the data or the model changes."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st

from dashboard import regions
from engine.api import DEMOS, Source, open_source, shelf_of
from engine.core.days import today_in
from engine.core.forecast import Forecast
from engine.core.spans import HORIZON
from engine.forecasters.base import Forecaster
from engine.jobs.job import Jobs
from engine.simulation.beijing import TIMEZONE
from engine.workspace.store import Workspace

REGIONS_KEPT, RESULTS_KEPT = 3, 96


@dataclass
class _Slot:
    """A click starts a new run while the old one still computes, and the lock lets it wait for that one."""

    lock: Lock = field(default_factory=Lock)
    results: list[Any] = field(default_factory=list)


@dataclass
class _Opened:
    source: Source
    stamp: Hashable
    slot: Callable[[Hashable], _Slot] = field(
        default_factory=lambda: lru_cache(RESULTS_KEPT)(lambda key: _Slot())
    )


def source() -> Source:
    """Raises `InputError` if the region cannot be opened."""
    return _open(regions.address()).source


def cached[**Arguments, Result](
    spinner: str | None = None,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep a function's results with the open region. Arguments must be hashable, and results read-only."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def recall(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            name = function.__code__.co_filename, function.__qualname__
            slot = _open(regions.address()).slot((name, args, *kwargs.items()))
            if not slot.results:
                with st.spinner(spinner) if spinner else nullcontext(), slot.lock:
                    slot.results = slot.results or [function(*args, **kwargs)]
            return slot.results[0]

        return recall

    return decorate


@cached()
def model() -> Forecaster:
    """The model in use: the stored one, or else the pretrained one."""
    return source().model()


@cached("Forecasting…")
def forecast(days: int = HORIZON) -> Forecast:
    """The `days` after the last count."""
    return source().forecast(days, model())


def issue(issued: Forecast) -> None:
    """Record a workspace's forecast. That moves its revision, but is no reason to open it again."""
    opened = _open(regions.address())
    opened.source.issue(issued, model().name)
    opened.stamp = _stamp(opened.source.name)


def _stamp(address: str) -> Hashable:
    """Changes when the data, the models or the encoded reviews may have."""
    data: Hashable
    if address in DEMOS:
        data = today_in(TIMEZONE)
    elif Workspace.is_at(address):
        data = Workspace(address).revision
    else:
        files = sorted(path for path in Path(address).glob("*.*") if path.is_file())
        data = tuple((path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in files)
    shelf = shelf_of(address)
    return data, shelf.current, tuple(shelf.stored.values()), Jobs(shelf).stamp


@st.cache_resource(
    max_entries=REGIONS_KEPT,
    show_spinner="Opening the region…",
    validate=lambda opened: opened.stamp == _stamp(opened.source.name),
)
def _open(address: str) -> _Opened:
    stamp = _stamp(address)
    return _Opened(open_source(address, tell=lambda message: None), stamp)
