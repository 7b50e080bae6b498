from datetime import date

import numpy as np
import pandas as pd
import pytest

from engine.core.ahead import Ahead
from engine.core.calendar import Event
from engine.core.opening import admission_limit
from engine.core.status import Status
from tests.regions import region_of, weekly


def limits(region, days=14):
    ahead = Ahead.from_region(region, days)
    return pd.Series(admission_limit(region, ahead)[:, 0], ahead.dates.strftime("%m-%d"))


@pytest.mark.parametrize("strays", [0, 7])
def test_a_weekly_closing_day_is_masked_and_forecast_as_closed(strays):
    table = weekly(60, "2023-07-31")
    table[table.index.day_of_week == 1] = strays
    region = region_of(table)
    assert np.isnan(region.counts[table.index.day_of_week == 1]).all()
    assert limits(region, 13).pipe(lambda limit: limit.index[limit == 0]).tolist() == ["08-01", "08-08"]


def test_a_spot_that_opens_on_holidays_closes_the_day_after():
    table = weekly()
    table[
        (table.index.day_of_week == 1) & ~table.index.isin(pd.to_datetime(["2023-06-06", "2023-08-15"]))
    ] = 0
    table.loc[pd.to_datetime(["2023-06-07", "2023-08-16"])] = 0
    limit = limits(region_of(table))
    assert limit.index[limit == 0].tolist() == ["09-26", "10-04"]


def test_stated_closures_and_caps_come_before_habits():
    events = [
        Event(date(2023, 9, 21), date(2023, 9, 21), "Works", "closure", "a"),
        Event(date(2023, 9, 22), date(2023, 9, 22), "Limit", "cap", "a", 500),
    ]
    assert limits(region_of(weekly(), events=events), 3).tolist() == [0, 500, np.inf]


def test_a_count_that_tops_out_again_and_again_is_a_cap():
    region = region_of(weekly().clip(upper=2000))
    assert set(limits(region)) == {2000}
    assert ((region.status == Status.SOLD_OUT) == (region.visits == 2000)).all(axis=None)


def test_a_long_run_of_zeros_is_a_fault_and_not_a_closing_day():
    table = weekly()
    table.iloc[-20:] = 0
    region = region_of(table)
    assert (region.status[-20:] == Status.FAULTY).all()
    assert np.isinf(limits(region)).all()


def test_until_infers_statuses_anew():
    table = weekly()
    table.iloc[-20:] = 0
    assert region_of(table).until(table.index[-19]).status[-1, 0] == Status.CLOSED
