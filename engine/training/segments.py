"""Runs of consecutive origins with what happened after each: what `dsgat` and `boosted` learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from engine.core.ahead import SENTIMENT, Ahead
from engine.core.region import WEATHER, Region
from engine.core.spans import HORIZON
from engine.core.status import Status
from engine.core.trailing import trailing_mean
from engine.features.baseline import Baseline
from engine.features.mood import Mood
from engine.features.panel import Panel
from engine.features.timeline import Timeline
from engine.training.losses import pinball

LARGEST_MISS = 30


@dataclass(frozen=True, eq=False)
class Segment:
    """A panel, and for each [origin, spot, lead] the outcome, its weight and whether it sold out."""

    panel: Panel
    actual: Tensor
    weight: Tensor
    sold_out: Tensor

    @classmethod
    def build(cls, panel: Panel, baseline: Baseline, region: Region) -> Self:
        """Take the outcomes from `region`, which goes on after the last origin. Days beyond it weigh 0."""
        timeline = baseline.timeline
        rows = timeline.targets + len(timeline.history.dates) - timeline.past
        inside, rows = rows < len(region.dates), np.minimum(rows, len(region.dates) - 1)
        unit = baseline.volatility[timeline.origins, None]
        actual = (np.log(region.counts[rows] + baseline.offset) - baseline.centre) / unit
        # Users count visitors, so a day that is expected to be busy matters more, and a break more again.
        usual = trailing_mean(baseline.logs, 365)[timeline.origins, None]
        weight = np.exp(0.6 * np.clip(baseline.centre - usual, -3, 1.5)) / baseline.width[..., None]
        weight *= (1 + timeline.days.in_break.to_numpy()[timeline.targets, None]) * inside[..., None]
        parts = np.clip(actual, -LARGEST_MISS, LARGEST_MISS), weight * ~np.isnan(actual)
        actual, weight = (torch.tensor(np.nan_to_num(part)).float().transpose(1, 2) for part in parts)
        return cls(
            panel, actual, weight, torch.tensor(region.status[rows] == Status.SOLD_OUT).transpose(1, 2)
        )

    @classmethod
    def join(cls, segments: Sequence[Self]) -> Self:
        parts = zip(
            *((segment.actual, segment.weight, segment.sold_out) for segment in segments), strict=True
        )
        return cls(
            Panel.join([segment.panel for segment in segments]), *(torch.cat(part, 1) for part in parts)
        )

    def to(self, device: str, dtype: torch.dtype = torch.float32) -> Self:
        actual, weight = self.actual.to(device, dtype), self.weight.to(device, dtype)
        return type(self)(self.panel.to(device, dtype), actual, weight, self.sold_out.to(device))

    def loss(self, quantiles: Tensor) -> Tensor:
        return pinball(quantiles, self.actual, self.weight, self.sold_out)


def draw_leads(random: np.random.Generator, origins: int, count: int, longest: int = HORIZON) -> np.ndarray:
    """[origin, count]: the next day, then days of the fortnight, and last one up to `longest` ahead.

    Errors on neighbouring leads are much alike, so a few teach as much as all.
    """
    leads = random.integers(2, HORIZON + 1, (origins, count))
    leads[:, 0] = 1
    if longest > HORIZON:
        leads[:, -1] = random.uniform(np.sqrt(HORIZON + 1), np.sqrt(longest + 1), origins) ** 2
    return leads


def replay(region: Region, mood: Mood, last_origin: int, leads: np.ndarray, told: np.ndarray) -> Baseline:
    """The baseline of the origins up to day `last_origin`, with what came after them for those `told`."""
    history = region.until(region.dates[last_origin])
    ahead = Ahead.from_region(history, int(leads.max())).with_records(region, WEATHER)
    known, later = mood[: last_origin + 1], mood[last_origin + 1 :]
    posted = pd.DataFrame(
        known.usual + later.departure(known.usual), region.dates[last_origin + 1 :], region.spot_ids
    )
    ahead = replace(ahead, values={**ahead.values, SENTIMENT: posted})
    return Baseline.build(Timeline(history, known, ahead, leads, told))
