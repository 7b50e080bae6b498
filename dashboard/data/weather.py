"""The weather that the region has, and fetching more."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours
from dashboard.data import changes
from dashboard.text import plain_errors
from engine.core.days import DAY
from engine.core.phrases import listed
from engine.core.region import Region
from engine.core.run import Progress
from engine.inputs.open_meteo import CREDIT, OpenMeteo
from engine.workspace.store import Workspace

DAYS_BACK = pd.Timedelta(days=90)
RAIN_AXIS = {
    "overlaying": "y",
    "side": "right",
    "ticksuffix": " mm",
    "showgrid": False,
    "automargin": True,
    "rangemode": "tozero",
    "tickmode": "auto",
}


def show(workspace: Workspace | None, region: Region) -> None:
    left, right = st.columns([2, 1]) if workspace else (st.container(), st.empty())
    with left, st.card("Weather", icon=":material/partly_cloudy_day:", caption="The mean over your spots"):
        if region.weather.empty:
            st.info("There is none yet. Forecasts work without it, but cannot foresee a wet day.")
        else:
            _chart(region)
    if workspace:
        with right, st.card("Fetch weather", icon=":material/cloud_download:"), plain_errors():
            _fetch(workspace)


def _chart(region: Region) -> None:
    weather = region.weather[region.weather.date >= region.weather.date.max() - DAYS_BACK]
    daily = weather.drop(columns="spot_id").groupby("date").mean().asfreq("D").dropna(axis=1, how="all")
    chart = charts.figure(yaxis_ticksuffix=" °C", yaxis2=RAIN_AXIS, showlegend=True)
    if "precip_mm" in daily:
        rain = colours.tint(colours.QUIET, 0.6)
        chart.add_bar(x=daily.index, y=daily.precip_mm.round(1), name="Rain", marker_color=rain, yaxis="y2")
    if "temp_c" in daily:
        charts.line(chart, daily.temp_c, "Temperature", colours.BUSY)
    if daily.index[-1] > region.origin:
        first = max(region.origin + DAY, daily.index[0])
        ahead = pd.DataFrame({"start": [first], "end": daily.index[-1:]})
        charts.shade(chart, ahead, "After the last count", colours.FORECAST)
    charts.show(chart)


def _fetch(workspace: Workspace) -> None:
    st.markdown(
        "Get the 16-day forecast, and any past days that you lack, from Open-Meteo. "
        "Only the spots' coordinates are sent. Several years can take a few minutes."
    )
    key = st.text_input("Key, if you have a paid plan", type="password", help="It is not stored.").strip()
    if st.button("Fetch weather", type="primary"):
        bar = st.progress(0.0)

        def report(step: Progress) -> None:
            bar.progress(step.done / step.total, f"Request {min(step.done + 1, step.total)} of {step.total}")

        try:
            fetched = workspace.fetch_weather(OpenMeteo(key=key) if key else OpenMeteo(), report)
        finally:
            bar.empty()
        unplaced = listed(list(workspace.spots()["name"][fetched.unplaced]))
        changes.done(
            f"Fetched {fetched.record:,} past days and {fetched.forecast:,} forecast days, over all spots."
            + f" No coordinates, and so no weather: {unplaced}." * bool(unplaced),
            forecast=True,
        )
    st.caption(f"{CREDIT} The free service is for non-commercial use.")
