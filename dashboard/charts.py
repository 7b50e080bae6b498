"""The look that every chart shares. Names and other text of the user's go through `text.chart_text`."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import colours
from dashboard.labels import shortened
from dashboard.text import chart_text
from engine.core.calendar import Calendar

HALF_DAY = pd.Timedelta(hours=12)
# Names that start closer together than this share of a chart would run into each other.
NAME_ROOM = 0.2


def figure(height: int = 340, **layout: object) -> go.Figure:
    """An empty chart. Its fonts and grid lines follow the theme."""
    base = {
        "height": height,
        "template": "none",
        "margin": {"l": 4, "r": 4, "t": 30, "b": 4},
        "hovermode": "x unified",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "xaxis": {"automargin": True, "showgrid": False, "hoverformat": "%a %-d %b %Y"},
        "yaxis": {"automargin": True, "separatethousands": True, "exponentformat": "none", "zeroline": False},
    }
    return go.Figure(layout=base).update_layout(layout)


def show(chart: go.Figure, key: str | None = None) -> None:
    st.plotly_chart(chart, key=key, config={"displayModeBar": False})


def line(chart: go.Figure, values: pd.Series, name: str, colour: str, **style: object) -> None:
    """Counts by date. `style` takes Plotly's line properties, such as `dash` and `width`."""
    chart.add_scatter(
        x=values.index,
        y=values.to_numpy(),
        name=chart_text(name),
        mode="lines" if len(values) > 1 else "markers",
        line={"color": colour, "width": 2} | style,
        hovertemplate="%{y:,.0f}",
    )


def band(
    chart: go.Figure, low: pd.Series, high: pd.Series, name: str, colour: str = colours.FORECAST
) -> None:
    """A range by date."""
    shared = {"x": low.index, "mode": "lines", "line": {"width": 0, "color": colour}, "legendgroup": name}
    chart.add_scatter(y=low.to_numpy(), showlegend=False, hoverinfo="skip", **shared)
    chart.add_scatter(
        y=high.to_numpy(),
        customdata=low.to_numpy(),
        name=chart_text(name),
        fill="tonexty",
        fillcolor=colours.tint(colour, 0.2),
        hovertemplate="%{customdata:,.0f} to %{y:,.0f}",
        **shared,
    )


def shade(chart: go.Figure, spans: pd.DataFrame, legend: str, colour: str) -> None:
    """Tint the days from each `start` to `end`."""
    area = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    look = {"fillcolor": colours.tint(colour, 0.16), "name": legend, "legendgroup": legend}
    chart.layout.shapes += tuple(
        area | look | {"x0": start - HALF_DAY, "x1": end + HALF_DAY, "showlegend": number == 0}
        for number, (start, end) in enumerate(zip(spans.start, spans.end, strict=True))
    )


def shade_holidays(chart: go.Figure, calendar: Calendar, dates: pd.DatetimeIndex) -> None:
    """Tint the holiday breaks, and name those that have room, the longest first."""
    breaks = calendar.breaks(dates)
    breaks = breaks.assign(start=breaks.start.clip(lower=dates[0]), end=breaks.end.clip(upper=dates[-1]))
    shade(chart, breaks, "Holiday", colours.HOLIDAY)
    room, named = NAME_ROOM * (dates[-1] - dates[0]), [dates[-1]]
    look = {"yref": "paper", "y": 1, "yanchor": "top", "xanchor": "left", "showarrow": False}
    font = {"size": 11, "color": colours.HOLIDAY}
    for name, start, _, _ in breaks.sort_values("length", ascending=False, kind="stable").to_numpy():
        if all(abs(start - other) > room for other in named):
            named.append(start)
            text = chart_text(shortened(name.split(" (")[0]))
            chart.add_annotation(look, x=start - HALF_DAY, text=text, font=font)
