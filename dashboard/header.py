"""The bar above every page: the region, the age of its counts, the model, and the map's setting."""

from contextlib import suppress

import streamlit as st

from dashboard import basemap, regions, state
from dashboard.text import md
from engine.api import Source
from engine.core.errors import InputError
from engine.jobs.job import Jobs
from engine.planning.outlook import FRESH_DAYS, STALE_DAYS
from engine.planning.wording import day


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        regions.picker()
        badges = st.container(horizontal=True, gap="xsmall")
        with st.popover("Map", icon=":material/layers:", type="tertiary"):
            basemap.picker()
    # The page says why a region cannot be opened, and the Data page works without it.
    with suppress(InputError):
        source = state.source()
        with badges:
            _badges(source)


def credit() -> None:
    with suppress(InputError):
        if text := state.source().region.credit:
            st.caption(md(text))


def _badges(source: Source) -> None:
    region, now = source.region, source.region.today
    if region.simulated:
        st.badge("Simulated data", icon=":material/science:", color="violet")
    age = (now - region.origin).days
    ago = "dated ahead" if age < 0 else {0: "today", 1: "yesterday"}.get(age, f"{age:,} days ago")
    st.badge(
        f"Counts to {day(region.origin, region.origin.year != now.year or age > STALE_DAYS)} ({ago})",
        icon=":material/schedule:",
        color="gray" if 0 <= age <= FRESH_DAYS else "orange",
    )
    st.badge(f"Model: {source.shelf.current or 'pretrained'}", icon=":material/neurology:", color="gray")
    if job := Jobs(source.shelf).running:
        st.badge(f"Running: {md(job.title)}", icon=":material/progress_activity:", color="blue")
