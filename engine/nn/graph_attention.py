"""Attention over each day's neighbours."""

import warnings

import torch
from torch import Tensor, nn

from engine.graph.daily import EPSILON

# As it loads, PyG compiles pooling classes with TorchScript, which PyTorch warns of. None is used here.
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from torch_geometric.nn import MessagePassing
    from torch_geometric.utils import softmax


class EdgeAttention(MessagePassing):
    """Graph attention that favours strong links (DSGAT-LSTM, Eq. 20-23).

        e_ij = LeakyReLU(aᵀ[W_q x_i; W_k x_j] + γ log(A_ij + ε)),    h_i = Σ_j softmax_j(e_ij) W_v x_j

    PyG's stock layers have no γ term. A weight of 0 is no edge, and a spot with no neighbour gets 0. The
    maps are linear, so scores are taken and messages summed in the narrow input, and W_v is applied last.

    Shapes: features [day, spot, channel], neighbours and weights [day, spot, K], h [day, spot, out channel].
    """

    def __init__(self, channels: int, out_channels: int) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.query, self.key, self.value = (nn.Linear(channels, out_channels, bias=False) for _ in range(3))
        self.score = nn.Parameter(torch.randn(2, out_channels) / out_channels**0.5)
        self.edge_strength = nn.Parameter(torch.ones(()))

    def forward(self, features: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        return self.value(self.pool(features, neighbours, weights))

    def pool(self, features: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        """Σ_j α_ij x_j, which is h before W_v."""
        edges, attention = self._attend(features, neighbours, weights)
        return self.propagate(edges, x=features.flatten(0, 1), attention=attention).view_as(features)

    def message(self, x_j: Tensor, attention: Tensor) -> Tensor:
        return attention[:, None] * x_j

    def attention(self, features: Tensor, neighbours: Tensor, weights: Tensor) -> Tensor:
        """α, shaped like `weights`."""
        return torch.zeros_like(weights).masked_scatter(
            weights > 0, self._attend(features, neighbours, weights)[1]
        )

    def _attend(self, features: Tensor, neighbours: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        """Every day's graph as part of one graph over (day, spot) nodes: its edges [2, edge], and their α."""
        days, spots = features.shape[:2]
        day, spot, slot = torch.nonzero(weights > 0, as_tuple=True)
        source, target = day * spots + neighbours[day, spot, slot], day * spots + spot
        nodes = features.flatten(0, 1)
        asks, offers = nodes @ (self.score[0] @ self.query.weight), nodes @ (self.score[1] @ self.key.weight)
        logits = asks.index_select(0, target) + offers.index_select(0, source)
        logits = logits + self.edge_strength * torch.log(weights[day, spot, slot] + EPSILON)
        attention = softmax(nn.functional.leaky_relu(logits, 0.2), target, num_nodes=days * spots)
        return torch.stack([source, target]), attention
