import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from engine.planning.usual import day_kinds, runs, usual_counts
from tests.regions import WEEK, region_of, weekly


def test_the_usual_is_the_weekdays_own_with_holidays_left_out():
    table = weekly(end="2023-10-10", noise=0)
    table.loc["2023-09-28":"2023-10-03"] *= 5
    dates = pd.date_range("2023-10-01", periods=40)
    assert usual_counts(region_of(table), dates).a.tolist() == WEEK[dates.day_of_week].tolist()


def test_a_day_is_no_part_of_its_own_usual():
    table = weekly(days=14, end="2023-09-20", noise=0)
    table.iloc[-1] = 9000
    assert usual_counts(region_of(table), table.index[-1:]).a.tolist() == [1000]


def test_a_planted_slump_is_a_shock_and_a_weekend_or_a_holiday_is_not():
    table = weekly(end="2023-10-20", noise=0.01)
    table.loc["2023-09-12"] *= 0.5
    table.loc["2023-09-29"] *= 3
    kinds = day_kinds(region_of(table), table.index[-100:])
    assert kinds[["2023-09-12", "2023-09-29"]].tolist() == ["shock", "holiday"]
    assert (kinds[kinds.index.day_of_week == 5] == "shock").mean() < 0.5


@given(st.lists(st.booleans(), min_size=1, max_size=30))
def test_runs_cover_the_flagged_days_and_never_touch(flags):
    flags = pd.Series(flags)
    found = runs(flags)
    covered = [day for start, end in found.to_numpy() for day in range(start, end + 1)]
    assert covered == flags.index[flags].tolist()
    assert (found.start.to_numpy()[1:] - found.end.to_numpy()[:-1] > 1).all()
