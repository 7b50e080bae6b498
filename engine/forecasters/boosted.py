"""`boosted`: LightGBM on the features of `dsgat`, with no graph and no pretraining."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from engine.core.run import Run
from engine.features.view import View
from engine.forecasters.corrector import Corrector, Settings
from engine.training.lessons import Lessons
from engine.training.trees import Trees

# The baseline's 80% range before calibration, in mean absolute errors: that of a Laplace law.
RANGE = np.array([-1.6, 0, 1.6])


class Boosted(Corrector):
    """Until it is fitted, it gives the baseline."""

    name: ClassVar[str] = "boosted"

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(settings)
        self.trees: Trees | None = None

    def learn(self, lessons: Lessons, run: Run) -> tuple[str, ...]:
        self.trees = Trees.fit(lessons, self.settings.boosting, run)
        return ()

    def catch_up(self, lessons: Lessons, run: Run) -> None:
        self.trees = self.trees and self.trees.catch_up(lessons, self.settings.boosting, run)

    def quantiles(self, view: View) -> np.ndarray:
        panel = view.panel
        median = self.trees.median(panel) if self.trees else panel.effects.numpy()
        return median[..., None] + panel.width.numpy()[..., None] * RANGE

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return {"trees": self.trees and self.trees.text}, {}

    def restore(self, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        self.trees = description["trees"] and Trees(description["trees"])
