"""The yardstick that managers already use."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from engine.core.ahead import Ahead
from engine.core.forecast import LIKELY, Forecast
from engine.core.region import Region
from engine.core.run import Run
from engine.core.spans import require_history
from engine.core.trailing import carry_forward
from engine.forecasters.store import write_model


@dataclass
class LastWeek:
    """Repeat the latest count reported for the same weekday, whatever it was. It has no ranges."""

    name: ClassVar[str] = "last-week"
    notes: ClassVar[tuple[str, ...]] = ()
    settings: None = None

    def fit(self, history: Region, run: Run) -> Self:
        return self

    def predict(self, history: Region, ahead: Ahead) -> Forecast:
        require_history(history, 7)
        week = carry_forward(history.visits.to_numpy(), step=7)[-7:]
        demand = np.full((len(ahead.dates), len(history.spots), 3), np.nan)
        demand[..., LIKELY] = week[np.arange(len(demand)) % 7]
        return Forecast(history.origin, history.spot_ids, demand, np.full(demand.shape[:2], np.inf))

    def uses(self, name: str) -> bool:
        return False

    def save(self, folder: Path) -> None:
        write_model(folder, self.name, {}, {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls()
