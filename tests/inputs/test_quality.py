import numpy as np
import pandas as pd

from engine.core.calendar import Calendar
from engine.core.region import Region
from engine.inputs.quality import quality_report


def report(plant):
    dates = pd.date_range("2024-01-01", "2024-12-31", name="date")
    counts = pd.DataFrame(
        np.random.default_rng(0).integers(800, 1200, (len(dates), 2)) * 1.0, dates, ["a", "b"]
    )
    plant(counts)
    visits = counts.rename_axis(columns="spot_id").stack().reset_index(name="visitors")
    spots = pd.DataFrame({"spot_id": ["a", "b"], "capacity": [np.nan, 1500]})
    found = quality_report(Region.from_tables(visits, Calendar("CN"), spots))
    return {
        (row.spot_id, f"{row.start:%m-%d}", row.days, row.problem, row.proposed) for row in found.itertuples()
    }


def test_each_planted_fault_is_found_with_its_status():
    def plant(counts):
        counts.loc["2024-03-04":"2024-03-06", "a"] = np.nan
        counts.loc["2024-04-15":"2024-04-24", "a"] = 0
        counts.loc["2024-07-01":"2024-07-05", "a"] = 1017
        counts.loc["2024-08-14", "a"] = 9500
        counts.loc["2024-11-13", "b"] = 0
        counts.loc["2024-10-01":"2024-10-05", "b"] = 1500

    assert report(plant) == {
        ("a", "03-04", 3, "gap", "missing"),
        ("a", "04-15", 10, "zeros", "faulty"),
        ("a", "07-01", 5, "stuck", "faulty"),
        ("a", "08-14", 1, "spike", "faulty"),
        ("b", "11-13", 1, "zeros", "closed"),
        ("b", "10-01", 5, "at capacity", "sold_out"),
    }


def test_holiday_peaks_shared_peaks_closing_days_and_late_openings_are_no_faults():
    def plant(counts):
        counts.loc["2024-05-02", "a"] = 9500
        counts.loc["2024-08-14"] = 9500
        counts.loc[counts.index.day_of_week == 0, "a"] = 0
        counts.loc[:"2024-02-01", "b"] = np.nan

    assert report(plant) == set()


def test_a_count_that_meets_a_capacity_by_chance_is_not_sold_out():
    def plant(counts):
        counts.loc[["2024-05-02", "2024-06-12"], "b"] = [1900, 1500]

    assert report(plant) == set()
