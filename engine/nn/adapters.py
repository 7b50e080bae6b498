"""The way in for inputs that pretraining cannot know."""

import torch
from torch import Tensor, nn

from engine.features.local import ReviewVectors
from engine.nn.review_pooling import ReviewPooling
from engine.reviews.reader import CHANNELS


class Adapter(nn.Module):
    """Add a region's own inputs to the node features. It starts at zero, where it changes nothing.

    Shapes: features [day, spot, channel], inputs [as many days or fewer, spot, input]; their last days match.
    """

    def __init__(self, inputs: int, channels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(inputs, channels))

    @property
    def active(self) -> bool:
        return bool(self.weight.any())

    def forward(self, features: Tensor, inputs: Tensor) -> Tensor:
        return features + nn.functional.pad(
            inputs @ self.weight, (0, 0, 0, 0, len(features) - len(inputs), 0)
        )


class ReviewAdapter(nn.Module):
    """The pooled reviews u as node features (DSGAT-LSTM, Eq. 7-9)."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.pooling = ReviewPooling(CHANNELS, CHANNELS)
        self.adapter = Adapter(CHANNELS, channels)

    def forward(self, features: Tensor, reviews: ReviewVectors) -> Tensor:
        return self.adapter(features, self.pooling(reviews.embeddings, reviews.windows))
