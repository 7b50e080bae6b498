"""The layers that carry a spot's state from day to day (DSGAT-LSTM, Eq. 24 and Table 3).

Each starts with a linear map. So `layer(inputs, widening)` equals `layer(inputs @ widening.T)`, at the cost
of one product of the two matrices in place of one for each day and spot.
"""

from typing import Literal

import torch
from torch import Tensor, nn

BackboneKind = Literal["lstm", "gru", "tcn"]


class Recurrent(nn.Module):
    """An LSTM or a GRU. Shapes: [day, spot, channel] -> [day, spot, hidden]."""

    def __init__(self, cell: nn.RNNBase) -> None:
        super().__init__()
        self.cell = cell

    def forward(self, inputs: Tensor, widening: Tensor | None = None) -> Tensor:
        if widening is None:
            return self.cell(inputs)[0]
        if not inputs.is_cpu:
            # cuDNN wants the cell's weights in the one block of memory where it put them.
            return self.cell(inputs @ widening.T)[0]
        entry, *others = self.cell.parameters()
        start = inputs.new_zeros(1, inputs.shape[1], self.cell.hidden_size)
        # Weights, has biases, layers, dropout, training, bidirectional, batch first.
        rest = [entry @ widening, *others], True, 1, 0.0, self.training, False, False
        if isinstance(self.cell, nn.LSTM):
            return torch.lstm(inputs, (start, start), *rest)[0]
        return torch.gru(inputs, start, *rest)[0]


class TemporalConvolution(nn.Module):
    """Causal, dilated convolutions over 16 days. Shapes: [day, spot, channel] -> [day, spot, hidden]."""

    def __init__(self, channels: int, hidden: int) -> None:
        super().__init__()
        self.entry = nn.Linear(channels, hidden)
        self.layers = nn.ModuleList(
            nn.Sequential(
                nn.ConstantPad1d((gap, 0), 0), nn.Conv1d(hidden, hidden, 2, dilation=gap), nn.ReLU()
            )
            for gap in (1, 2, 4, 8)
        )

    def forward(self, inputs: Tensor, widening: Tensor | None = None) -> Tensor:
        entry = self.entry.weight if widening is None else self.entry.weight @ widening
        state = nn.functional.linear(inputs, entry, self.entry.bias).permute(1, 2, 0)
        for layer in self.layers:
            state = state + layer(state)
        return state.permute(2, 0, 1)


def build_backbone(kind: BackboneKind, channels: int, hidden: int) -> nn.Module:
    if kind == "tcn":
        return TemporalConvolution(channels, hidden)
    return Recurrent({"lstm": nn.LSTM, "gru": nn.GRU}[kind](channels, hidden))
