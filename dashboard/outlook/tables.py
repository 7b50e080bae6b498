"""The spot × day heat map, the staffing table, and the downloads."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit import column_config

from dashboard import charts, colours, downloads, state, widgets
from dashboard.labels import shortened
from dashboard.outlook import current, words
from dashboard.text import chart_text, distinct
from engine.core.days import DAY
from engine.planning.exports import daily_table, to_geojson
from engine.planning.outlook import Outlook, staff
from engine.planning.wording import day

MOST_ROWS = 30
OPACITY = {"crowded": 0.8, "busy": 0.6, "calm": 0.14, "quiet": 0.3, "closed": 0.2, "unknown": 0.05}


def heat_map(outlook: Outlook) -> None:
    some = f" These are the {MOST_ROWS} most pressing spots." if len(outlook.attention) > MOST_ROWS else ""
    with st.card(
        "Day by day",
        icon=":material/calendar_month:",
        caption=f"Expected counts, coloured as on the map.{some}",
    ):
        charts.show(_heat_map(outlook, colours.ink()))


@widgets.fragment
def staffing() -> None:
    outlook = current.outlook()
    tomorrow = outlook.region.today + DAY
    date = tomorrow if tomorrow in outlook.dates else outlook.dates[0]
    when = "Tomorrow" if date == tomorrow else day(date)
    caption = "Staff for the count to plan for: only one day in ten is busier."
    if not outlook.forecast.has_ranges:
        caption = "This model gives no range, so staff follow the expected count."
    with st.card(f"{when} and the week", icon=":material/groups:", caption=caption):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            ratio = st.number_input(
                "Visitors per worker",
                1,
                value=None,
                step=50,
                placeholder="Optional",
                key="per_worker",
                bind="query-params",
                width=180,
            )
            st.space("stretch")
            table = _staffing(outlook, date, when, ratio)
            _downloads(outlook, table, ratio)
        numbers = {
            name: column_config.NumberColumn(format="localized") for name in table.select_dtypes("number")
        }
        st.dataframe(
            table,
            hide_index=True,
            placeholder="–",
            column_config=numbers | {"Spot": column_config.TextColumn(pinned=True)},
        )


@state.cached()
def _staffing(outlook: Outlook, date: pd.Timestamp, when: str, ratio: float | None) -> pd.DataFrame:
    rows, week = outlook.table.loc[date], outlook.week()
    days = f"{min(len(outlook.dates), 7)} days"
    columns = {
        "Spot": outlook.region.spots["name"],
        when: rows.expected.round(),
        "Plan for": rows.plan_for.round(),
        "Staff": ratio and staff(rows.plan_for.fillna(rows.expected), ratio),
    }
    if len(outlook.dates) > 1:
        columns |= {
            days: week.expected.round(),
            f"Plan for, {days}": week.plan_for.round(),
            "Busiest day": week.busiest.map(day, na_action="ignore"),
            "Staff that day": ratio and staff(week.peak, ratio),
        }
    return pd.DataFrame(columns).dropna(axis=1, how="all").loc[outlook.attention.index]


def _downloads(outlook: Outlook, week: pd.DataFrame, ratio: float | None) -> None:
    downloads.csv("outlook", lambda: daily_table(outlook, ratio))
    downloads.excel("outlook", lambda: {"Week": week, "Day by day": daily_table(outlook, ratio)})
    downloads.button("GeoJSON", "outlook.geojson", lambda: to_geojson(outlook, ratio))


@state.cached()
def _heat_map(outlook: Outlook, ink: str) -> go.Figure:
    spots, dates = outlook.attention.index[:MOST_ROWS], outlook.dates
    rows = outlook.table.swaplevel().reindex(pd.MultiIndex.from_product([spots, dates]))
    names = distinct(
        {spot: chart_text(shortened(name)) for spot, name in outlook.region.spots["name"][spots].items()}
    )
    cells = pd.DataFrame(
        [
            (list(OPACITY).index(row.level), _short(row), words.summary(row, "<br>"))
            for row in rows.itertuples()
        ]
    )
    level, text, detail = (cells[column].to_numpy().reshape(len(spots), -1) for column in cells)
    tints = [colours.tint(words.COLOURS[name], opacity) for name, opacity in OPACITY.items()]
    off = outlook.region.calendar.days(dates).day_off
    ticks = [f"<b>{date:%a}<br>{date.day}</b>" if off[date] else f"{date:%a}<br>{date.day}" for date in dates]
    chart = charts.figure(
        50 + 29 * len(spots),
        hovermode="closest",
        xaxis={
            "side": "top",
            "type": "category",
            "tickvals": list(map(day, dates)),
            "ticktext": ticks,
            "tickangle": 0,
        },
        yaxis={"autorange": "reversed", "showgrid": False, "type": "category", "dtick": 1},
    )
    return chart.add_heatmap(
        x=list(map(day, dates)),
        y=list(names.values()),
        z=level.astype(int),
        zmin=0,
        zmax=len(tints) - 1,
        colorscale=tints,
        showscale=False,
        text=text,
        texttemplate="%{text}",
        textfont={"size": 11, "color": ink},
        customdata=detail,
        hovertemplate="<b>%{y}</b>, %{x}<br>%{customdata}<extra></extra>",
        xgap=2,
        ygap=2,
    )


def _short(row: Any) -> str:
    if row.level in words.NO_VISITORS:
        return "closed" if row.level == "closed" else ""
    count = row.expected
    return f"{count:.0f}" if count < 1000 else f"{count / 1000:.{int(count < 9950)}f}k"
