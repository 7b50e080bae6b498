"""What the reviews say of each spot, day by day."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from engine.core.region import Region
from engine.reviews.alignment import Alignment, align

# Most reviewers are content, so this is where a spot with few reviews is taken to stand.
COMMON_SENTIMENT = 0.6

Control = Literal["true", "shuffled", "constant"]


@dataclass(frozen=True, eq=False)
class Mood:
    """The aligned daily sentiment s and the weight of the reviews behind it, both [day, spot]."""

    sentiment: np.ndarray
    weight: np.ndarray

    @classmethod
    def from_scores(cls, region: Region, scores: np.ndarray, alignment: Alignment) -> Self:
        return cls(*align(region, scores, alignment))

    def __getitem__(self, days: slice) -> Self:
        return type(self)(self.sentiment[days], self.weight[days])

    def controlled(self, control: Control) -> Self:
        """The paper's checks on the gate (Table 4): the same values on the wrong days, or none at all.

        A shuffled day takes the value of a random earlier one, so that it never tells of the future.
        """
        if control == "true":
            return self
        if control == "constant":
            return type(self)(np.zeros_like(self.sentiment), np.zeros_like(self.weight))
        days = len(self.sentiment)
        earlier = (np.random.default_rng(0).random(days) * np.arange(days)).astype(int)
        return type(self)(self.sentiment[earlier], self.weight[earlier])

    @property
    def usual(self) -> np.ndarray:
        """Each spot's mean sentiment."""
        return ((self.sentiment * self.weight).sum(axis=0) + 3 * COMMON_SENTIMENT) / (
            self.weight.sum(axis=0) + 3
        )

    def departure(self, usual: np.ndarray) -> np.ndarray:
        """How far s is from `usual`. One review is mostly one person's luck, so few count for less."""
        return (self.sentiment - usual) * self.weight / (self.weight + 1)
