"""The inputs for each kind of change. Each starts from the `old` values, and knows the chosen `spots`."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import state
from dashboard.scenarios import draft
from dashboard.text import md
from engine.core.ahead import SENTIMENT
from engine.features.statistics import mean
from engine.planning.change import LONGEST_NAME
from engine.planning.starters import SENTIMENT_PRESETS, WEATHER_PRESETS
from engine.planning.wording import about

Values = dict[str, Any]
OTHER = "Other"
WEATHER_LABELS = {
    "precip_mm": "Rain (mm)",
    "temp_c": "Daily mean (°C)",
    "humidity_pct": "Humidity (%)",
    "wind_kmh": "Wind (km/h)",
}


def weather(old: Values, spots: list[str]) -> Values:
    given = {key: old[key] for key in WEATHER_LABELS if key in old}
    known = next((name for name, values in WEATHER_PRESETS.items() if not given or values == given), OTHER)
    preset = st.pills("Weather", [*WEATHER_PRESETS, OTHER], default=known, required=True)
    values = WEATHER_PRESETS.get(preset, given)
    # The default models read neither humidity nor wind, so those show only if a file gave them.
    labels = {key: WEATHER_LABELS[key] for key in dict.fromkeys(["precip_mm", "temp_c", *values])}
    return {
        key: place.number_input(
            label,
            value=float(values[key]) if key in values else None,
            step=1.0,
            format="%g",
            placeholder="As it is",
        )
        for place, (key, label) in zip(st.columns(len(labels)), labels.items(), strict=True)
    }


def mood(old: Values, spots: list[str]) -> Values:
    words = {value: name for name, value in SENTIMENT_PRESETS.items()}
    value = old.get("value", SENTIMENT_PRESETS["Bad"])
    value = st.select_slider(
        "New reviews are",
        sorted({*words, value}),
        value,
        format_func=lambda value: f"{words.get(value, '')} ({value:+g})",
    )
    if not np.isnan(recent := _recent(draft.precedents().record(SENTIMENT), spots)).all():
        st.caption(f"On a scale from −1 to +1, they have been {mean(recent):+.1f} on average.")
    return {"value": value}


def driver(old: Values, spots: list[str]) -> Values | None:
    region = state.source().region
    if not (names := region.driver_names):
        st.info("This region has no drivers, so their effect cannot be measured. Add some on the Data page.")
        return None
    name = st.selectbox("Driver", names, names.index(old["name"]) if old.get("name") in names else 0)
    low, usual, high = pd.Series(_recent(region.daily(name), spots)).quantile([0.1, 0.5, 0.9]).fillna(0)
    value = old["value"] if old.get("name") == name else float(f"{high:.3g}")
    value = st.number_input("Value", value=value, step=1.0, format="%g")
    st.caption(f"In the last year it was usually {usual:,.4g}, and mostly from {low:,.4g} to {high:,.4g}.")
    return {"name": name, "value": value}


def event(old: Values, spots: list[str]) -> Values:
    region = state.source().region
    events = draft.precedents().events
    names = sorted({event.name for event in events} - {""})
    ways = ["Like a past event", "My own estimate"]
    if names and st.radio("Its effect", ways, int("uplift_pct" in old), horizontal=True) == ways[0]:
        name = st.selectbox("Past event", names, names.index(old["name"]) if old.get("name") in names else 0)
        hosts = {event.spot_id for event in events if event.name == name}
        if spots or None in hosts:
            return {"name": name}
        held = region.spots["name"][region.spot_ids.isin(hosts)]
        st.caption(f"With no spot chosen, it is held where it was before: {md(', '.join(held))}.")
        return {"name": name, "spots": list(held.index)}
    left, right = st.columns(2)
    return {
        "name": left.text_input(
            "Name", old.get("name", ""), max_chars=LONGEST_NAME, placeholder="Lantern show"
        ),
        "uplift_pct": right.number_input(
            "More visitors (%)", -100.0, value=old.get("uplift_pct", 30.0), step=5.0, format="%g"
        ),
    }


def cap(old: Values, spots: list[str]) -> Values:
    usual, top = pd.Series(_recent(state.source().region.counts, spots)).quantile([0.5, 1]).fillna(0)
    cap = st.number_input(
        "Visitors a day, at each spot", 0, value=int(old.get("visitors", float(f"{usual:.1g}"))), step=500
    )
    if spots:
        st.caption(f"In the last year a usual day had {about(usual)}, and the busiest {about(top)}.")
    return {"visitors": cap}


def _recent(values: np.ndarray, spots: list[str], days: int = 365) -> np.ndarray:
    ids = state.source().region.spot_ids
    return values[-days:, ids.isin(spots or ids)].ravel()
