import numpy as np
import pandas as pd
import pytest

from engine.core.calendar import Calendar
from engine.core.region import Region
from engine.evaluation.accuracy import QUICK_ORIGINS, QUICK_SPOTS, Accuracy, compare, quick_backtest
from engine.evaluation.backtest import Backtest
from engine.forecasters.last_week import LastWeek
from engine.simulation import Recipe, simulate

COLUMNS = ["origin", "date", "spot_id", "q10", "q50", "q90"]


@pytest.fixture(scope="module")
def accuracy():
    """100 a day until 24 December, then 200 on Christmas Day, and a closed day at b."""
    days = pd.date_range("2024-12-01", "2024-12-25")
    visits = pd.concat(pd.DataFrame({"date": days, "spot_id": spot, "visitors": 100.0}) for spot in "ab")
    visits.loc[visits.date == days[-1], "visitors"] = [200, 0]
    said = [
        ("2024-12-23", "2024-12-24", "a", 80, 110, 120),
        ("2024-12-23", "2024-12-25", "a", 100, 150, 190),
        ("2024-12-24", "2024-12-25", "a", 150, 180, 250),
        ("2024-12-23", "2024-12-24", "b", 110, 130, 150),
        ("2024-12-23", "2024-12-25", "b", 0, 0, 0),
        ("2024-12-24", "2024-12-26", "a", 1, 2, 3),
    ]
    forecasts = pd.DataFrame(said, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[:2], "datetime64[us]"))
    return Accuracy.from_forecasts(forecasts, Region.from_tables(visits, Calendar("NZ")))


def test_errors_are_shares_of_the_visitors_counted(accuracy):
    assert accuracy.overall[["error", "last_week"]].tolist() == pytest.approx([110 / 6, 300 / 6])
    assert accuracy.by_lead.error.to_dict() == {1: 15, 2: 25}
    assert accuracy.by_spot.last_week.to_dict() == {"a": 40, "b": 100}
    assert accuracy.by_holiday.error.to_dict() == pytest.approx({False: 20, True: 17.5})
    assert accuracy.by_lead_band.error.to_dict() == pytest.approx({"1–2": 110 / 6})
    assert compare({"ours": accuracy}).loc["ours", ["next_day", "holidays"]].tolist() == [15, 17.5]


def test_a_day_known_to_be_closed_does_not_flatter_the_ranges(accuracy):
    assert accuracy.overall[["held", "below", "above", "forecasts"]].tolist() == [50, 25, 25, 5]


def test_what_we_said_is_the_latest_forecast_with_enough_notice(accuracy):
    assert accuracy.said_and_was("a")[["q50", "actual"]].to_numpy().tolist() == [[110, 100], [180, 200]]
    assert accuracy.said_and_was("a", notice=2).q50.tolist() == [150]


@pytest.mark.parametrize("days", [60, 1600])
def test_the_quick_backtest_is_a_bounded_part_of_the_full_one(days):
    region = simulate(Recipe(spots=QUICK_SPOTS + 2, days=days, seed=3))
    forecasts = quick_backtest(LastWeek(), region)
    origins = pd.DatetimeIndex(forecasts.origin.unique())
    assert origins.isin(Backtest().origins(region)).all() and len(origins) <= QUICK_ORIGINS
    assert origins.day_of_week.nunique() == min(len(origins), 7)
    assert forecasts.spot_id.nunique() <= QUICK_SPOTS
    overall = Accuracy.from_forecasts(forecasts, region).overall
    assert overall.error == overall.last_week > 0 and np.isnan(overall.held)
