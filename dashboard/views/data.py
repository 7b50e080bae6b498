"""Bring data in, say what odd days were, and keep the spots and the calendar."""


import streamlit as st

from dashboard import regions, state
from dashboard.data import adding, calendar, changes, history, new_region, odd_days, spots, weather
from engine.core.errors import InputError
from engine.workspace.store import Workspace

workspace = Workspace(regions.address()) if Workspace.is_at(regions.address()) else None
region, problem = None, None
try:
    region = state.source().region
except InputError as error:
    problem = str(error)

st.header("Data", anchor=False)
st.caption(
    "Your counts, spots and calendar. They stay on this machine, and each change is in the next forecast."
)
with st.container(key="news"):
    changes.show_news()
    if workspace is None:
        new_region.offer_copy(region, problem)

tabs = {}
if workspace:
    tabs["Add data"] = lambda: adding.show(workspace, region)
else:
    tabs["New region"] = new_region.show
if region:
    tabs["Odd days"] = lambda: odd_days.show(workspace, region)
    tabs["Spots"] = lambda: spots.show(workspace, region)
    tabs["Calendar"] = lambda: calendar.show(workspace, region)
    tabs["Weather"] = lambda: weather.show(workspace, region)
if workspace or region:
    tabs["Undo and backup" if workspace else "Export"] = lambda: history.show(workspace, region)
if workspace:
    tabs["Settings"] = lambda: new_region.settings(workspace)
    tabs["New region"] = new_region.show

if "data_tab" in st.session_state:
    st.session_state["data"] = st.session_state.pop("data_tab")
for tab, show in zip(st.tabs(list(tabs), key="data", bind="query-params"), tabs.values(), strict=True):
    if tab.open:
        with tab:
            show()
