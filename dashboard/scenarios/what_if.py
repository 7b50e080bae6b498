"""The first tab: one scenario, what it does, and on what evidence."""

from pathlib import Path

import streamlit as st

from dashboard import state
from dashboard.scenarios import atlas, builder, draft, evidence, results, toolbar
from dashboard.text import plain_errors
from engine.planning.caveats import PROVISIONAL
from engine.planning.outcome import Outcome
from engine.planning.wording import day


def show() -> None:
    st.html(Path(__file__).with_name("style.css"))
    toolbar.show()
    left, right = st.columns([1, 2.8])
    with left:
        builder.show()
    outcome = None
    with right, plain_errors():
        outcome = _overview()
    if outcome:
        dates = draft.current().dates
        evidence.show(outcome)
        results.by_spot(outcome, dates)
        results.diversions(outcome, dates)


def _overview() -> Outcome | None:
    region, now = state.source().region, draft.current()
    if (left := now.scenario.after(region.origin)) != now.scenario:
        st.warning(
            f"Some days of this scenario are past: the counts now reach {day(region.origin, year=True)}."
        )
        st.button("Keep only the days to come", on_click=draft.start, args=[left])
        return None
    dates = now.dates
    outcome = draft.outcome(now.scenario, dates[-1])
    if region.calendar.days(dates).provisional.any():
        st.warning(PROVISIONAL)
    notices = st.container()
    results.headline(outcome, dates)
    with st.container(horizontal=True, key="scenario-views"):
        if region.spots.lat.notna().any():
            with st.container():
                atlas.show(outcome, dates)
        with st.container():
            results.curves(outcome, dates)
    with notices:
        evidence.warn(outcome)
    return outcome
