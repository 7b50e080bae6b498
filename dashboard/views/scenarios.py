"""What-if scenarios, frozen plans and reports."""

from dashboard import state, widgets
from dashboard.scenarios import comparison, plans, reporting, what_if
from dashboard.text import md

TABS = {
    "What if": what_if.show,
    "Compare": comparison.show,
    "Plan against actual": plans.show,
    "Report": reporting.show,
}

unit = md(state.source().region.unit)
widgets.title("Scenarios", f"Change the days ahead and see what it does. Figures are {unit}.")
widgets.tabs(TABS, "scenarios_tab")
