"""The network of `dsgat`."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from engine.features.panel import EFFECTS, Panel
from engine.features.view import View
from engine.nn.adapters import Adapter, ReviewAdapter
from engine.nn.dsgat_lstm import Architecture, DsgatLstm
from engine.nn.quantile_head import QuantileHead

PAST, STATE, AHEAD, REFERENCES = 16, 33, 27, 34
ARCHITECTURE = Architecture(attention=16, hidden=48, own_path=True)
HEAD = 128
# The direct path is one weight for each input, so it has further to go than the others.
SHIFT_PACE = 4


class DsgatNetwork(nn.Module):
    """DSGAT-LSTM with a quantile head. No weight belongs to one spot or one country.

    Shapes: a `Panel` -> [origin, spot, lead, quantile].
    """

    def __init__(self, architecture: Architecture = ARCHITECTURE) -> None:
        super().__init__()
        self.body = DsgatLstm(PAST, architecture)
        self.head = QuantileHead(architecture.hidden + PAST + STATE, AHEAD, REFERENCES, EFFECTS, HEAD)

    def forward(self, panel: Panel) -> Tensor:
        past, origins = panel.past, len(panel.state)
        memory = self.body(past, panel.sentiment, panel.neighbours, panel.weights)
        state = torch.cat([memory[-origins:], past[-origins:], panel.state], -1)
        return self.head(state, panel.ahead, panel.references, panel.width)


class AdaptedNetwork(nn.Module):
    """The network for one region: the `shared` one, behind adapters for its reviews and its `factors`."""

    def __init__(self, shared: DsgatNetwork, factors: int) -> None:
        super().__init__()
        self.shared = shared
        self.reviews = ReviewAdapter(PAST + 1)
        self.factors = Adapter(factors, PAST + 1)

    def adapt(self, view: View) -> tuple[Panel, Tensor]:
        """The panel with the region's own inputs in its node features, and how they shift the next day.

        The shared network reads its channels as it was taught to, so a new cause needs a path of its own.
        """
        past = nn.functional.pad(view.panel.past, (0, 1))
        if view.reviews:
            past = self.reviews(past, view.reviews)
        if view.factors:
            past = self.factors(past, view.factors.values)
        return replace(view.panel, past=past[..., :-1]), SHIFT_PACE * past[-len(view.panel.state) :, :, -1]

    def forward(self, view: View) -> Tensor:
        panel, shift = self.adapt(view)
        return self.shared(panel) + (shift[..., None] * panel.nearness)[..., None]
