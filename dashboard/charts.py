"""The look that every chart shares. Names and other text of the user's go through `text.chart_text`."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import colours
from dashboard.text import chart_text
from engine.core.calendar import Calendar

HALF_DAY = pd.Timedelta(hours=12)
# More names than this would run into each other.
MOST_NAMED_SPANS = 6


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
    """Tint the days from each `start` to `end`, and write any `name` on them."""
    area = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
    look = {"fillcolor": colours.tint(colour, 0.16), "name": legend, "legendgroup": legend}
    chart.layout.shapes += tuple(
        area | look | {"x0": start - HALF_DAY, "x1": end + HALF_DAY, "showlegend": number == 0}
        for number, (start, end) in enumerate(zip(spans.start, spans.end, strict=True))
    )
    if "name" in spans and len(spans) <= MOST_NAMED_SPANS:
        place = {"yref": "paper", "y": 1, "yanchor": "top", "xanchor": "left", "showarrow": False}
        chart.layout.annotations += tuple(
            place | {"x": start - HALF_DAY, "text": chart_text(name), "font": {"size": 11, "color": colour}}
            for start, name in zip(spans.start, spans["name"], strict=True)
        )


def shade_holidays(chart: go.Figure, calendar: Calendar, dates: pd.DatetimeIndex) -> None:
    breaks = calendar.breaks(dates)
    inside = breaks.assign(start=breaks.start.clip(lower=dates[0]), end=breaks.end.clip(upper=dates[-1]))
    shade(chart, inside, "Holiday", colours.HOLIDAY)
