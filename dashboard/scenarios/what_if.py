"""The first tab: one scenario, what it does, and on what evidence."""

from typing import Literal

import streamlit as st

from dashboard import state
from dashboard.scenarios import builder, draft, parts, results
from dashboard.text import md, plain_errors
from engine.planning.evidence import CLOSEST_DAYS, Basis, Evidence
from engine.planning.outcome import Outcome
from engine.planning.wording import day

BADGES: dict[Basis, Literal["green", "orange", "red"]] = {
    "From the model": "green",
    "Your assumption": "orange",
    "No history": "red",
    "Not used": "red",
}
PAST_COLUMNS = {
    "date": "Day",
    "what": "What it was",
    "visitors": "Visitors",
    "usual": "Usual",
    "change_pct": "Change",
}


def show() -> None:
    builder.toolbar()
    left, right = st.columns([1, 2.9])
    with left:
        builder.changes()
        builder.keeping()
    with right, plain_errors():
        _results()


def _results() -> None:
    region, now = state.source().region, draft.current()
    if (left := now.scenario.after(region.origin)) != now.scenario:
        st.warning(
            f"Some days of this scenario are past: the counts now reach {day(region.origin, year=True)}."
        )
        st.button("Keep only the days to come", on_click=draft.start, args=[left])
        return
    now.scenario.fitted(region)
    dates = now.dates
    outcome = draft.outcome(now.scenario, dates[-1])
    results.headline(outcome, dates)
    notices = st.container()
    if region.calendar.days(dates).provisional.any():
        notices.warning(
            "That year's days off and make-up workdays are not announced yet, so the calendar is provisional."
        )
    left_side, right_side = st.columns(2)
    with left_side:
        results.atlas(outcome, dates)
    with right_side:
        results.curves(outcome, dates)
    for found in _evidence(outcome):
        if found.basis in ("No history", "Not used"):
            notices.warning(
                f"**{md(found.change.title)}.** {md(' '.join(found.cautions))}", icon=":material/help:"
            )
    results.by_spot(outcome, dates)
    results.diversions(outcome, dates)


def _evidence(outcome: Outcome) -> list[Evidence]:
    if not outcome.scenario.changes:
        return []
    found = [draft.evidence(change, len(outcome.baseline.dates)) for change in outcome.scenario.changes]
    caption = "What each change does, beside the most similar past days in this region."
    with st.card("Can I trust it?", icon=":material/fact_check:", caption=caption):
        for one in found:
            st.markdown(
                f"**{md(one.change.title)}** :{BADGES[one.basis]}-badge[{one.basis}]  \n{md(one.words)}"
            )
            if len(one.past):
                with st.expander("See those days", type="compact"):
                    parts.table(one.past.head(CLOSEST_DAYS).rename(columns=PAST_COLUMNS), changes=["Change"])
                    st.caption(
                        "Usual is the same weekday in the four weeks before and after, holidays aside."
                    )
    return found
