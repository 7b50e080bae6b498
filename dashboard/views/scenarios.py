"""What-if scenarios, frozen plans and reports."""

import streamlit as st

from dashboard import widgets
from dashboard.scenarios import comparison, plans, reporting, what_if
from dashboard.text import plain_errors

TABS = {"What if": what_if, "Compare": comparison, "Plan against actual": plans, "Report": reporting}

widgets.title(
    "Scenarios", "Change the days ahead and see what it does. Then compare, freeze a plan, or send a report."
)
for tab, part in zip(
    st.tabs(list(TABS), key="scenarios_tab", bind="query-params"), TABS.values(), strict=True
):
    if tab.open:
        with tab, plain_errors():
            part.show()
