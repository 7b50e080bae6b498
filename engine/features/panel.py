"""The tensors that `dsgat` and `boosted` read, for one origin or for a run of them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from engine.features.baseline import Baseline
from engine.features.channels import Channels, day_channels, state_channels
from engine.features.references import references
from engine.features.setting import ahead_channels
from engine.features.spillover import Spillover
from engine.graph.daily import DailyGraph, GraphSettings

CONTEXT = 28
GRAPH = GraphSettings(geography=0.7, window=28)
EFFECTS = 3
LARGEST_REFERENCE = 25


@dataclass(frozen=True, eq=False)
class Panel:
    """The spot is always the second axis, so that panels of different regions join into one batch.

    - `past` [day, spot, channel], `sentiment` [day, spot], `neighbours` and `weights` [day, spot, K]: the
      origins, and the four weeks before the first.
    - `state` [origin, spot, channel].
    - `ahead` and `references` [origin, spot, lead, channel]. The last `EFFECTS` references are effects.
    - `width` [origin, spot, lead]: how much wider than an ordinary next day's the baseline's error should be.

    References, and what the models give back, are departures from the baseline in units of volatility.
    """

    past: Tensor
    sentiment: Tensor
    neighbours: Tensor
    weights: Tensor
    state: Tensor
    ahead: Tensor
    references: Tensor
    width: Tensor

    @classmethod
    def build(cls, baseline: Baseline, graph: GraphSettings) -> Self:
        timeline, spots = baseline.timeline, baseline.timeline.history.spots
        days = min(len(timeline.origins) + CONTEXT - 1, timeline.past)
        unit = baseline.volatility[timeline.origins, None]
        # Raw counts all rise on Saturdays. What links two spots is being surprised on the same days.
        daily = DailyGraph.build(baseline.errors[-days - graph.window :], spots, graph, days)
        spillover = Spillover.measure(baseline, graph)
        found = references(baseline, spillover)
        scaled = {
            name: np.clip(value / unit, -LARGEST_REFERENCE, LARGEST_REFERENCE)
            for name, value in found.items()
        }

        def padded(tensor: Tensor) -> Tensor:
            lacking = len(timeline.origins) + CONTEXT - 1 - days
            return torch.cat([tensor.new_zeros(lacking, *tensor.shape[1:]), tensor])

        shape = baseline.centre.shape
        return cls(
            past=padded(stack(day_channels(baseline, days), (days, len(spots)))),
            sentiment=padded(torch.tensor(timeline.mood.sentiment[-days:]).float()),
            neighbours=padded(torch.from_numpy(daily.neighbours)),
            weights=padded(torch.from_numpy(daily.weights)),
            state=stack(state_channels(baseline, spillover), (shape[0], shape[2])),
            ahead=stack(ahead_channels(baseline, found), shape).transpose(1, 2),
            references=stack(scaled, shape).transpose(1, 2),
            width=torch.tensor(baseline.width[:, None]).expand(-1, len(spots), -1),
        )

    @property
    def nearness(self) -> Tensor:
        """1 / lead, [origin, spot, lead]."""
        return self.ahead[..., 0]

    @property
    def effects(self) -> Tensor:
        """The sum of the measured effects, [origin, spot, lead]."""
        return self.references[..., -EFFECTS:].sum(-1)

    @classmethod
    def join(cls, panels: Sequence[Self]) -> Self:
        """Several regions side by side, with no links between them."""
        most, first = max(panel.weights.shape[2] for panel in panels), 0
        parts = []
        for panel in panels:
            lacking = (0, most - panel.weights.shape[2])
            neighbours, weights = (
                torch.nn.functional.pad(part, lacking) for part in (panel.neighbours, panel.weights)
            )
            parts.append(replace(panel, neighbours=neighbours + first, weights=weights))
            first += panel.past.shape[1]
        return cls(*(torch.cat([getattr(part, field.name) for part in parts], 1) for field in fields(cls)))

    def to(self, device: str, dtype: torch.dtype = torch.float32) -> Self:
        tensors = (getattr(self, field.name) for field in fields(self))
        return type(self)(
            *(tensor.to(device, dtype if tensor.is_floating_point() else None) for tensor in tensors)
        )


def stack(channels: Channels, shape: tuple[int, ...]) -> Tensor:
    """The channels along a last axis, with 0 for unknown."""
    stacked = np.empty((len(channels), *shape), np.float32)
    for row, values in zip(stacked, channels.values(), strict=True):
        row[...] = values
    return torch.from_numpy(stacked).nan_to_num_(0).movedim(0, -1).contiguous()
