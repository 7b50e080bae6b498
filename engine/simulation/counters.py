"""From the people who want to come to the counts that a simulated spot reports."""

import numpy as np
import pandas as pd

from engine.simulation.recipe import Dice, Recipe


def weekly_closure(days: pd.DataFrame, weekday: int, opens_on_holidays: bool, in_lieu: bool) -> np.ndarray:
    """Closed on `weekday`; a spot that opens when it is a holiday may close the next ordinary day instead."""
    closed = np.array(pd.DatetimeIndex(days.index).day_of_week == weekday)
    holiday = days.holiday.to_numpy()
    if opens_on_holidays:
        ordinary = np.flatnonzero(~holiday)
        following = np.searchsorted(ordinary, np.flatnonzero(closed & holiday))
        closed &= ~holiday
        closed[ordinary[following[following < len(ordinary)]]] |= in_lieu
    return closed


def disrupt(recipe: Recipe, counts: np.ndarray, days: pd.DataFrame) -> np.ndarray:
    """Add closing days, caps, dead counters, gaps and late openings."""
    dice = Dice(recipe, "counters")
    counts = counts.copy()
    closing, capped, late = (dice.chance(odds) * dice.uniform(0.2, 0.9) for odds in (0.3, 0.25, 0.3))
    trouble = dice.scale(0.05, 1.5) * recipe.days / 365
    for number, spot in enumerate(counts.T):
        if dice.chance(capped):
            np.minimum(spot, float(f"{np.quantile(spot, 1 - dice.scale(0.005, 0.5)):.2g}"), out=spot)
        if dice.chance(closing):
            closed = weekly_closure(days, int(dice.choice([0, 0, 1, 2])), dice.chance(0.7), dice.chance(0.5))
            spot[closed] = np.floor(spot[closed] * dice.chance(0.2) * dice.uniform(0, 0.02))
        for _ in range(dice.poisson(trouble)):
            spot[dice.span(1, 60)] = dice.choice([0, np.nan, np.nan])
        for _ in range(dice.poisson(trouble)):
            spot[dice.integers(recipe.days)] *= dice.scale(0.1, 2)
        # The first spot spans the whole history, so that the region has the days that were asked for.
        if number and dice.chance(late):
            spot[: dice.integers(recipe.days * 4 // 5)] = np.nan
        if number and dice.chance(0.04):
            spot[dice.span(100, 450)] = np.nan
    counts[[0, -1], 0] = np.nan_to_num(counts[[0, -1], 0])
    return counts.round()
