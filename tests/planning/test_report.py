import io
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from engine.core.errors import InputError
from engine.forecasters.last_week import LastWeek
from engine.planning.holidays import find_break
from engine.planning.report import Report
from engine.planning.report_page import to_html
from engine.planning.report_workbook import to_excel
from tests.planning.changes import change, scenario
from tests.regions import region_of, weekly

HOSTILE = '=1+1 <script src="//x.example"></script> {{ 7 * 7 }}'


def sheets(report):
    return pd.read_excel(io.BytesIO(to_excel(report)), sheet_name=None, engine="calamine")


def spring_festivals(end):
    """3,000 a day in the eight days of 2024's break, and 4,500 in those of 2025's."""
    table = weekly(500, "2025-02-20", noise=0)
    table.loc["2024-02-10":"2024-02-17"], table.loc["2025-01-28":"2025-02-04"] = 3000, 4500
    region = region_of(table.loc[:end] + np.arange(500)[: len(table.loc[:end]), None] % 2, "CN")
    return Report.build(region, LastWeek(), find_break(region, "2025-01-30"))


def test_a_past_holiday_is_its_counts_against_the_same_festival_last_year():
    report = spring_festivals("2025-02-20")
    spot = sheets(report)["Each spot"].iloc[0]
    assert list(spot[["Visitors", "Last year", "Change a day on last year (%)"]]) == [36_004, 24_004, 50]
    assert "Sat 10 Feb to Sat 17 Feb 2024" in (page := to_html(report)) and "as counted" in page
    assert not report.caveats


def test_a_holiday_under_way_joins_counts_and_forecast():
    report = spring_festivals("2025-01-29")
    assert list(report.days.likely // 100) == [45, 45, 10, 12, 20, 18, 10, 45]
    assert "2 counted so far" in to_html(report)


def test_a_scenario_report_labels_assumptions_and_adds_up(region, model):
    wet = scenario(change("weather", 7, precip_mm=30), change("closure", 7, spots=["spot_3"]), name="Storm")
    report = Report.build(region, model, scenario=wet)
    page, book = to_html(report), sheets(report)
    assert re.findall(r'class="tag[^>]*>([^<]*)', page) == ["From the model", "Assumption"]
    away, diverted, lost = (
        int(number.replace(",", ""))
        for number in re.search(
            r"([\d,]+) are turned away.*?([\d,]+) go elsewhere, ([\d,]+) are", page
        ).groups()
    )
    assert away == diverted + lost == book["Scenario"]["Turned away (assumed)"].sum()
    assert book["Each spot"].Visitors.sum() == pytest.approx(book["Each day"].Visitors.sum(), abs=4)
    assert "The data is simulated." in page and set(book["Each spot"].Data) == {"simulated"}


def test_the_page_fetches_nothing_and_names_stay_text(region, model):
    named = replace(region, name=HOSTILE, spots=region.spots.assign(name=HOSTILE))
    report = Report.build(named, model, scenario=scenario(change("closure", 7, name=HOSTILE), name=HOSTILE))
    page = to_html(report)
    assert not re.search(r"<(script|link|img)|url\(|href=", page) and "{{ 7 * 7 }}" in page
    assert set(sheets(report)["Each spot"].Spot) == {HOSTILE}


def test_a_reader_is_warned_of_stale_counts_and_silent_spots(model):
    table = weekly(spots=("a", "b", "c"))
    table.iloc[-6:, 1], table["c"] = np.nan, np.nan
    report = Report.build(region_of(table), model)
    stale, silent, lacking = report.caveats
    assert (
        "the last is from Wed 20 Sep 2023" in stale and silent.endswith(": b.") and lacking.endswith(": c.")
    )
    assert stale in (page := to_html(report)) and not re.search(r"\bnan\b", page, re.I)


def test_a_one_step_model_is_refused_for_more_than_a_day(region):
    class OneStep(LastWeek):
        def predict(self, history, ahead):
            return super().predict(history, replace(ahead, dates=ahead.dates[:1]))

    with pytest.raises(InputError, match="forecasts the next day only"):
        Report.build(region, OneStep(), 7)


def test_a_scenario_that_misses_the_reports_days_is_refused(region, model):
    with pytest.raises(InputError, match="is about Mon 19 Jan to Wed 21 Jan 2026, and the report about"):
        Report.build(region, model, 7, scenario(change("closure", 20)))
