"""The SDM-LSTM network."""

import torch
from torch import Tensor, nn

from engine.nn.spatial_gate import SpatialGate

EMBEDDING = 16
HEAD = 64


class SpatialPath(nn.Module):
    """The spatial model as a forecast: tomorrow is linear in today's y, X, WY, WX and Wξ (Eq. 2-3, a day on).

    `nudges` holds the log of a factor for each link of W. The feedback of Module C moves it, not a gradient.
    """

    nudges: Tensor

    def __init__(self, channels: int, links: int) -> None:
        super().__init__()
        self.coefficients = nn.Parameter(torch.zeros(channels))
        self.register_buffer("nudges", torch.zeros(links))

    def forward(self, channels: Tensor) -> Tensor:
        return channels @ self.coefficients


class TemporalPath(nn.Module):
    """A spatial gate, two LSTM layers and an MLP head (Module B, Eq. 4-6). Untrained, it gives 0.

    Values given for the next day go to the head alone, so that the state is the same with or without them.
    """

    def __init__(self, sizes: tuple[int, int, int], units: int, dropout: float) -> None:
        super().__init__()
        inputs, given, factors = self.sizes = sizes
        self.gate = SpatialGate(inputs, factors, EMBEDDING)
        self.lstm = nn.LSTM(inputs + EMBEDDING, units, num_layers=2, dropout=dropout)
        self.dropout = nn.Dropout(dropout)
        self.hidden, self.out = nn.Linear(units + inputs + given, HEAD), nn.Linear(HEAD, 1, bias=False)
        nn.init.zeros_(self.out.weight)

    def forward(self, channels: Tensor) -> Tensor:
        inputs, given, factors = channels.split(self.sizes, -1)
        states = self.dropout(self.lstm(self.gate(inputs, factors))[0])
        return self.out(self.hidden(torch.cat([states, inputs, given], -1)).relu())[..., 0]


class SdmLstmNetwork(nn.Module):
    """The next day's surprise at every step: the spatial path's forecast, corrected by the temporal path.

    Shapes: channels [day, spot, channel], which are inputs, given values and factors in the numbers `sizes`;
    the result is [day, spot]. Spots meet only in the factors, so no weight belongs to one spot.
    """

    def __init__(self, sizes: tuple[int, int, int], links: int, units: int, dropout: float) -> None:
        super().__init__()
        self.spatial = SpatialPath(sum(sizes), links)
        self.temporal = TemporalPath(sizes, units, dropout)

    def forward(self, channels: Tensor) -> Tensor:
        return self.spatial(channels) + self.temporal(channels)
