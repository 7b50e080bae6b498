"""How `dsgat-paper` learns: batches of sliding windows, and the mean absolute error (Eq. 26, 28)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from engine.features.paper import PaperFeatures
from engine.training.loop import Schedule
from engine.training.losses import absolute_error

SCHEDULE = Schedule(epochs=200, patience=20, learning_rate=1e-3, weight_decay=1e-5, clip=5.0)
# A window holds every spot, so a large region takes fewer of them: this many windows × spots at most.
BATCH_CELLS, EPOCH_CELLS = 4096, 100_000


@dataclass
class PaperTask:
    """Trains on the targets in the first `training_days` of `features`, and validates on the rest.

    `network` maps the features and some origins to z-scores [origin, spot].
    """

    network: nn.Module
    features: PaperFeatures
    training_days: int
    window: int
    batch: int

    def __post_init__(self) -> None:
        spots = self.features.scores.shape[1]
        origins = np.flatnonzero(~np.isnan(self.features.scores[1:]).all(axis=1))
        origins = origins[origins >= self.window - 1]
        held_out = origins + 1 >= self.training_days
        self.training, validation = origins[~held_out], origins[held_out]
        self.validation = validation[:: 1 + 4 * len(validation) * spots // EPOCH_CELLS]
        self._size, self._most = min(self.batch, max(BATCH_CELLS // spots, 1)), EPOCH_CELLS // spots

    def batches(self, random: np.random.Generator) -> list[np.ndarray]:
        return self._in_batches(random.permutation(self.training)[: self._most])

    def loss(self, batch: np.ndarray) -> Tensor:
        return self._error(self.network(self.features, batch), batch)

    def validate(self) -> float:
        forecasts = [self.network(self.features, batch) for batch in self._in_batches(self.validation)]
        return float(self._error(torch.cat(forecasts), self.validation))

    def _in_batches(self, origins: np.ndarray) -> list[np.ndarray]:
        return np.split(origins, range(self._size, len(origins), self._size))

    def _error(self, forecast: Tensor, origins: np.ndarray) -> Tensor:
        return absolute_error(forecast, forecast.new_tensor(self.features.scores[origins + 1]))
