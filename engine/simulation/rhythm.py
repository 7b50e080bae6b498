"""How simulated spots answer the calendar: weekdays, days off, breaks and festivals."""

import numpy as np
import pandas as pd

from engine.core.festivals import FESTIVAL_REACH
from engine.core.trailing import shift
from engine.simulation.recipe import Dice, Recipe, stated
from engine.simulation.seasons import Seasons


def calendar_effect(recipe: Recipe, days: pd.DataFrame, seasons: Seasons) -> np.ndarray:
    """The log effect of `days`, from `Calendar.days`, as [day, spot]."""
    dice = Dice(recipe, "rhythm")
    street = dice.chance(0.25)
    typical = stated(recipe.leisure, dice.uniform(-0.45, 0.1) if street else dice.scale(0.12, 1.2))
    leisure = typical + (0.07 + 0.25 * abs(typical)) * dice.standard_normal(recipe.spots)
    swing = 0.1 + np.abs(leisure)

    def trait(mean: float, spread: float) -> np.ndarray:
        return mean + spread * dice.mixed(1, 0.6)[0]

    off, in_break = days.day_off.to_numpy(float), days.in_break.to_numpy(float)
    length, place = days.break_length.to_numpy(), days.break_day.to_numpy()
    off_before, off_after = shift(off, 1, 0), shift(off, -1, 0)
    weekday = pd.DatetimeIndex(days.index).day_of_week.to_numpy()
    weekday_off = off * (np.bincount(weekday, off, 7) < 0.5 * np.bincount(weekday, minlength=7))[weekday]

    free = np.maximum.reduce(
        [
            off,
            seasons.vacation,
            off_before * off_after * dice.uniform(0.1, 0.7),
            days.school_break.to_numpy() * dice.uniform(0.1, 0.5),
            days.makeup.to_numpy() * dice.uniform(0, 0.4),
        ]
    )
    week = np.outer(free, leisure)
    week += np.outer(off * (off_after - 0.5), swing * trait(0.6 if typical < 0.1 else 0.15, 0.25))
    week += np.outer((1 - off) * off_after, np.sqrt(swing) * trait(0.12, 0.08))
    week += (1 - in_break)[:, None] * dice.scale(0.02, 0.1) * dice.mixed(7, 0.6)[weekday]
    angle = 2 * np.pi * pd.DatetimeIndex(days.index).day_of_year.to_numpy()[:, None] / 365.25
    week *= np.exp(
        dice.uniform(0, 0.3) * np.sin(dice.integers(1, 3) * angle + trait(dice.uniform(0, 7), 0.5))
        + dice.uniform(0.03, 0.2) * dice.drift(dice.scale(20, 300), 0.6)
    )

    # A long break brings travellers from afar: they arrive on its second day and leave before its last.
    pull = trait(-0.05, 0.12) if typical < 0.1 else dice.around(dice.scale(0.1, 1.3), 0.35)
    long = in_break * np.log1p(np.clip(length - 2, 0, 5)) / np.log(4)
    first_day, last_day, sag = dice.uniform(0.2, 1), dice.uniform(-0.8, 0.5), dice.uniform(0, 0.8)
    shape = np.where(place == 1, first_day, 1 - sag * np.clip(2 * place / np.maximum(length, 1) - 1, 0, 1))
    breaks = np.outer(long * np.where(place == length, last_day, shape), pull)
    breaks += np.outer(weekday_off, (0.1 + swing) * trait(-0.25 if typical < 0.1 else 0, 0.3))
    breaks += np.outer((1 - off) * shift(long, 1, 0), np.abs(pull) * trait(-0.1, 0.15))
    breaks += np.outer((1 - off) * shift(long, -1, 0), np.abs(pull) * trait(0, 0.12))

    character = dice.scale(0.05, 0.3) * (0.6 + swing + 0.5 * np.abs(pull))
    one_off = stated(recipe.break_noise, dice.uniform(0.2, 0.7)) * dice.drift(4, 0.7) * in_break[:, None]
    return week + breaks + character * (_festival_effect(recipe, days) + one_off)


def _festival_effect(recipe: Recipe, days: pd.DataFrame) -> np.ndarray:
    """What sets each festival apart, the same every year wherever it falls."""
    effect = np.zeros((recipe.days, recipe.spots))
    offsets = np.arange(-FESTIVAL_REACH, FESTIVAL_REACH + 1)
    names, offset = days.festival.to_numpy(), days.festival_day.to_numpy() + FESTIVAL_REACH
    in_break, holiday = days.in_break.to_numpy(), days.holiday.to_numpy()
    for name in set(names) - {""}:
        dice, near = Dice(recipe, name), names == name
        major = dice.chance(0.2)
        reach = dice.uniform(2, 6) if major else dice.uniform(0.3, 1.5)
        smooth = np.exp(-0.5 * ((offsets[:, None] - offsets) / reach * 2) ** 2)
        profile = smooth / np.linalg.norm(smooth, axis=1, keepdims=True) @ dice.mixed(len(offsets), 0.65)
        profile *= np.exp(-0.5 * (offsets / reach) ** 2)[:, None]
        whole = np.outer((in_break[near] * 1.0 + holiday[near]) / 2, dice.mixed(1, 0.7))
        effect[near] = (1.4 if major else 0.6) * (profile[offset[near]] + whole)
    return effect
