"""The body that `dsgat` and `dsgat-paper` share."""

from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn

from engine.nn.backbones import BackboneKind, build_backbone
from engine.nn.graph_attention import EdgeAttention
from engine.nn.social_gate import SocialGate


@dataclass(frozen=True)
class Architecture:
    """The paper leaves a spot out of its own neighbourhood (Eq. 18, 23), so that it never sees its own
    history. `own_path` gives the LSTM the spot's gated input beside its neighbours' aggregate.

    `signed` attends apart to the negative links of a signed graph.
    """

    attention: int
    hidden: int
    own_path: bool
    dropout: float = 0.0
    backbone: BackboneKind = "lstm"
    signed: bool = False


class DsgatLstm(nn.Module):
    """Gate, graph attention and LSTM (DSGAT-LSTM, Eq. 19-24).

    Shapes: features [day, spot, channel], sentiment [day, spot], neighbours and weights [day, spot, K],
    z [day, spot, hidden].
    """

    def __init__(self, channels: int, architecture: Architecture) -> None:
        super().__init__()
        self.own_path, self.signs = architecture.own_path, (1, -1) if architecture.signed else (1,)
        self.gate = SocialGate(channels)
        self.attentions = nn.ModuleList(EdgeAttention(channels, architecture.attention) for _ in self.signs)
        width = len(self.signs) * architecture.attention + self.own_path * channels
        self.backbone = build_backbone(architecture.backbone, width, architecture.hidden)
        self.dropout = nn.Dropout(architecture.dropout)

    def gather(
        self, features: Tensor, sentiment: Tensor, neighbours: Tensor, weights: Tensor
    ) -> list[Tensor]:
        """The parts of what the backbone reads on each day, before W_v widens them."""
        gated = self.gate(features, sentiment)
        heard = [
            layer.pool(gated, neighbours, sign * weights)
            for sign, layer in zip(self.signs, self._layers, strict=True)
        ]
        return [*heard, gated] if self.own_path else heard

    def fuse(self, features: Tensor, sentiment: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        parts = self.gather(features, sentiment, neighbours, weights)
        heard = [layer.value(part) for layer, part in zip(self._layers, parts, strict=False)]
        return torch.cat([*heard, *parts[len(heard) :]], -1)

    def widening(self) -> Tensor:
        """The linear map from the joined parts of `gather` to what `fuse` gives."""
        maps = [layer.value.weight for layer in self._layers]
        own = torch.diag(torch.ones_like(self.gate.modulation))
        return torch.block_diag(*maps, *([own] if self.own_path else []))

    def attention(self, features: Tensor, sentiment: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        """α on the positive links, shaped like `weights`."""
        return self._layers[0].attention(self.gate(features, sentiment), neighbours, weights)

    def forward(self, features: Tensor, sentiment: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        return self.dropout(self.backbone(self.fuse(features, sentiment, neighbours, weights)))

    @property
    def _layers(self) -> list[EdgeAttention]:
        return cast(list[EdgeAttention], list(self.attentions))
