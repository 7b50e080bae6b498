from datetime import date

import pandas as pd

from engine.core.ahead import Ahead
from engine.core.calendar import Event
from engine.core.opening import admission_limit
from engine.workspace.closing_days import expected_closing_days, with_closing_days

START, END = date(2024, 4, 1), date(2024, 6, 30)


def closed_in_april(workspace):
    region = workspace.region()
    ahead = Ahead.from_region(region, 30)
    return list(ahead.dates[admission_limit(region, ahead)[:, 0] == 0].day)


def test_stated_closing_days_replace_the_habit_and_yield_to_the_users_own_events(workspace, add):
    days = pd.date_range("2023-12-01", "2024-03-31")
    counts = {"date": days, "spot": "Museum", "visitors": (500 + days.day) * (days.day_of_week != 2)}
    add(pd.DataFrame(counts).to_csv(index=False))
    workspace.add_events(Event(date(2024, 4, 15), date(2024, 4, 15), "Anniversary", "open", "Museum"))
    assert closed_in_april(workspace) == [3, 10, 17, 24]

    workspace.set_events(with_closing_days(workspace.region(), "Museum", [0], START, END))
    # 29 April is a Monday and a public holiday in Japan.
    assert closed_in_april(workspace) == [1, 8, 22]
    assert expected_closing_days(workspace.region()).Museum.tolist() == [True] + [False] * 6

    workspace.set_events(with_closing_days(workspace.region(), "Museum", [], START, END))
    assert closed_in_april(workspace) == []
