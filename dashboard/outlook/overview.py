"""The map of one day, beside the list of what needs attention or the chosen spot."""

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.maps import Map
from dashboard.outlook import current, spot, words
from dashboard.text import day, md
from engine.planning.outlook import Outlook

MOST_LISTED = 25
MAP_HEIGHT, PANEL_HEIGHT = 520, 625


@widgets.fragment
def show() -> None:
    outlook = current.outlook()
    left, right = st.columns([3, 2], gap="medium")
    # The map comes first on the page, and needs to know the spot that the panel's box holds.
    with right.container(border=True, height=PANEL_HEIGHT, key="panel"):
        chosen = widgets.spot_picker("Find a spot, or click one on the map")
        panel = st.container()
    with left:
        date = widgets.day_slider("day", outlook.dates, outlook.dates[0])
        atlas, rows = _atlas(outlook), outlook.table.loc[date]
        if not atlas.missing:
            details = _details(outlook, date)
            layers = atlas.dots(rows.level.map(words.COLOURS), details, rows.expected, chosen)
            atlas.show(layers, "outlook_map", widgets.choose)
            atlas.legend(words.legend(outlook), "Larger dots expect more people.")
    with panel:
        if chosen is None:
            _attention(outlook)
        else:
            spot.show(outlook, chosen, date)


@state.cached()
def _atlas(outlook: Outlook) -> Map:
    return Map(outlook.region.spots, outlook.table.expected.groupby("spot_id").max(), MAP_HEIGHT)


def _details(outlook: Outlook, date: pd.Timestamp) -> pd.Series:
    rows, when = outlook.table.loc[date], day(date)
    return pd.Series([f"{when}: {words.summary(row)}" for row in rows.itertuples()], rows.index)


def _attention(outlook: Outlook) -> None:
    names, worst = widgets.spot_names(), outlook.attention.head(MOST_LISTED)
    st.markdown("**Needs attention** &nbsp; :gray[:small[Each spot's most pressing day, the worst first]]")
    widgets.ranked(
        (
            (
                f"**{md(names[row.Index])}** &nbsp;{words.badge(row)}&nbsp; {day(row.date)}"
                + (f" :gray[+{row.days - 1} more]" if row.days > 1 else ""),
                words.summary(row, " · "),
                row.Index,
                row.date,
            )
            for row in worst.itertuples()
        ),
        "day",
    )
    if more := len(names) - len(worst):
        st.caption(f"The other {more:,} spots are in the tables below.")
