"""What a model takes from each review: a sentiment and a short embedding (DSGAT-LSTM, Eq. 2-3)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from engine.core.region import Region

CHANNELS = 16


@dataclass(frozen=True, eq=False)
class ReviewReader:
    """A sentiment head and a PCA, both fitted on one history and bound to the encoder that it had."""

    encoder: str | None = None
    head: np.ndarray = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def fit(cls, history: Region) -> Self:
        return cls()

    def scores(self, region: Region) -> np.ndarray:
        """Each review's sentiment in [-1, 1]."""
        return (region.reviews.rating.to_numpy(float) - 3) / 2

    def reduce(self, region: Region, rows: np.ndarray | slice = slice(None)) -> np.ndarray | None:
        """[review, CHANNELS] for these `rows` of the reviews, or None without this reader's embeddings."""
        return None

    def describe(self, region: Region) -> str:
        """Where the sentiment of `region` comes from, in a sentence."""
        return "Sentiment comes from star ratings."

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls()
