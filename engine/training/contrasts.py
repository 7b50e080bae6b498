"""One origin forecast with and without added days off, and their true effect: what teaches scenarios.

A forecast's error is mostly chance. In a simulated world the same chance befalls both calendars, so the
difference between them shows what a day off does more clearly than either outcome.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch import Tensor

from engine.core.calendar import Event
from engine.core.festivals import DAY_OFF
from engine.core.forecast import LIKELY
from engine.core.region import Region
from engine.features.mood import Mood
from engine.features.panel import GRAPH, Panel
from engine.simulation import World
from engine.training.losses import absolute_error
from engine.training.segments import replay

DAYS_AHEAD, DAYS_OFF = 70, 10


@dataclass(frozen=True, eq=False)
class Contrast:
    """The leads are the added days, and a day near each.

    `missed` [1, spot, lead] is the true effect less the baseline's, and NaN on a day that is untouched.
    """

    before: Panel
    after: Panel
    missed: Tensor

    @classmethod
    def draw(cls, world: World, region: Region, mood: Mood, origin: int, random: np.random.Generator) -> Self:
        """`region` is the record of `world`, and goes on for `DAYS_AHEAD` after day `origin`."""
        inner = origin + np.arange(1, DAYS_AHEAD - 1)
        added = random.choice(inner[~world.calendar.days(region.dates[inner]).day_off], DAYS_OFF)
        beside = np.maximum(added + random.choice([-2, -1, 1, 2], DAYS_OFF), origin + 1)
        days = np.r_[added, beside]
        leads = days[None] - origin
        events = (Event(day, day, DAY_OFF, "holiday") for day in region.dates[added].date)
        # The surprise that comes with a break befalls one calendar alone, and would only blur the lesson.
        calm = replace(world, recipe=replace(world.recipe, break_noise=0))
        worlds = calm, replace(calm, calendar=world.calendar.with_events(*events))
        before, after = (
            replay(replace(region, calendar=each.calendar), mood, origin, leads, np.zeros(leads.shape, bool))
            for each in worlds
        )
        old, new = (np.logaddexp(each.log_demand()[days], np.log(before.offset)) for each in worlds)
        missed = (new - old - after.centre + before.centre) / before.volatility[-1]
        known = (new != old) & ~np.isnan(before.logs).all(axis=0)
        return cls(
            Panel.build(before, GRAPH),
            Panel.build(after, GRAPH),
            torch.tensor(np.where(known, missed, np.nan)).float().transpose(1, 2),
        )

    @classmethod
    def join(cls, contrasts: Sequence[Self]) -> Self:
        before, after, missed = zip(
            *((each.before, each.after, each.missed) for each in contrasts), strict=True
        )
        return cls(Panel.join(before), Panel.join(after), torch.cat(missed, 1))

    def to(self, device: str, dtype: torch.dtype = torch.float32) -> Self:
        return type(self)(
            self.before.to(device, dtype), self.after.to(device, dtype), self.missed.to(device, dtype)
        )

    def loss(self, network: Callable[[Panel], Tensor]) -> Tensor:
        before, after = network(Panel.join([self.before, self.after]))[..., LIKELY].chunk(2, dim=1)
        return absolute_error(after - before, self.missed)
