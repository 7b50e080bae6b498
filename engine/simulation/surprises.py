"""What no calendar explains, and how it spreads between neighbours."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.core.geo import nearest_spots
from engine.core.trailing import fading_sum
from engine.simulation.recipe import Dice, Recipe, stated

NEIGHBOURS = 3


def neighbour_shares(spots: pd.DataFrame) -> sparse.csr_array:
    """Row i holds the share that each of its three nearest spots has in what reaches spot i."""
    nearest, km = nearest_spots(spots, NEIGHBOURS)
    closeness = 1 / np.maximum(km, 0.01)
    shares = closeness / closeness.sum(axis=1, keepdims=True)
    rows = np.repeat(np.arange(len(spots)), nearest.shape[1])
    return sparse.csr_array((shares.ravel(), (rows, nearest.ravel())), shape=(len(spots), len(spots)))


def draw_surprises(recipe: Recipe, shares: sparse.csr_array) -> np.ndarray:
    """Log surprises e, [day, spot], with e(t) = ρ W e(t) + κ W e(t-1) + shocks.

    ρ and κ are the recipe's same-day and next-day spillover, and W is `shares`.
    """
    dice = Dice(recipe, "surprises")
    same_day = stated(recipe.same_day_spillover, dice.chance(0.4) * dice.uniform(0, 0.4))
    next_day = stated(recipe.next_day_spillover, dice.chance(0.5) * dice.uniform(0, 0.9) * (0.9 - same_day))
    noise = dice.around(stated(recipe.noise, dice.scale(0.04, 0.25)), 0.25)
    shared = stated(recipe.shared_shock, dice.uniform(0.1, 0.75))

    tails = dice.uniform(3, 12)
    shocks = dice.drift(dice.scale(0.3, 2.5), shared) * np.sqrt(
        (tails - 2) / dice.chisquare(tails, (recipe.days, 1))
    )
    shocks += dice.uniform(0.2, 0.9) * dice.drift(dice.scale(3, 25), shared)
    # Fashions and travel waves build and fade smoothly, most of all at spots that people plan ahead for.
    wave = fading_sum(dice.drift(dice.scale(4, 40), shared), np.exp(-1 / dice.scale(3, 15)))
    shocks += dice.scale(0.2, 4 if dice.chance(0.4) else 1) * wave / wave.std()
    crowds = dice.random(shocks.shape) < dice.scale(0.002, 0.04)
    shocks += crowds * dice.exponential(2.5, shocks.shape)
    storms = dice.random((recipe.days, 1)) < dice.scale(0.002, 0.03)
    shocks -= storms * dice.exponential(3, (recipe.days, 1)) * dice.around(1, 0.4)
    shocks *= noise * np.exp(dice.uniform(0, 0.3) * dice.drift(60, shared))

    def spread(values: np.ndarray) -> np.ndarray:
        arrived = same_day * values
        arrived[:, 1:] += next_day * values[:, :-1]
        return shares @ arrived

    surprises = wave = np.ascontiguousarray(shocks.T)
    for _ in range(200):
        wave = spread(wave)
        surprises = surprises + wave
        if np.abs(wave).max() < 1e-3:
            break
    return surprises.T
