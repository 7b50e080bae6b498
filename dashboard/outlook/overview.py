"""The map of one day, beside the list of what needs attention or the chosen spot."""

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.maps import Map
from dashboard.outlook import current, spot, words
from dashboard.text import md
from engine.planning.outlook import Outlook
from engine.planning.wording import day

MOST_LISTED = 25


@widgets.fragment
def show() -> None:
    outlook = current.outlook()
    left, panel, chosen = widgets.stage()
    with left:
        date = widgets.day_slider("day", outlook.dates, outlook.dates[0])
        atlas, rows = _atlas(outlook), outlook.table.loc[date]
        if not atlas.missing:
            details = _details(outlook, date)
            layers = atlas.dots(
                rows.level.map(words.COLOURS), details, rows.expected, chosen, _halos(outlook)
            )
            atlas.show(layers, "outlook_map", widgets.choose)
            atlas.legend(
                words.legend(outlook), "A halo shows the spot's worst day. Larger dots expect more people."
            )
    with panel:
        if chosen is None:
            _attention(outlook)
        else:
            spot.show(outlook, chosen, date)


@state.cached()
def _atlas(outlook: Outlook) -> Map:
    return Map(outlook.region.spots, outlook.table.expected.groupby("spot_id").max())


def _halos(outlook: Outlook) -> pd.Series:
    worst = outlook.attention
    return worst.level[worst.days > 0].map(words.COLOURS)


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
