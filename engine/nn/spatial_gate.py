"""Let each day decide how much its spatial factors count."""

import torch
from torch import Tensor, nn


class SpatialGate(nn.Module):
    """x* = x ⊕ (σ(W[x; e]) ⊙ e), where e embeds the spatial factors s (SDM-LSTM, Eq. 5 and Module B).

    The paper names the gate but gives no equation for it.

    Shapes: inputs [..., input], factors [..., factor]; the result is [..., input + embedding].
    """

    def __init__(self, inputs: int, factors: int, embedding: int) -> None:
        super().__init__()
        self.embed = nn.Linear(factors, embedding)
        self.gate = nn.Linear(inputs + embedding, embedding)

    def forward(self, inputs: Tensor, factors: Tensor) -> Tensor:
        embedded = self.embed(factors)
        gate = self.gate(torch.cat([inputs, embedded], -1)).sigmoid()
        return torch.cat([inputs, gate * embedded], -1)
