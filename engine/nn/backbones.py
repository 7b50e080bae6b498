"""The layers that carry a spot's state from day to day (DSGAT-LSTM, Eq. 24 and Table 3)."""

from typing import Literal

from torch import Tensor, nn

BackboneKind = Literal["lstm", "gru", "tcn"]


class Recurrent(nn.Module):
    """An LSTM or a GRU. Shapes: [day, spot, channel] -> [day, spot, hidden]."""

    def __init__(self, cell: nn.RNNBase) -> None:
        super().__init__()
        self.cell = cell

    def forward(self, inputs: Tensor) -> Tensor:
        return self.cell(inputs)[0]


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

    def forward(self, inputs: Tensor) -> Tensor:
        state = self.entry(inputs).permute(1, 2, 0)
        for layer in self.layers:
            state = state + layer(state)
        return state.permute(2, 0, 1)


def build_backbone(kind: BackboneKind, channels: int, hidden: int) -> nn.Module:
    if kind == "tcn":
        return TemporalConvolution(channels, hidden)
    return Recurrent({"lstm": nn.LSTM, "gru": nn.GRU}[kind](channels, hidden))
