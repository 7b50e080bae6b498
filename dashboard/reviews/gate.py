"""A spot's visitors and forecasts above its sentiment and social gate (DSGAT-LSTM, Fig. 6)."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import area, charts, colours, downloads, state, widgets
from dashboard.text import md
from engine.core.region import Region
from engine.forecasters.inspection import Inspection
from engine.planning.usual import day_kinds, runs

# Each lower row's column, name, colour, number format and place.
ROWS = (
    ("sentiment", "Sentiment", colours.QUIET, "+.2f", (0.36, 0.5)),
    ("gate", "Gate", colours.BUSY, ".2f", (0.18, 0.32)),
    ("review_effect", "Effect, %", colours.FORECAST, "+.1f", (0, 0.14)),
)


def show(spots: Region, spot: str, date: pd.Timestamp) -> None:
    inspection = area.inspection(spots)
    caption = (
        "The gate is how far the network opens to the day's sentiment, from 0 to 1. The effect is how much "
        "reviews moved that day's forecast, which was made the day before."
    )
    card = st.card(
        f"{md(widgets.spot_names()[spot])}: visitors and the social gate",
        icon=":material/monitoring:",
        caption=caption,
    )
    with card.header_extras:
        downloads.csv("gate", lambda: _table(inspection, spot).assign(spot_id=spot).round(3).reset_index())
    with card:
        charts.show(_chart(inspection, spot, date))


def _table(inspection: Inspection, spot: str) -> pd.DataFrame:
    history = inspection.history
    counted = pd.Series(history.counts[:, history.spot_ids.get_loc(spot)], history.dates)[inspection.dates]
    columns = {
        name: getattr(inspection, name)[spot] for name in ("forecast", "sentiment", "gate", "review_effect")
    }
    return pd.DataFrame({"visitors": counted} | columns)


@state.cached()
def _shocks(inspection: Inspection, spot: str) -> pd.DataFrame:
    return runs(day_kinds(inspection.history.select([spot]), inspection.dates) == "shock")


def _chart(inspection: Inspection, spot: str, date: pd.Timestamp) -> go.Figure:
    table, title = _table(inspection, spot), {"font": {"size": 12}, "standoff": 6}
    axes = {
        f"yaxis{number}": {
            "domain": place,
            "title": title | {"text": name},
            "nticks": 4,
            "automargin": True,
            "zeroline": False,
        }
        for number, (_, name, _, _, place) in enumerate(ROWS, 2)
    }
    chart = charts.figure(
        470,
        hoversubplots="axis",
        xaxis={"anchor": f"y{len(ROWS) + 1}"},
        yaxis={"domain": (0.55, 1), "rangemode": "tozero", "title": title | {"text": "Visitors"}},
        shapes=[
            {
                "type": "line",
                "x0": date,
                "x1": date,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "line": {"color": colours.MUTED, "width": 1, "dash": "dot"},
            }
        ],
        **axes,
    )
    charts.line(chart, table.visitors, "Counted", colours.ACTUAL, width=1.4)
    charts.line(
        chart, table.forecast.where(table.visitors.notna()), "Forecast demand", colours.FORECAST, width=1.6
    )
    for number, (column, name, colour, look, _) in enumerate(ROWS, 2):
        chart.add_scatter(
            x=table.index,
            y=table[column],
            yaxis=f"y{number}",
            name=name,
            showlegend=False,
            line={"color": colour, "width": 1.5},
            fill="tozeroy" if column == "review_effect" else None,
            hovertemplate=f"%{{y:{look}}}",
        )
    charts.shade_holidays(chart, inspection.history.calendar, inspection.dates)
    charts.shade(chart, _shocks(inspection, spot), "Shock", colours.SHOCK)
    return chart
