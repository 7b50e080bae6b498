"""What the tabs of the Scenarios page draw alike."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, colours, state
from dashboard.text import distinct
from engine.core.calendar import Calendar
from engine.planning.wording import between

ROW_HEIGHT, MOST_ROWS = 35, 14


def figure(label: str, value: str, note: str) -> None:
    """A headline number. `note` is Markdown."""
    with st.container(border=True, gap=None, height="stretch"):
        st.metric(label, value)
        st.caption(note)


def likely(total: pd.Series, name: str = "") -> str:
    low, high = (total[f"{name}_{side}".lstrip("_")] for side in ("low", "high"))
    return "This model gives no range" if pd.isna(low) else f"Likely {between(low, high)}"


def spot_picker(key: str) -> str | None:
    """A spot id, or None for all together."""
    names = distinct(state.source().region.spots["name"].to_dict())
    if st.session_state.get(key) not in names:
        st.session_state.pop(key, None)
    return st.selectbox(
        "Spot",
        [None, *names],
        format_func=lambda spot: names.get(spot, "All spots together"),
        key=key,
        placeholder="All spots together",
        label_visibility="collapsed",
        width=260,
    )


def daily_chart(
    calendar: Calendar, dates: pd.DatetimeIndex, spot: str | None, height: int = 340
) -> go.Figure:
    """An empty chart of those days, with their holidays and the spot's capacity."""
    days = {"tickformat": "%a<br>%-d %b", "range": [dates[0] - charts.HALF_DAY, dates[-1] + charts.HALF_DAY]}
    ticks = {"dtick": 86_400_000} if len(dates) < 8 else {}
    chart = charts.figure(height, xaxis=days | ticks, yaxis={"rangemode": "tozero"})
    charts.shade_holidays(chart, calendar, dates)
    if spot and pd.notna(capacity := state.source().region.spots.capacity[spot]):
        charts.line(chart, pd.Series(capacity, dates), "Capacity", colours.CROWDED, dash="dash", width=1)
    return chart


def table(rows: pd.DataFrame, changes: Sequence[str] = (), chances: Sequence[str] = ()) -> None:
    """Numbers get separators; `changes` and `chances` name the columns that are in percent."""
    config = st.column_config
    columns = {name: config.NumberColumn(format="%,.0f") for name in rows.select_dtypes("number")}
    columns |= {name: config.DateColumn(format="ddd D MMM YYYY") for name in rows.select_dtypes("datetime")}
    columns |= {name: config.NumberColumn(format="%+.1f%%") for name in changes}
    bar = {"format": "%.0f%%", "min_value": 0, "max_value": 100}
    tones = colours.CROWDED, colours.MUTED
    columns |= {
        name: config.ProgressColumn(color=tone, **bar) for name, tone in zip(chances, tones, strict=False)
    }
    height = ROW_HEIGHT * (min(len(rows), MOST_ROWS) + 1) + 3
    st.dataframe(
        rows, hide_index=True, column_config=columns, height=height, row_height=ROW_HEIGHT, placeholder=""
    )
