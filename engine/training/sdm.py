"""How SDM-LSTM learns: three phases, the dual-path loss, and the feedback of residuals (Module C).

The paper cuts one 14-day window for each target. Here a loss is taken at every step of longer segments, which
reads each day about once an epoch, not 14 times.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from engine.core.run import Run
from engine.features.sdm import SdmFeatures
from engine.nn.sdm_lstm import SdmLstmNetwork
from engine.spatial.factors import ERROR, LAG
from engine.spatial.weights import standardise
from engine.training.loop import Schedule, train

SPATIAL = Schedule(epochs=12, patience=3, learning_rate=0.02, decay=0.75)
TEMPORAL = Schedule(epochs=100, patience=10, learning_rate=1e-3, weight_decay=1e-3, decay=0.95)
JOINT = Schedule(epochs=10, patience=3, learning_rate=3e-4, weight_decay=1e-3, decay=0.9)
# The fewest and the most in an epoch.
BATCHES = (8, 48)
# The most spot-days that a pass without gradients reads.
PASS_CELLS = 20_000
LARGEST_NUDGE = np.log(2)
NUDGE_RATE = 2.0


@dataclass(frozen=True)
class SdmTraining:
    """`batch` counts segments of three windows. `spatial_loss` weighs the spatial path's own MSE."""

    spatial: Schedule = SPATIAL
    temporal: Schedule = TEMPORAL
    joint: Schedule = JOINT
    batch: int = 16
    spatial_loss: float = 0.3
    feedback: bool = True


def nudged(weights: sparse.csr_array, nudges: np.ndarray) -> sparse.csr_array:
    """W with each link scaled by the exponential of its nudge, and each row summing to 1 again."""
    return standardise(
        sparse.csr_array((weights.data * np.exp(nudges), weights.indices, weights.indptr), weights.shape)
    )


class SdmTask:
    """Trains on the steps before `split`, and validates on the rest."""

    def __init__(
        self,
        network: SdmLstmNetwork,
        features: SdmFeatures,
        weights: sparse.csr_array,
        rho: float,
        split: int,
        window: int,
        settings: SdmTraining,
    ) -> None:
        self.network, self.features, self.weights, self.rho = network, features, weights, rho
        self.split, self.window, self.settings = split, window, settings
        self.device = network.spatial.coefficients.device
        self._phase = "spatial"

    def run(self, run: Run) -> None:
        """The spatial path with the network fixed, then the network with that path frozen, then both."""
        for self._phase in ("spatial", "temporal", "joint"):
            self.network.spatial.requires_grad_(self._phase != "temporal")
            self.network.temporal.requires_grad_(self._phase != "spatial")
            self._refresh()
            schedule = getattr(self.settings, self._phase)
            train(self.network, self, schedule, run, f"Training sdm-lstm: {self._phase}")
        self._refresh()

    def batches(self, random: np.random.Generator) -> Iterator[tuple[Tensor, Tensor]]:
        length, size = min(3 * self.window, self.split), self.settings.batch
        day, spot = np.nonzero(~np.isnan(self.features.target[: self.split]))
        for _ in range(int(np.clip(len(day) / (length * size), *BATCHES))):
            drawn = random.integers(len(day), size=size)
            starts = np.clip(day[drawn] - random.integers(length, size=size), 0, self.split - length)
            days = starts + np.arange(length)[:, None]
            channels, target = (
                self.features.channels[days, spot[drawn]],
                self.features.target[days, spot[drawn]],
            )
            # The next day's weather and drivers are often not known.
            channels[..., self.features.given] *= random.random((length, size, 1)) < 0.5
            yield self._tensor(channels), self._tensor(target)

    def loss(self, batch: tuple[Tensor, Tensor]) -> Tensor:
        channels, target = batch
        own = _mse(self.network.spatial(channels) - target)
        return _mse(self._forecast(channels) - target) + self.settings.spatial_loss * own

    def validate(self) -> float:
        loss = self._validation_loss()
        if self.settings.feedback and self._phase != "temporal" and self.weights.nnz:
            return self._feed_back(loss)
        return loss

    def validation_residuals(self, given: bool) -> np.ndarray:
        """[day, spot], for an even sample of spots, with the next day's values given or not."""
        days, spots = self.features.target.shape
        stride = -(-(days - self.split) * spots // PASS_CELLS)
        return self._residuals(self.split, days, slice(None, None, stride), given)

    def _validation_loss(self) -> float:
        cases = (False, True) if self.features.sizes[1] else (False,)
        return float(_mse(torch.from_numpy(np.stack([self.validation_residuals(given) for given in cases]))))

    def _feed_back(self, loss: float) -> float:
        """Training residuals re-estimate the error term, then nudge W. Each stays if validation improves."""
        path, features = self.network.spatial, self.features
        days = min(self.split, max(4 * self.window, PASS_CELLS // len(features.region.spots)))
        start, error, lag = self.split - days, features.channel(ERROR), features.channel(LAG)
        residuals = np.nan_to_num(self._residuals(start, self.split, slice(None), given=False))
        channels = features.channels[start : self.split]

        coefficients = path.coefficients.detach().clone()
        errors = channels[..., error]
        coefficients[error] += float(np.vdot(errors, residuals) / (np.vdot(errors, errors) + 1))
        coefficients[error].clamp_(-1, 1)
        # A link gains if its far end, beyond the other neighbours, foretold what the forecast missed.
        signal = np.nan_to_num(features.surprise[start : self.split])
        spot, other = self.weights.tocoo().coords
        pull = sum(missed[spot] * seen[other] for missed, seen in zip(residuals, signal, strict=True))
        pull = (pull - (residuals * channels[..., lag]).sum(axis=0)[spot]) / days
        nudges = path.nudges + NUDGE_RATE * path.coefficients[lag].sign() * self._tensor(pull)

        for state, proposal in (
            (path.coefficients, coefficients),
            (path.nudges, nudges.clamp(-LARGEST_NUDGE, LARGEST_NUDGE)),
        ):
            before = state.clone()
            self._set(state, proposal)
            if (tried := self._validation_loss()) < loss:
                loss = tried
            else:
                self._set(state, before)
        return loss

    def _set(self, state: Tensor, values: Tensor) -> None:
        state.copy_(values)
        if state is self.network.spatial.nudges:
            self._refresh()

    def _refresh(self) -> None:
        self.features.set_factors(nudged(self.weights, self.network.spatial.nudges.cpu().numpy()), self.rho)

    def _residuals(self, start: int, stop: int, spots: slice, given: bool) -> np.ndarray:
        channels = self.features.channels[max(start - self.window, 0) : stop, spots].copy()
        channels[..., self.features.given] *= given
        with torch.no_grad():
            forecast = torch.cat([self._forecast(part) for part in self._tensor(channels).split(256, 1)], 1)
        return self.features.target[start:stop, spots] - forecast[start - stop :].cpu().numpy()

    def _forecast(self, channels: Tensor) -> Tensor:
        # The temporal path gives 0 until it has been trained, so the first phase need not run it.
        return (self.network.spatial if self._phase == "spatial" else self.network)(channels)

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=self.device)


def _mse(errors: Tensor) -> Tensor:
    """Over the errors that are not NaN; 0 with none."""
    known = ~errors.isnan()
    return errors.where(known, 0).square().sum() / known.sum().clamp(min=1)
