import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.planning.holidays import find_break
from engine.planning.last_year import same_days
from engine.planning.starters import example
from tests.regions import region_of, weekly

CHINA = region_of(weekly(500, "2025-01-10", ("a", "b"), noise=0) * [1, 4], "CN")


def days(found):
    return f"{found.start:%F}", f"{found.end:%F}"


@pytest.mark.parametrize(
    ("wanted", "first", "last"),
    [
        ("next", "2025-01-28", "2025-02-04"),
        ("labor", "2025-05-01", "2025-05-05"),
        ("spring festival", "2025-01-28", "2025-02-04"),
        ("national day", "2025-10-01", "2025-10-08"),
        ("mid-autumn", "2025-10-01", "2025-10-08"),
        ("2024-10-03", "2024-10-01", "2024-10-07"),
    ],
)
def test_a_break_is_found_as_the_next_by_name_or_by_date(wanted, first, last):
    assert days(find_break(CHINA, wanted)) == (first, last)


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ("Easter", "not one of the coming holidays"),
        ("2025-03-12", "not in a holiday"),
        ("2031-05-01", "outside"),
    ],
)
def test_an_unknown_break_is_refused(wanted, cause):
    with pytest.raises(InputError, match=cause):
        find_break(CHINA, wanted)


def test_last_year_follows_a_moving_festival_and_otherwise_the_weekday():
    assert days(find_break(CHINA, "next").last_year(CHINA.calendar)) == ("2024-02-10", "2024-02-17")
    matches = same_days(CHINA.calendar, pd.date_range("2025-01-20", "2025-02-12", unit="us")).dt.strftime(
        "%F"
    )
    # 52 weeks before 12 February lies in the festival, so that day goes a week further back.
    assert list(matches[["2025-01-20", "2025-01-30", "2025-02-12"]]) == [
        "2024-01-22",
        "2024-02-12",
        "2024-02-07",
    ]


def test_the_example_lengthens_wets_and_caps_the_next_long_holiday():
    longer, wet, cap = example(CHINA).fitted(CHINA).changes
    assert (str(longer.start), str(wet.start), cap.spots) == ("2025-02-05", "2025-01-29", ("b",))
    assert 0 < cap.visitors < 4000
