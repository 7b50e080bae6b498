"""What-if scenarios, frozen plans and reports."""

import streamlit as st

from dashboard import state, widgets
from dashboard.scenarios import comparison, plans, reporting, what_if
from dashboard.text import md, plain_errors

TABS = {"What if": what_if, "Compare": comparison, "Plan against actual": plans, "Report": reporting}

unit = md(state.source().region.unit)
widgets.title("Scenarios", f"Change the days ahead and see what it does. Figures are {unit}.")
for tab, part in zip(
    st.tabs(list(TABS), key="scenarios_tab", bind="query-params"), TABS.values(), strict=True
):
    if tab.open:
        with tab, plain_errors():
            part.show()
