from datetime import date

import pandas as pd
import pytest

from engine.core.calendar import Calendar, Event
from engine.core.errors import InputError


def days(calendar, first, last):
    return calendar.days(pd.date_range(first, last))


def test_golden_week_is_one_break_between_make_up_workdays():
    october = days(Calendar("CN"), "2024-09-29", "2024-10-12")
    assert october.break_day["2024-10-01":"2024-10-07"].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert set(october.break_length[october.in_break]) == {7}
    assert october.index[october.makeup].strftime("%m-%d").tolist() == ["09-29", "10-12"]
    assert not october.day_off[october.makeup].any()


def test_a_moving_festival_keeps_its_name_and_place():
    chuseok = Calendar("KR").days(pd.DatetimeIndex(["2022-09-10", "2023-09-29", "2024-09-17"]))
    assert chuseok.festival.nunique() == chuseok.festival_day.nunique() == 1
    assert "Chuseok" in chuseok.festival.iloc[0]


def test_a_stated_holiday_lengthens_the_break_beside_it():
    longer = Calendar("CN").with_events(Event(date(2024, 10, 8), date(2024, 10, 8), "Extra", "holiday"))
    assert longer.breaks(pd.date_range("2024-10-01", "2024-10-02")).length.tolist() == [8]


def test_a_stated_workday_overrides_a_holiday():
    calendar = Calendar("NZ").with_events(Event(date(2024, 12, 25), date(2024, 12, 25), "", "workday"))
    assert not days(calendar, "2024-12-25", "2024-12-25")[["holiday", "day_off"]].any(axis=None)


def test_the_weekend_is_the_countrys_own():
    week = days(Calendar("EG"), "2024-02-05", "2024-02-11")
    assert week.index[week.day_off].day_name().tolist() == ["Friday", "Saturday"]


def test_a_year_whose_swaps_are_not_announced_is_provisional():
    assert Calendar("CN").days(pd.DatetimeIndex(["2024-05-01", "2028-05-01"])).provisional.tolist() == [0, 1]


@pytest.mark.parametrize(
    ("place", "cause"), [(("XX",), "ISO code"), (("NZ", "Nowhere"), "subdivision of NZ")]
)
def test_an_unknown_place_is_named(place, cause):
    with pytest.raises(InputError, match=cause):
        Calendar(*place)


@pytest.mark.parametrize(
    ("country", "day", "name"),
    [
        ("KR", "2026-09-24", "Chuseok"),
        ("CN", "2027-02-06", "Chinese New Year (Spring Festival)"),
        ("NZ", "2026-01-02", "New Year's Day"),
        ("GB", "2026-12-27", "Christmas Day"),
    ],
)
def test_a_break_is_named_after_its_main_festival(country, day, name):
    assert list(Calendar(country).breaks(pd.DatetimeIndex([day])).name) == [name]


def test_breaks_are_whole_and_named_wherever_the_days_begin_and_end():
    for day in pd.date_range("2026-01-01", periods=140):
        breaks = Calendar("NZ").breaks(pd.date_range(day, periods=30))
        assert (breaks.name != "").all()
        assert ((breaks.end - breaks.start).dt.days + 1 == breaks.length).all()
