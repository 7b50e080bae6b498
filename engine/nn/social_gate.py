"""The gate through which reviews reach the network."""

import torch
from torch import Tensor, nn


class SocialGate(nn.Module):
    """Let review sentiment turn input channels up or down (DSGAT-LSTM, Eq. 19).

        g = σ(ω s + b),    x̃ = x ⊙ (1 + g m)

    g is a monotone function of s alone and starts near 0.5, so read it together with the size of m.

    Shapes: features [day, spot, channel], sentiment [day, spot].
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.slope = nn.Parameter(torch.ones(()))
        self.bias = nn.Parameter(torch.zeros(()))
        self.modulation = nn.Parameter(torch.zeros(channels))

    def opening(self, sentiment: Tensor) -> Tensor:
        return torch.sigmoid(self.slope * sentiment + self.bias)

    def forward(self, features: Tensor, sentiment: Tensor) -> Tensor:
        return features * (1 + self.opening(sentiment)[..., None] * self.modulation)
