"""Small regions with counts that can be read at a glance."""

import numpy as np
import pandas as pd

from engine.core.ahead import Ahead
from engine.core.calendar import Calendar
from engine.core.region import Region

WEEK = np.array([1000, 1000, 1000, 1000, 1200, 2000, 1800])


def weekly(days=200, end="2023-09-20", spots=("a",), noise=0.05, seed=0):
    """A day × spot table with a steady week."""
    dates = pd.date_range(end=end, periods=days, name="date", unit="us")
    wobble = np.random.default_rng(seed).lognormal(0, noise, (days, len(spots)))
    return pd.DataFrame((WEEK[dates.day_of_week, None] * wobble).round(), dates, list(spots))


def region_of(table, country="KR", events=(), spots=None):
    rows = table.rename_axis(columns="spot_id").stack().reset_index(name="visitors")
    return Region.from_tables(rows, Calendar(country, events=tuple(events)), spots)


def predict(model, region, days=14):
    return model.predict(region, Ahead.from_region(region, days))
