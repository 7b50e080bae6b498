"""`blend`, the default: `dsgat`, with its median drawn toward that of boosted trees."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import torch

from engine.core.forecast import LIKELY
from engine.core.run import Run
from engine.features.view import View
from engine.forecasters.corrector import Settings
from engine.forecasters.dsgat import Dsgat
from engine.training.lessons import Lessons
from engine.training.trees import Trees

PRIOR_SHARE = 0.15
# This many validation days weigh as much as the prior.
DAYS_OF_DOUBT = 250


class Blend(Dsgat):
    """`share` is the trees' weight."""

    name: ClassVar[str] = "blend"

    def __init__(self, settings: Settings | None = None) -> None:
        super().__init__(settings)
        self.trees: Trees | None = None
        self.share = 0.0

    def learn(self, lessons: Lessons, run: Run) -> tuple[str, ...]:
        notes = super().learn(lessons, run)
        self.trees = Trees.fit(lessons, self.settings.boosting, run)
        shares = np.linspace(0, 1, 11)
        losses = np.zeros(len(shares))
        for lesson in lessons.validation:
            own, pull = map(torch.from_numpy, self._parts(lesson.view))
            losses += [
                lesson.segment.loss(own + share * pull) * lesson.segment.weight.sum() for share in shares
            ]
        trust = lessons.days / (lessons.days + DAYS_OF_DOUBT)
        self.share = float(trust * shares[losses.argmin()] + (1 - trust) * PRIOR_SHARE)
        return (*notes, f"The blend is {1 - self.share:.0%} dsgat and {self.share:.0%} boosted trees.")

    def catch_up(self, lessons: Lessons, run: Run) -> None:
        super().catch_up(lessons, run)
        self.trees = self.trees and self.trees.catch_up(lessons, self.settings.boosting, run)

    def quantiles(self, view: View) -> np.ndarray:
        own, pull = self._parts(view)
        return own + self.share * pull

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        learned, arrays = super().state()
        return learned | {"share": self.share, "trees": self.trees and self.trees.text}, arrays

    def restore(self, description: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        super().restore(description, arrays)
        self.share, self.trees = description["share"], description["trees"] and Trees(description["trees"])

    def _parts(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """The network's quantiles, and how far the trees' median is from its own."""
        own = super().quantiles(view)
        middle = own[..., LIKELY]
        return own, ((self.trees.median(view.panel) if self.trees else middle) - middle)[..., None]
