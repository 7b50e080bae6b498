"""Bring data in, say what odd days were, and keep the spots and the calendar."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dashboard import regions, state, widgets
from dashboard.data import adding, calendar, changes, history, new_region, odd_days, settings, spots, weather
from dashboard.text import plain_errors
from engine.workspace.store import Workspace

workspace = Workspace(regions.address()) if Workspace.is_at(regions.address()) else None
region = None

widgets.title("Data", "Your counts, spots and calendar. They stay on this machine.")
with st.container(key="news"):
    changes.show_news()
    # A workspace with no counts cannot be opened, and this is the page that gives it some.
    with plain_errors():
        region = state.source().region
    if region and not workspace:
        new_region.offer_copy(region)

tabs: dict[str, Callable[[], None]] = {}
if workspace:
    tabs["Add data"] = partial(adding.show, workspace, region)
else:
    tabs["New region"] = new_region.show
if region:
    tabs["Odd days"] = partial(odd_days.show, workspace, region)
    tabs["Spots"] = partial(spots.show, workspace, region)
    tabs["Calendar"] = partial(calendar.show, workspace, region)
    tabs["Weather"] = partial(weather.show, workspace, region)
if workspace or region:
    tabs["Undo and backup" if workspace else "Export"] = partial(history.show, workspace, region)
if workspace:
    tabs["Settings"] = partial(settings.show, workspace)
    tabs["New region"] = new_region.show

if changes.NEXT_TAB in st.session_state:
    st.session_state["data"] = st.session_state.pop(changes.NEXT_TAB)
widgets.tabs(tabs, "data")
