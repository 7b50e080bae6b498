"""The dialog that adds or edits one change."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import state
from dashboard.scenarios import draft
from dashboard.text import distinct, md, plain_errors
from engine.core.ahead import LONGEST_HORIZON, SENTIMENT
from engine.core.errors import InputError
from engine.features.statistics import mean
from engine.planning.change import Change
from engine.planning.scenario import DAY
from engine.planning.starters import SENTIMENT_PRESETS, WEATHER_PRESETS
from engine.planning.wording import about

MOVE, OTHER = "move", "Other"
KINDS = {
    "holiday": ("beach_access", "Day off", "Add days off. Beside a break, they reshape the whole break."),
    "workday": ("work", "Working day", "Take a day off away, or make a weekend day a make-up workday."),
    MOVE: ("swap_horiz", "Move a day off", "One day is worked, and another is off instead."),
    "weather": ("rainy", "Weather", "It replaces any weather forecast for those days."),
    "sentiment": ("reviews", "Reviews", "The tone of new reviews. People read them over the next few days."),
    "driver": ("payments", "Driver", "One of your own daily figures, such as the hotel price."),
    "event": ("celebration", "Event", "Repeat a past event, or state how many more will come."),
    "closure": ("block", "Closure", "Nobody gets in. Some try another spot."),
    "cap": (
        "confirmation_number",
        "Cap",
        "A limit on daily tickets. It replaces the limit in force, if any.",
    ),
}
Values = dict[str, Any]


@st.dialog("Change the days ahead", width="medium")
def dialog(at: int | None = None) -> None:
    """Edit the draft's change number `at`, or add one."""
    old: Values = {} if at is None else draft.current().scenario.changes[at].model_dump(exclude_none=True)
    kind = st.pills(
        "What changes?",
        list(KINDS),
        default=old.get("kind", "weather"),
        required=True,
        format_func=lambda kind: ":material/{}: {}".format(*KINDS[kind]),
    )
    st.caption(KINDS[kind][2])
    old = (
        old if old.get("kind") == kind else {key: old[key] for key in old.keys() & {"start", "end", "spots"}}
    )
    left, right = st.columns(2)
    first = _day(
        left, "This day is worked" if kind == MOVE else "First day", old.get("start") or _days(kind)[0]
    )
    last = old.get("end") or _days(kind)[1]
    follows = first != (old.get("start") or _days(kind)[0])
    last = _day(right, "This day is off" if kind == MOVE else "Last day", first if follows else last)
    spots = _spots(kind, old)
    values = {"weather": _weather, "sentiment": _sentiment, "driver": _driver, "event": _event, "cap": _cap}
    stated = values[kind](old, spots) if kind in values else {}

    if st.button("Add" if at is None else "Update", type="primary", disabled=stated is None, key="form_done"):
        with plain_errors():
            if not spots and kind in ("closure", "cap"):
                raise InputError("Choose the spots that it holds for.")
            shared = {"spots": spots or None, "name": old.get("name", "")} | (stated or {})
            parts = (
                [("workday", first, first), ("holiday", last, last)]
                if kind == MOVE
                else [(kind, first, last)]
            )
            changes = (dict(zip(("kind", "start", "end"), part, strict=True)) | shared for part in parts)
            draft.put(*map(Change.from_values, changes), at=at)
            st.rerun()


def _days(kind: str) -> tuple[date, date]:
    """Where a new change starts out: on the holiday in view, or else on the first day to come."""
    shown = draft.current().dates
    calendar = state.source().region.calendar.days(shown)
    inside = shown[calendar.in_break] if calendar.in_break.any() else shown[:1]
    days = {"holiday": (inside[-1] + DAY,) * 2, MOVE: (inside[0], inside[-1] + DAY)}
    first, last = days.get(kind, (inside[0], inside[0 if kind in ("weather", "workday") else -1]))
    return first.date(), last.date()


def _day(place: st.delta_generator.DeltaGenerator, label: str, value: date) -> date:
    origin = state.source().region.origin
    first, last = (origin + DAY).date(), (origin + LONGEST_HORIZON * DAY).date()
    return place.date_input(
        label, min(max(value, first), last), first, last, format="YYYY-MM-DD", required=True
    )


def _spots(kind: str, old: Values) -> list[str]:
    names = distinct(state.source().region.spots["name"].to_dict())
    return st.multiselect(
        "Spots",
        list(names),
        [spot for spot in old.get("spots", ()) if spot in names],
        format_func=names.__getitem__,
        placeholder="Choose spots" if kind in ("closure", "cap") else "Every spot",
    )


def _recent(values: np.ndarray, spots: list[str], days: int = 365) -> np.ndarray:
    ids = state.source().region.spot_ids
    return values[-days:, ids.isin(spots or ids)].ravel()


def _weather(old: Values, spots: list[str]) -> Values:
    labels = {
        "precip_mm": "Rain (mm)",
        "temp_c": "Daily mean (°C)",
        "humidity_pct": "Humidity (%)",
        "wind_kmh": "Wind (km/h)",
    }
    given = {key: old[key] for key in labels if key in old}
    known = next((name for name, values in WEATHER_PRESETS.items() if not given or values == given), OTHER)
    preset = st.pills("Weather", [*WEATHER_PRESETS, OTHER], default=known, required=True)
    values = WEATHER_PRESETS.get(preset, given)
    labels = {key: label for key, label in labels.items() if key in values or key in list(labels)[:2]}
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


def _sentiment(old: Values, spots: list[str]) -> Values:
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


def _driver(old: Values, spots: list[str]) -> Values | None:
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


def _event(old: Values, spots: list[str]) -> Values:
    region = state.source().region
    events = [e for e in region.calendar.events if e.kind == "event" and e.start <= region.origin.date()]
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
        "name": left.text_input("Name", old.get("name", ""), max_chars=200, placeholder="Lantern show"),
        "uplift_pct": right.number_input(
            "More visitors (%)", -100.0, value=old.get("uplift_pct", 30.0), step=5.0, format="%g"
        ),
    }


def _cap(old: Values, spots: list[str]) -> Values:
    usual, top = pd.Series(_recent(state.source().region.counts, spots)).quantile([0.5, 1]).fillna(0)
    cap = st.number_input(
        "Visitors a day, at each spot", 0, value=int(old.get("visitors", float(f"{usual:.1g}"))), step=500
    )
    if spots:
        st.caption(f"In the last year a usual day had {about(usual)}, and the busiest {about(top)}.")
    return {"visitors": cap}
