"""What the tabs of the Scenarios page draw alike."""

from collections.abc import Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, colours, state, widgets
from engine.core.calendar import Calendar
from engine.planning.wording import between

ROW_HEIGHT, MOST_ROWS = 35, 14


def likely(low: float, high: float) -> str:
    return "This model gives no range" if pd.isna(low) else f"Likely {between(low, high)}"


def chosen_spots() -> list[str] | None:
    """Draw the picker. None means all spots together."""
    spot = widgets.spot_picker("All spots together")
    return [spot] if spot else None


def daily_chart(
    calendar: Calendar, dates: pd.DatetimeIndex, spots: list[str] | None, height: int
) -> go.Figure:
    """An empty chart of those days, with their holidays and the chosen spot's capacity."""
    days = {"tickformat": "%a<br>%-d %b", "range": [dates[0] - charts.HALF_DAY, dates[-1] + charts.HALF_DAY]}
    ticks = {"dtick": 86_400_000} if len(dates) < 8 else {}
    chart = charts.figure(height, xaxis=days | ticks, yaxis={"rangemode": "tozero"})
    charts.shade_holidays(chart, calendar, dates)
    if spots and pd.notna(capacity := state.source().region.spots.capacity[spots[0]]):
        charts.line(chart, pd.Series(capacity, dates), "Capacity", colours.CROWDED, dash="dash", width=1)
    return chart


def table(rows: pd.DataFrame, changes: Sequence[str] = (), chances: Mapping[str, str] | None = None) -> None:
    """Numbers get separators; `changes` are in percent, and so are `chances`, as bars of their colours."""
    config = st.column_config
    columns = {name: config.NumberColumn(format="%,.0f") for name in rows.select_dtypes("number")}
    columns |= {name: config.DateColumn(format="ddd D MMM YYYY") for name in rows.select_dtypes("datetime")}
    columns |= {name: config.NumberColumn(format="%+.1f%%") for name in changes}
    columns |= {
        name: config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100, color=tone)
        for name, tone in (chances or {}).items()
    }
    height = ROW_HEIGHT * (min(len(rows), MOST_ROWS) + 1) + 3
    st.dataframe(
        rows, hide_index=True, column_config=columns, height=height, row_height=ROW_HEIGHT, placeholder=""
    )
