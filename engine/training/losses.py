"""Losses that skip masked days."""

import torch
from torch import Tensor

from engine.core.forecast import QUANTILES


def pinball(quantiles: Tensor, actual: Tensor, weight: Tensor, sold_out: Tensor) -> Tensor:
    """The weighted mean quantile loss. `quantiles` has one more axis than the rest; a masked day weighs 0."""
    levels = quantiles.new_tensor(list(QUANTILES.values()))
    miss = actual[..., None] - quantiles
    # A sold-out day shows the cap, not the demand, so it only bounds the forecast from below.
    miss = torch.where(sold_out[..., None], miss.clamp(min=0), miss)
    loss = torch.maximum(levels * miss, (levels - 1) * miss).mean(-1)
    return (loss * weight).sum() / weight.sum().clamp(min=1e-9)


def absolute_error(forecast: Tensor, actual: Tensor) -> Tensor:
    """The mean over the days where `actual` is not NaN (DSGAT-LSTM, Eq. 26)."""
    known = ~actual.isnan()
    return ((forecast - actual.nan_to_num()).abs() * known).sum() / known.sum().clamp(min=1)
