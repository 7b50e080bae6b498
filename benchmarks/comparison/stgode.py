"""A small STGODE (Fang, Long, Song and Xie, KDD 2021), which is in no library."""

import numpy as np
import torch
from torch import Tensor, nn

ALPHA, NEIGHBOURS, WARP_DAYS = 0.8, 5, 3
EULER_STEPS, STEP = 4, 0.25


class GraphOde(nn.Module):
    """dH/dt = H ×₁ (Â - I) + H ×₂ (U - I) + H ×₃ (W - I) + H₀, over spots, days and channels, by Euler.

    U and W are P Λ Pᵀ with Λ in [0, 1]. Shapes: [batch, spot, channel, day].
    """

    def __init__(self, links: np.ndarray, channels: int, days: int) -> None:
        super().__init__()
        both = torch.tensor(np.maximum(links, links.T))
        scale = both.sum(1).clamp(min=1e-6).rsqrt()
        self.links = ALPHA / 2 * (torch.eye(len(both)) + scale[:, None] * both * scale)
        self.bases = nn.ParameterList(torch.eye(size) for size in (days, channels))
        self.spectra = nn.ParameterList(torch.full((size,), 0.9) for size in (days, channels))

    def forward(self, start: Tensor) -> Tensor:
        days, channels = (
            (basis * spectrum.clamp(0, 1)) @ basis.T
            for basis, spectrum in zip(self.bases, self.spectra, strict=True)
        )
        state = start
        for _ in range(EULER_STEPS):
            spread = (self.links @ state.flatten(2)).view_as(state) + state @ days + channels @ state
            state = state + STEP * (spread - 3 * state + start)
        return state.relu()


class Block(nn.Module):
    """A graph ODE between two dilated causal convolutions, each with a residual path."""

    def __init__(self, links: np.ndarray, channels: int, days: int) -> None:
        super().__init__()
        self.ode = GraphOde(links, channels, days)
        self.convolutions = nn.ModuleList(nn.Conv1d(channels, channels, 2, dilation=gap) for gap in (1, 2))

    def forward(self, state: Tensor) -> Tensor:
        return self._convolve(self.ode(self._convolve(state, 0)), 1)

    def _convolve(self, state: Tensor, layer: int) -> Tensor:
        padded = nn.functional.pad(state.flatten(0, 1), (layer + 1, 0))
        return (state + self.convolutions[layer](padded).view_as(state)).relu()


class Stgode(nn.Module):
    """Two blocks on the spatial graph and two on the semantic one, joined by their maximum, then an MLP.

    Shapes: counts [batch, day, spot, 1] and context [batch, day, spot, channel] -> [batch, spot, 1].
    """

    def __init__(
        self, spatial: np.ndarray, history: np.ndarray, inputs: int, channels: int, days: int
    ) -> None:
        super().__init__()
        self.entry = nn.Linear(inputs, channels)
        self.branches = nn.ModuleList(
            nn.Sequential(Block(links, channels, days), Block(links, channels, days))
            for links in (spatial, semantic_links(history))
        )
        self.head = nn.Sequential(nn.Linear(days * channels, channels), nn.ReLU(), nn.Linear(channels, 1))

    def forward(self, x: Tensor, u: Tensor) -> Tensor:
        state = self.entry(torch.cat([x, u], -1)).permute(0, 2, 3, 1).contiguous()
        return self.head(torch.maximum(*(branch(state) for branch in self.branches)).flatten(2))


def semantic_links(history: np.ndarray) -> np.ndarray:
    """Link each spot to those whose series [day, spot] lie nearest by dynamic time warping, within a band."""
    spots, band = history.shape[1], 2 * WARP_DAYS + 1
    padded = np.pad(history, ((WARP_DAYS, WARP_DAYS), (0, 0)), constant_values=np.inf)
    # A cell is the cost of the best path to a day of one series and an offset from it in the other.
    costs = np.full((band + 1, spots, spots), np.inf)
    costs[WARP_DAYS] = 0
    for day, values in enumerate(history):
        for offset in range(band):
            best = np.minimum(np.minimum(costs[offset], costs[offset + 1]), costs[offset - 1])
            costs[offset] = best + np.abs(values[:, None] - padded[day + offset])
    distance = costs[WARP_DAYS] + np.diag(np.full(spots, np.inf))
    return (distance.argsort(1).argsort(1) < min(NEIGHBOURS, spots - 1)).astype(np.float32)
