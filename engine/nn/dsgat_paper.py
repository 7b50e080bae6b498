"""The network of `dsgat-paper`."""

from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from engine.features.paper import CONTEXT, PaperFeatures
from engine.nn.dsgat_lstm import Architecture, DsgatLstm
from engine.nn.review_pooling import ReviewPooling
from engine.reviews.reader import CHANNELS

# The paper gives its 0.74 million weights but no widths. These reach that count with the 128 units of
# SDM-LSTM. Most of it is then in linear maps, which change how the network learns, not what it can express.
ARCHITECTURE = Architecture(attention=1144, hidden=128, own_path=False, dropout=0.2)


class PaperNetwork(nn.Module):
    """DSGAT-LSTM as written (Eq. 7-9 and 19-25): x = [y, s, u, c] over a window, then ŷ = w_oᵀ z + b_o.

    Shapes: `PaperFeatures` and origins [origin], which are rows of it -> [origin, spot].
    """

    def __init__(self, architecture: Architecture, window: int) -> None:
        super().__init__()
        self.window = window
        self.pooling = ReviewPooling(CHANNELS, CHANNELS)
        self.body = DsgatLstm(2 + CHANNELS + CONTEXT, architecture)
        self.head = nn.Linear(architecture.hidden, 1)

    def forward(self, features: PaperFeatures, origins: np.ndarray) -> Tensor:
        tensor = partial(torch.as_tensor, device=self.head.bias.device)
        # Windows that overlap share each day's attention.
        days, steps = np.unique(origins + np.arange(1 - self.window, 1)[:, None], return_inverse=True)
        demand, sentiment = tensor(features.demand[days]), tensor(features.sentiment[days])
        if features.reviews:
            embeddings, windows = features.reviews
            pooled = self.pooling(tensor(embeddings), replace(windows, source=windows.source[days]))
        else:
            pooled = demand.new_zeros(*demand.shape, CHANNELS)
        nodes = torch.cat(
            [demand[..., None], sentiment[..., None], pooled, tensor(features.context[days])], -1
        )
        links = tensor(features.graph.neighbours[days]), tensor(features.graph.weights[days])

        heard = torch.cat(self.body.gather(nodes, sentiment, *links), -1)
        sequences = heard.index_select(0, tensor(steps.ravel())).view(self.window, -1, heard.shape[-1])
        state = self.body.backbone(sequences, self.body.widening())[-1]
        return self.head(self.body.dropout(state)).view(len(origins), -1)
