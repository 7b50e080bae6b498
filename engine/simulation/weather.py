"""Simulated weather, and what it does to visitors."""

import numpy as np
import pandas as pd

from engine.core.trailing import shift
from engine.simulation.recipe import Dice, Recipe, stated

HEAVY_RAIN_MM = 30


def draw_weather(recipe: Recipe, dates: pd.DatetimeIndex, latitude: float) -> pd.DataFrame:
    """One row a day for the whole region, colder and more seasonal far from the equator."""
    dice = Dice(recipe, "weather")
    summer = np.sign(latitude) * np.cos(2 * np.pi * (dates.day_of_year.to_numpy() - 200) / 365.25)
    warmth, damp, wind = (dice.drift(memory, 1)[:, 0] for memory in (4, 1, 2))
    damp = damp + dice.uniform(-0.3, 0.7) * summer - dice.uniform(0.1, 0.8)
    columns = {
        "temp_c": 29
        - 0.38 * abs(latitude)
        + abs(latitude) * dice.uniform(0.15, 0.38) * summer
        + 2.5 * warmth,
        "precip_mm": np.maximum(damp, 0) ** 2 * dice.scale(5, 14),
        "humidity_pct": np.clip(70 + 14 * damp, 15, 100),
        "wind_kmh": 12 * np.exp(0.35 * wind),
    }
    return pd.DataFrame(columns, dates).round(1)


def weather_effect(recipe: Recipe, weather: pd.DataFrame) -> np.ndarray:
    """The log effect, [day, spot]. Rain keeps people away, and some of them come the day after."""
    dice = Dice(recipe, "weather effect")
    rain_effect = stated(recipe.rain_effect, -dice.scale(0.06, 0.8))
    indoors = (dice.random(recipe.spots) < 0.1) & (recipe.rain_effect is None)
    half_wet = dice.scale(1, 15)
    wet = np.log1p(weather.precip_mm.to_numpy() / half_wet) / np.log1p(HEAVY_RAIN_MM / half_wet)
    wet -= dice.uniform(-0.15, 0.15) * shift(wet, 1, 0)
    harsh = np.hypot(weather.temp_c.to_numpy() - dice.uniform(16, 23), 3)
    rain = np.outer(wet, dice.around(rain_effect, 0.3) * np.where(indoors, -0.4, 1))
    effect = rain + np.outer(harsh, dice.around(rain_effect * dice.uniform(0, 0.07), 0.3))
    return effect - effect[:365].mean(axis=0)
