"""A one-page report to send on, seen here as it will look."""

import pandas as pd
import streamlit as st

from dashboard import downloads, state
from dashboard.scenarios import draft
from engine.core.days import DAY
from engine.core.spans import HORIZON
from engine.planning.holidays import Break, breaks_between, coming_breaks
from engine.planning.report import Report
from engine.planning.report_page import to_html
from engine.planning.report_workbook import to_excel
from engine.planning.scenario import Scenario
from engine.planning.wording import span

OUTLOOKS = (7, HORIZON, 28)
PREVIEW_HEIGHT = 1300


def show() -> None:
    region, scenarios = state.source().region, draft.choices()
    counted = breaks_between(region.calendar, max(region.dates[0], region.origin - 365 * DAY), region.origin)
    periods: dict[str, int | Break] = {f"The next {days} days": days for days in OUTLOOKS}
    for note, holidays in {"": coming_breaks(region), " (counted)": counted[::-1]}.items():
        periods |= {f"{days.name}, {span(days.start, days.end, year=True)}{note}": days for days in holidays}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scenario = st.selectbox(
            "Scenario", list(scenarios), None, placeholder="None: the plain forecast", width=330
        )
        own = ["The scenario's days"] if scenario else []
        period = st.selectbox("Days", [*own, *periods], 0 if own else OUTLOOKS.index(HORIZON), width=400)
        buttons = st.container(horizontal=True, gap="xsmall", width="content")
    report = _report(periods.get(period), scenarios[scenario] if scenario else None, region.today)
    page = to_html(report)
    with buttons:
        downloads.button("Web page", "report.html", lambda: page)
        downloads.button("Excel", "report.xlsx", lambda: to_excel(report))
    st.caption(
        "It opens in any browser and prints on A4. For one every morning, schedule `scenicast report`."
    )
    # A frame cannot size itself to a page that allows no script.
    st.iframe(page, height=PREVIEW_HEIGHT, alt="The report")


@state.cached("Making the report…")
def _report(period: int | Break | None, scenario: Scenario | None, made: pd.Timestamp) -> Report:
    return Report.build(state.source().region, state.model(), period, scenario, made)
