"""One run of a study: a variant of a model, with one seed, through the backtest."""

import threading
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from engine.core.errors import InputError
from engine.core.folders import written_whole
from engine.core.phrases import counted
from engine.core.region import Region
from engine.core.run import Progress, Run
from engine.core.spans import SHORTEST_HISTORY, require_history
from engine.evaluation.backtest import Backtest
from engine.forecasters.base import model_class

NEXT_DAY = Backtest(horizon=1, fit=False)
# PyTorch has one seed for a process, so the threads of a Dask worker must take turns.
_TURN = threading.Lock()

Need = Literal["coordinates", "reviews", "encoded review texts", "drivers", "flows", "dated flows"]


@dataclass(frozen=True)
class Budget:
    """How much a study runs. `epochs` caps every stage of training, and `days` the history that a fit reads.

    With neither, each model trains as its paper says. The test days never change.
    """

    seeds: int = 5
    epochs: int | None = None
    days: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.seeds <= 100 or (self.epochs is not None and self.epochs < 1):
            raise InputError("A study takes 1 to 100 seeds, and at least 1 epoch.")
        if self.days is not None and self.days < 2 * SHORTEST_HISTORY:
            raise InputError(f"A study trains on at least {2 * SHORTEST_HISTORY} days, not {self.days}.")

    def __str__(self) -> str:
        epochs = f"an epoch cap of {self.epochs}" if self.epochs else "full training"
        days = f"the last {self.days:,} days" if self.days else "all days"
        return f"{counted(self.seeds, 'seed')}, {epochs}, on {days} before the test"


@dataclass(frozen=True)
class Variant:
    """A row of a study: a model and its settings, or its defaults. Rows of one `group` are read together.

    `encoder` replaces the region's, and `last_day` ends the history early.
    """

    label: str
    model: str
    settings: Any = None
    group: str = ""
    needs: Need | None = None
    encoder: str | None = None
    last_day: pd.Timestamp | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    """Next-day `forecasts`, and the losses of each epoch."""

    forecasts: pd.DataFrame
    curve: list[dict[str, Any]] = field(default_factory=list)

    def save(self, path: Path) -> None:
        table = self.forecasts.copy()
        table.attrs["curve"] = self.curve
        with written_whole(path) as draft:
            table.to_parquet(draft)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = pd.read_parquet(path)
        return cls(table, table.attrs.pop("curve"))


@dataclass(frozen=True)
class Trial:
    """All that decides an outcome besides the region, so equal trials are run once."""

    model: str
    settings: Any
    last_day: pd.Timestamp | None
    days: int | None
    seed: int

    @classmethod
    def of(cls, variant: Variant, budget: Budget, seed: int) -> Self:
        settings = _capped(variant.settings or model_class(variant.model)().settings, budget.epochs)
        return cls(variant.model, settings, variant.last_day, budget.days, seed)

    def run(self, region: Region, run: Run) -> Outcome:
        region = region.until(self.last_day) if self.last_day else region
        require_history(region, 2 * SHORTEST_HISTORY, "A study")
        curve = []

        def report(progress: Progress) -> None:
            if progress.validation_loss is not None:
                curve.append(vars(progress))
            run.report(progress)

        history, seeded = training_history(region, self.days), Run(self.seed, run.device, report)
        with _TURN:
            model = model_class(self.model)(self.settings).fit(history, seeded)  # type: ignore[call-arg]
            return Outcome(NEXT_DAY.run(model, region, seeded), curve)


def training_history(region: Region, days: int | None) -> Region:
    """What the backtest fits on, or its latest `days`."""
    history = region.until(NEXT_DAY.origins(region)[0])
    return replace(history, visits=history.visits[-days:], stated=history.stated[-days:]) if days else history


def _capped(settings: Any, epochs: int | None) -> Any:
    if epochs is None or not is_dataclass(settings) or isinstance(settings, type):
        return settings
    values = {part.name: _capped(getattr(settings, part.name), epochs) for part in fields(settings)}
    return replace(
        settings, **values | ({"epochs": min(values["epochs"], epochs)} if "epochs" in values else {})
    )
