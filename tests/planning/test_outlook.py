import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.forecast import Forecast
from engine.planning.exports import daily_table, to_geojson
from engine.planning.outlook import Outlook, days_needed, first_day, staff
from tests.regions import region_of, weekly

SPOTS = pd.DataFrame(
    {
        "spot_id": ["lake", "temple", "park"],
        "capacity": [1000, 1000, None],
        "lat": [37.5, 37.6, None],
        "lon": [127.0, 127.1, None],
    }
)
# The counts end on a Wednesday, and a usual Thursday has 1,000 visitors.
REGION = region_of(weekly(spots=tuple(SPOTS.spot_id), noise=0), spots=SPOTS)
DAY = pd.Timedelta(days=1)


def outlook_of(middles, limit=np.inf, spread=1.1):
    middles = np.atleast_2d(np.array(middles, float))
    demand = middles[..., None] * [1 / spread, 1, spread]
    forecast = Forecast(REGION.origin, REGION.spot_ids, demand, np.broadcast_to(limit, middles.shape))
    return Outlook.build(REGION, forecast)


@pytest.mark.parametrize(("age", "start"), [(0, 1), (1, 1), (9, 9), (61, 61), (62, 1), (-3, 1)])
def test_the_outlook_starts_today_unless_the_counts_are_two_months_old(age, start):
    first = first_day(REGION, REGION.origin + age * DAY)
    assert first == REGION.origin + start * DAY
    assert days_needed(REGION, first) == start + 13


def test_today_is_the_regions_own():
    west, east = (replace(REGION, timezone=zone).today for zone in ("Etc/GMT+11", "Etc/GMT-13"))
    assert east - west == DAY


def test_a_later_start_keeps_each_day_with_its_forecast():
    whole = outlook_of(np.arange(14)[:, None] + np.zeros(3) + 101)
    later = Outlook.build(REGION, whole.forecast, REGION.origin + 5 * DAY, days=3)
    assert later.table.expected.xs("lake", level="spot_id").to_dict() == {
        REGION.origin + lead * DAY: 100 + lead for lead in (5, 6, 7)
    }


@pytest.mark.parametrize(
    ("middles", "levels"),
    [
        ([1050, 820, 1600], ["crowded", "busy", "crowded"]),
        ([500, 700, 1250], ["calm", "calm", "busy"]),
        ([500, np.nan, 700], ["calm", "unknown", "quiet"]),
    ],
)
def test_a_spot_is_judged_by_its_capacity_or_else_by_its_usual(middles, levels):
    assert outlook_of(middles).table.level.tolist() == levels


def test_chances_agree_with_the_quantiles():
    table = outlook_of([1000, 1000 / 1.1, 1000]).table
    assert table.chance_100.tolist() == pytest.approx([0.5, 0.1, np.nan], abs=0.04, nan_ok=True)


def test_a_ticket_limit_below_the_capacity_takes_its_place_and_a_closed_day_is_no_risk():
    table = outlook_of([900, 2000, 900], limit=np.array([600, 0, np.inf])).table
    assert table.level.tolist() == ["crowded", "closed", "calm"]
    assert (table.capacity.iloc[0], table.capped.iloc[0], table.expected.iloc[0]) == (600, True, 600)


def test_attention_ranks_each_spots_worst_day():
    worst = outlook_of([[850, 500, 1000], [500, 1200, 1200], [900, 500, 2000]]).attention
    assert worst.index.tolist() == ["temple", "lake", "park"]
    assert (worst.date - REGION.origin).dt.days.tolist()[:2] == [2, 3]
    assert worst.days.tolist() == [1, 2, 0]


def test_a_total_names_what_it_lacks_and_is_surer_than_its_parts():
    outlook = outlook_of([[100, 200, np.nan]] * 7)
    total = outlook.total(outlook.dates[0], outlook.dates[-1])
    assert outlook.lacking.tolist() == ["park"]
    assert 2100 / 1.1 < total.low < total.expected == 2100 < total.plan_for < 2100 * 1.1
    assert outlook.total(outlook.dates[1], outlook.dates[2], ["temple"]).expected == 400


def test_the_week_gives_the_busiest_day_to_staff_for():
    outlook = outlook_of([[100, 0, 1], [300, 0, 1], [200, 0, 1]])
    week = outlook.week()
    assert (week.expected.lake, week.busiest.lake) == (600, outlook.dates[1])
    assert week.peak.lake == pytest.approx(330)
    assert pd.isna(week.busiest.temple)


@given(st.integers(0, 100_000), st.integers(1, 2000))
def test_staff_is_the_fewest_who_cover_everyone(visitors, ratio):
    (workers,) = staff(pd.Series([float(visitors)]), ratio)
    assert (workers - 1) * ratio < visitors <= workers * ratio


def test_downloads_hold_each_day_and_spot_with_longitude_first():
    outlook = outlook_of([[500, 700, np.nan]] * 2)
    assert daily_table(outlook, 100).staff.tolist()[:2] == [6, 8]
    lake, _, park, *others = json.loads(to_geojson(outlook), parse_constant=pytest.fail)["features"]
    assert lake["geometry"]["coordinates"] == [127.0, 37.5] and lake["properties"]["date"] == "2023-09-21"
    assert park["geometry"] is None and park["properties"]["expected"] is None and len(others) == 3
