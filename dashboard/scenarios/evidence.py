"""What each change of a scenario rests on."""

from typing import Literal

import streamlit as st

from dashboard.scenarios import draft, parts
from dashboard.text import md
from engine.planning.evidence import CLOSEST_DAYS, Basis, Evidence
from engine.planning.outcome import Outcome

BADGES: dict[Basis, Literal["green", "orange", "red"]] = {
    "From the model": "green",
    "Assumption": "orange",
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


def of(outcome: Outcome) -> list[Evidence]:
    return [draft.evidence(change, len(outcome.baseline.dates)) for change in outcome.scenario.changes]


def warn(outcome: Outcome) -> None:
    """Above the results, so that nobody takes a flat line or a guess for a finding."""
    for found in of(outcome):
        if found.cautions and not found.change.is_assumption:
            cautions = md(" ".join(found.cautions))
            st.warning(f"**{md(found.change.title)}.** {cautions}", icon=":material/help:")


def show(outcome: Outcome) -> None:
    if not outcome.scenario.changes:
        return
    caption = "What each change does, beside the most similar past days in this region."
    with st.card("Can I trust it?", icon=":material/fact_check:", caption=caption):
        for found in of(outcome):
            badge = f":{BADGES[found.basis]}-badge[{found.basis}]"
            st.markdown(f"**{md(found.change.title)}** {badge}  \n{md(found.words)}")
            if len(found.past):
                with st.expander("See those days", type="compact"):
                    parts.table(
                        found.past.head(CLOSEST_DAYS).rename(columns=PAST_COLUMNS), changes=["Change"]
                    )
                    st.caption("Usual is the same weekday in the four weeks either side, holidays aside.")
