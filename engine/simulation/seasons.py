"""The shape of a simulated year, and of the years together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.simulation.recipe import Dice, Recipe, stated

YEAR = 365.25


@dataclass(frozen=True)
class Seasons:
    """`effect` is in logs, [day, spot]. `vacation` is how far a workday acts as a day off, [day].

    Vacations are customs that no holiday calendar lists, such as school holidays, Obon or the year's end.
    """

    effect: np.ndarray
    vacation: np.ndarray


def draw_seasons(recipe: Recipe, dates: pd.DatetimeIndex) -> Seasons:
    dice = Dice(recipe, "seasons")
    day, year = dates.day_of_year.to_numpy(), (dates.year - dates.year[0]).to_numpy()
    shared = dice.uniform(0.4, 0.97)
    strength = dice.around(stated(recipe.season, dice.scale(0.06, 0.9)), 0.3)

    def yearly(spread: float) -> np.ndarray:
        return dice.normal(0, spread, year[-1] + 1)[year]

    def days_from(centre: float | np.ndarray) -> np.ndarray:
        return (day - centre + YEAR / 2) % YEAR - YEAR / 2

    def size(mean: float, spread: float) -> np.ndarray:
        return (mean + spread * dice.mixed(1, shared)) * np.exp(yearly(0.2))[:, None]

    harmonics = np.arange(1, 7)
    angles = 2 * np.pi * day[:, None] / YEAR * harmonics
    waves = np.c_[np.sin(angles), np.cos(angles)] / np.tile(harmonics, 2) ** dice.uniform(0.8, 1.8)
    effect = 0.7 * strength * (waves @ dice.mixed(waves.shape[1], shared))

    for _ in range(dice.integers(0, 5)):  # Blossom, autumn leaves, snow: sharp, and a little early or late.
        distance = days_from(dice.uniform(0, YEAR) + yearly(dice.uniform(0, 6)))
        rise, fall = dice.scale(3, 25), dice.scale(3, 15)
        peak = np.exp(-0.5 * (distance / np.where(distance < 0, rise, fall)) ** 2)
        effect += peak[:, None] * strength**0.7 * size(0.7, 0.6)

    vacation = np.zeros(len(dates))
    customs = [(float(dice.choice([190, 200, 210, 20])), dice.uniform(30, 65), True)] * dice.chance(0.7)
    customs += [(dice.uniform(357, 364), dice.uniform(5, 16), False)] * dice.chance(0.6)
    customs += [
        (dice.uniform(0, YEAR), dice.uniform(3, 16), dice.chance(0.5)) for _ in range(dice.integers(4))
    ]
    for start, length, from_saturday in customs:
        since = (day - start - from_saturday * ((dates.day_of_week.to_numpy() - 5) % 7 - 3)) % YEAR
        ramp = max(length * dice.uniform(0, 0.25), 0.5)
        inside = np.clip(np.minimum(since + 0.5, length - since) / ramp, 0, 1)
        vacation = np.maximum(vacation, inside * dice.uniform(0.1, 0.5 if length > 20 else 1))
        effect += inside[:, None] * strength**0.7 * size(0.3, 0.5)

    for _ in range(dice.poisson(2)):  # A fair or a parade, on its date or on the nearest such weekday.
        distance = days_from(int(dice.integers(365)))
        on = np.abs(distance) < 0.5
        if dice.chance(0.6):
            on = (np.abs(distance) < 3.5) & np.isin(dates.day_of_week, [[5], [5, 6], [6]][dice.integers(3)])
        effect += on[:, None] * (dice.random(recipe.spots) < dice.uniform(0.1, 1)) * size(0.25, 0.25)
    return Seasons(effect - effect.mean(axis=0), vacation)


def draw_trend(recipe: Recipe) -> np.ndarray:
    """Growth and slow drift, and with disruptions level shifts and lockdowns, in logs, [day, spot]."""
    dice = Dice(recipe, "trend")
    years = np.linspace(-0.5, 0.5, recipe.days)[:, None] * recipe.days / YEAR
    trend = years * dice.scale(0.02, 0.2) * (0.3 + dice.mixed(1, 0.5))
    trend += dice.scale(0.02, 0.25) * dice.drift(dice.scale(60, 400), dice.uniform(0.2, 0.9))
    if not recipe.disruptions:
        return trend
    for _ in range(dice.poisson(dice.scale(0.03, 0.8) * recipe.spots * recipe.days / YEAR)):
        span = dice.span(10, 3000)
        trend[span, dice.integers(recipe.spots)] += dice.normal(0, 0.3)
    if dice.chance(0.3):  # Lockdowns come in waves, and each lifts more slowly than it fell.
        first = dice.integers(-200, recipe.days)
        for _ in range(dice.integers(1, 5)):
            since = np.arange(recipe.days) - first - dice.integers(600)
            depth = np.clip(since / dice.uniform(1, 14), 0, 1)
            depth *= np.exp(-np.maximum(since - dice.scale(10, 90), 0) / dice.scale(7, 120))
            trend -= depth[:, None] * dice.around(dice.scale(0.3, 2), 0.25)
    return trend
