from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.ahead import Ahead
from engine.features.baseline import Baseline
from engine.features.mood import Mood
from engine.features.timeline import Timeline
from engine.features.week_shape import week_shape
from engine.inputs.frames import read_frames

DATES = pd.date_range("2022-01-01", "2024-09-30")
WEEKEND = DATES.day_of_week >= 5


def shape_of(counts):
    """Each channel at a lone spot, by date, over the October and November after `counts`."""
    region = read_frames(pd.DataFrame({"date": DATES, "spot": "park", "visitors": counts}), "US")
    ahead = Ahead.from_region(region, 61)
    timeline = Timeline.for_forecast(region, Mood(*np.zeros((2, len(DATES), 1))), ahead)
    baseline = replace(Baseline.build(timeline), logs=np.log(counts)[:, None])
    return pd.DataFrame({name: lift[0, :, 0] for name, lift in week_shape(baseline).items()}, ahead.dates)


def test_a_steady_week_has_its_weekend_lift_and_no_departures():
    shape = shape_of(np.where(WEEKEND, 3000, 1000))
    saturday, tuesday = shape.loc["2024-10-05"], shape.loc["2024-10-08"]
    assert saturday.usual_lift - tuesday.usual_lift == pytest.approx(np.log(3), abs=0.01)
    assert shape.drop(columns=["usual_lift", "regional_usual_lift"]).abs().max().max() < 0.01


def test_a_vacation_of_past_years_raises_the_workdays_on_its_dates_alone():
    vacation = (DATES.month == 10) & (DATES.day >= 17)
    lift = shape_of(np.where(WEEKEND | vacation, 2000, 1000)).lift_on_date
    assert lift["2024-10-24"] > 0.15
    assert abs(lift["2024-11-21"]) < 0.03


def test_a_busy_weekday_and_a_free_evening_are_found():
    shape = shape_of(np.array([1000, 1000, 1500, 1000, 1000, 3000, 2000])[DATES.day_of_week])
    wednesday, thursday, saturday, sunday = (shape.loc[f"2024-10-0{day}"] for day in (2, 3, 5, 6))
    assert wednesday.weekday_lift - thursday.weekday_lift == pytest.approx(np.log(1.5), abs=0.02)
    assert saturday.evening_lift - sunday.evening_lift == pytest.approx(np.log(1.5), abs=0.03)
