"""Outlook: where it may be crowded in the next two weeks, and why."""

import streamlit as st

from dashboard import state, widgets
from dashboard.outlook import current, overview, spot, tables, totals, words
from dashboard.text import md
from engine.planning.outlook import STALE_DAYS
from engine.planning.wording import day, span

outlook = current.outlook()
region, dates = outlook.region, outlook.dates
stale = (region.today - region.origin).days > STALE_DAYS

widgets.title(words.headline(outlook), f"{span(dates[0], dates[-1], stale)}. Figures are {md(region.unit)}.")
with st.container():
    if stale:
        st.warning(
            f"The counts end on {day(region.origin, True)}, over two months ago, so this outlook "
            "starts there and not today. Add newer counts on the Data page.",
            icon=":material/history:",
        )
    if len(dates) == 1:
        st.info(
            f"{state.model().name} forecasts one day only. For two weeks, choose another on the Models page."
        )
    totals.key_figures(outlook)
overview.show()
tables.heat_map(outlook)
left, right = st.columns([7, 3])
with left:
    tables.staffing()
with right:
    totals.calculator()

# With the page drawn, get the reasons ready for the first click on a spot.
if len(region.spots) <= spot.WHOLE_REGION:
    spot.causes(outlook, region.spot_ids[0])
