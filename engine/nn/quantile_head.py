"""From a spot's state to a range for each day ahead."""

import torch
from torch import Tensor, nn


class QuantileHead(nn.Module):
    """q50 as a learned mix of reference forecasts plus a correction, with q10 and q90 on either side of it.

    It stands in for Eq. 25. The lead is an input, so one head serves tomorrow and next year. The mix starts
    at the baseline plus the last `effects` references, and the quantiles cannot cross.

    Shapes: state [origin, spot, channel], ahead and references [origin, spot, lead, channel], width
    [origin, spot, lead], quantiles [origin, spot, lead, 3].
    """

    def __init__(self, state: int, ahead: int, references: int, effects: int, hidden: int) -> None:
        super().__init__()
        self.effects = effects
        self.from_state = nn.Sequential(nn.Linear(state, hidden), nn.SiLU(), nn.Linear(hidden, hidden))
        self.from_ahead = nn.Linear(ahead + references, hidden, bias=False)
        self.mixer = nn.Sequential(nn.SiLU(), nn.Linear(hidden, hidden), nn.SiLU())
        self.out = nn.Linear(hidden, references + 3)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, state: Tensor, ahead: Tensor, references: Tensor, width: Tensor) -> Tensor:
        setting = self.from_ahead(torch.cat([ahead, references * torch.rsqrt(4 + references.abs())], -1))
        out = self.out(self.mixer(self.from_state(state)[:, :, None] + setting)).float()
        mix, (correction, below, above) = torch.tanh(0.3 * out[..., 3:]), out[..., :3].unbind(-1)
        middle = (mix * references).sum(-1) + references[..., -self.effects :].sum(-1) + width * correction
        below, above = (2 * width * nn.functional.softplus(side) for side in (below, above))
        return torch.stack([middle - below, middle, middle + above], -1)
