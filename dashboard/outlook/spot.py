"""One spot: its forecast for the chosen day, its history, and the reasons."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, colours, state, widgets
from dashboard.outlook import words
from engine.core.forecast import LIKELY
from engine.core.status import Status
from engine.planning.outlook import POSSIBLE, Outlook, days_needed
from engine.planning.reasons import Causes
from engine.planning.surroundings import surroundings
from engine.planning.usual import WEEKS
from engine.planning.wording import about, day

# In a larger region the model is asked about a spot and those around it, which takes a moment, not minutes.
WHOLE_REGION, NEIGHBOURS = 40, 15
# Room at the top of the chart for the names of holidays.
HEADROOM = 1.2
HISTORY = {"4 weeks": 28, "3 months": 91, "1 year": 365}
ODD_DAYS = {
    Status.CLOSED: ("Closed", "square", colours.MUTED),
    Status.FAULTY: ("Counter fault", "x", colours.BUSY),
    Status.MISSING: ("No count", "circle-open", colours.MUTED),
    Status.SOLD_OUT: ("Sold out", "diamond", colours.CROWDED),
}


def show(outlook: Outlook, spot_id: str, date: pd.Timestamp) -> None:
    row = outlook.table.loc[(date, spot_id)]
    with st.container(gap=None):
        st.markdown(f"**{day(date)}** &nbsp;{words.badge(row)}")
        if row.level not in words.NO_VISITORS:
            st.subheader(words.likely(row), anchor=False)
            st.markdown(_risk(row))
    charts.show(
        _chart(outlook, spot_id, date, HISTORY[st.session_state.get("history") or next(iter(HISTORY))])
    )
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        widgets.switch("History", {name: name for name in HISTORY}, "history")
        widgets.back()
    if row.level not in words.NO_VISITORS:
        _reasons(outlook, spot_id, date, row)


def causes(outlook: Outlook, spot_id: str) -> Causes:
    region = outlook.region
    days = days_needed(region, outlook.dates[0], len(outlook.dates))
    return _causes(spot_id if len(region.spots) > WHOLE_REGION else None, days)


@state.cached()
def _causes(around: str | None, days: int) -> Causes:
    region = state.source().region
    return Causes.measure(state.model(), surroundings(region, around, NEIGHBOURS) if around else region, days)


def _risk(row: pd.Series) -> str:
    text = words.risk(row)
    text = text[0].upper() + text[1:]
    if pd.isna(row.capacity):
        return f"{text}."
    also = f", and {words.chance(row.chance_80)} of passing 80%" if row.chance_100 >= POSSIBLE else ""
    return f"{text} ({row.capacity:,.0f}){also}."


def _reasons(outlook: Outlook, spot_id: str, date: pd.Timestamp, row: pd.Series) -> None:
    cell = outlook.dates.get_loc(date), outlook.region.spot_ids.get_loc(spot_id)
    demand, limit = outlook.forecast.demand[cell][LIKELY], outlook.forecast.limit[cell]
    steps = [(f"A usual {date:%A} of the last {WEEKS} weeks", about(row.usual))]
    for reason in causes(outlook, spot_id).explain(spot_id, date, row.usual, demand, limit):
        steps.append((reason.text, f"{'▲' if reason.change > 0 else '▼'} {abs(reason.change):.0%}"))
    widgets.facts("Why", [*steps, ("Expected", about(row.expected))], total=True)


def _chart(outlook: Outlook, spot_id: str, date: pd.Timestamp, days: int) -> go.Figure:
    region, rows = outlook.region, outlook.table.xs(spot_id, level="spot_id")
    history = region.visits[spot_id].tail(days)
    status = region.status[-days:, region.spot_ids.get_loc(spot_id)]
    top = np.nanmax([1, history.max(), *rows[["expected", "plan_for", "capacity"]].max()])
    chart = charts.figure(
        250, yaxis_range=[0, HEADROOM * top], legend_font_size=11, xaxis_tickformat="%-d %b"
    )
    charts.line(
        chart,
        history.mask(np.isin(status, [Status.CLOSED, Status.FAULTY])),
        "Counted",
        colours.ACTUAL,
        width=1.6,
    )
    if outlook.forecast.has_ranges:
        charts.band(chart, rows.low, rows.plan_for, "8 days in 10")
    charts.line(chart, rows.expected, "Forecast", colours.FORECAST, width=2.5)
    if rows.capacity.notna().any():
        capacity = rows.capacity.reindex(history.index.append(rows.index))
        capacity = capacity.fillna(region.spots.capacity[spot_id])
        charts.line(chart, capacity, "Capacity", colours.CROWDED, dash="dot", width=1.2, shape="hvh")
    for kind, (name, symbol, colour) in ODD_DAYS.items():
        if len(odd := history[status == kind].fillna(0)):
            marker = {"symbol": symbol, "color": colour, "size": 6}
            chart.add_scatter(
                x=odd.index,
                y=odd,
                name=name,
                mode="markers",
                marker=marker,
                cliponaxis=False,
                hovertemplate=f"{name}<extra></extra>",
            )
    here = {"color": words.COLOURS[rows.level[date]], "size": 10, "line": {"color": "white", "width": 1.5}}
    chart.add_scatter(
        x=[date],
        y=[rows.expected[date]],
        mode="markers",
        marker=here,
        cliponaxis=False,
        showlegend=False,
        hoverinfo="skip",
    )
    charts.shade_holidays(chart, region.calendar, history.index.append(rows.index))
    return chart
