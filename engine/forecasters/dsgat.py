"""`dsgat`: the pretrained DSGAT-LSTM, which forecasts at once and can be fine-tuned."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch

from engine.core.run import Run
from engine.features.baseline import Baseline
from engine.features.view import View
from engine.forecasters.corrector import Corrector, Settings
from engine.forecasters.store import part, prefixed, read_arrays
from engine.nn.dsgat import AdaptedNetwork, DsgatNetwork
from engine.nn.state import load_arrays, to_arrays
from engine.training.fine_tuning import SHARED
from engine.training.lessons import Lessons

PRETRAINED = Path(__file__).with_name("pretrained")


class Dsgat(Corrector):
    """`factors` names the spatial factors and drivers that validation kept."""

    name: ClassVar[str] = "dsgat"

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(settings)
        self.factors: tuple[str, ...] = ()
        self._tuned = False
        self.network = AdaptedNetwork(DsgatNetwork(), 0).eval()
        load_arrays(self.network.shared, read_arrays(PRETRAINED))

    def learn(self, lessons: Lessons, run: Run) -> tuple[str, ...]:
        offered = lessons.training[0].view.factors
        self.factors = offered.names if offered else ()
        torch.manual_seed(run.seed)
        self.network = AdaptedNetwork(self.network.shared, len(self.factors))
        gains = self.settings.fine_tuning.run(self.network, lessons, run)
        self._tuned = gains[SHARED] > 0
        return tuple(
            f"{stage}: kept, for {gain:.1%} less error on the validation days."
            if gain
            else f"{stage}: left out, with no gain on the validation days."
            for stage, gain in gains.items()
        )

    def catch_up(self, lessons: Lessons, run: Run) -> None:
        if self._tuned:
            self.settings.fine_tuning.catch_up(self.network, lessons, run)

    def view(self, baseline: Baseline) -> View:
        reader = self.reader if self.network.reviews.adapter.active else None
        return View.build(
            baseline, self.settings.signals, reader, self.factors if self.network.factors.active else ()
        )

    def quantiles(self, view: View) -> np.ndarray:
        with torch.no_grad():
            return self.network(view).numpy()

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"factors": self.factors}, prefixed("network", to_arrays(self.network))

    def restore(self, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        self.factors = tuple(description["factors"])
        self.network = AdaptedNetwork(self.network.shared, len(self.factors))
        load_arrays(self.network, part("network", arrays))
