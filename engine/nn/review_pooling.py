"""Attention over each day's reviews."""

import numpy as np
import torch
from torch import Tensor, nn

from engine.reviews.alignment import EPSILON, ReviewWindows


class ReviewPooling(nn.Module):
    """Pool review embeddings into one vector for each spot and day (DSGAT-LSTM, Eq. 7-8).

        π_k ∝ w_k · exp(q_rᵀ tanh(W_r e_k)),    u = Σ π_k e_k

    A day without reviews keeps the last u, and u is 0 before a spot's first. q_r starts at 0, where π follows
    recency alone.

    Shapes: embeddings [review, channel], one row for each of `windows.reviews`; u [day, spot, channel].
    """

    def __init__(self, channels: int, attention_channels: int) -> None:
        super().__init__()
        self.project = nn.Linear(channels, attention_channels, bias=False)
        self.query = nn.Parameter(torch.zeros(attention_channels))

    def salience(self, embeddings: Tensor) -> Tensor:
        """exp(q_rᵀ tanh(W_r e_k)) for each [review]: its pull on any day, recency aside."""
        return torch.exp(torch.tanh(self.project(embeddings)) @ self.query)

    def weights(self, embeddings: Tensor, windows: ReviewWindows) -> Tensor:
        """π for each [pair] of `windows`."""
        if len(embeddings) != len(windows.reviews):
            raise ValueError("Pass one embedding for each of `windows.reviews`.")
        raw = _take(self.salience(embeddings), windows.review)
        raw = raw * torch.as_tensor(windows.weight, dtype=raw.dtype, device=raw.device)
        return raw / (_take(_sum_by_window(raw, windows), windows.window) + EPSILON)

    def forward(self, embeddings: Tensor, windows: ReviewWindows) -> Tensor:
        weighted = self.weights(embeddings, windows)[:, None] * _take(embeddings, windows.review)
        return _take(_sum_by_window(weighted, windows), windows.source)


def _take(values: Tensor, rows: np.ndarray) -> Tensor:
    # Unlike `values[rows]`, index_select has a gradient that is repeatable on a CPU with several threads.
    taken = values.index_select(0, torch.as_tensor(rows.ravel(), device=values.device))
    return taken.reshape(*rows.shape, *values.shape[1:])


def _sum_by_window(values: Tensor, windows: ReviewWindows) -> Tensor:
    totals = values.new_zeros(windows.size, *values.shape[1:])
    return totals.index_add(0, torch.as_tensor(windows.window, device=values.device), values)
