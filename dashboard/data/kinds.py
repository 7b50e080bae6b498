"""The kinds of file in a manager's words, what a region has of each, and their templates."""

from functools import partial

import streamlit as st

from dashboard.text import md
from engine.core.phrases import counted, listed
from engine.core.region import Region
from engine.inputs.templates import template
from engine.planning.wording import day, span

KIND_NAMES = {
    "visits": "Visitor counts",
    "spots": "Spots",
    "events": "Calendar entries",
    "weather": "Weather",
    "reviews": "Reviews",
    "drivers": "Other daily figures",
    "flows": "Trips between spots",
}
PURPOSES = {
    "visits": "All that a forecast needs: four weeks or more",
    "spots": "Coordinates add the map, and capacities the warnings",
    "events": "Festivals, school breaks, closures and ticket caps",
    "weather": "Lets rain and heat move the forecast",
    "reviews": "Show what visitors complain about",
    "drivers": "Web searches, hotel prices, air quality",
    "flows": "Show where visitors go next",
}
_DATED = {"date": "Column of the date", "spot": "Column of the spot"}
_IGNORED = {"ignore": "Columns to leave out"}
# What a column can be said to hold.
ROLES = {
    "visits": _DATED
    | {"visitors": "Columns of visitors, to add up", "spot_counts": "Columns that are each a spot"}
    | {"time": "Column of the hour"}
    | _IGNORED,
    "spots": {"spot_id": "Id", "name": "Name", "lat": "Latitude", "lon": "Longitude", "capacity": "Capacity"},
    "events": {"start": "First day", "end": "Last day", "name": "Name", "kind": "Kind", "spot": "Spot"},
    "weather": _DATED
    | {"temp_c": "Temperature", "precip_mm": "Rain", "humidity_pct": "Humidity", "wind_kmh": "Wind"},
    "reviews": _DATED | {"text": "Text", "rating": "Rating"},
    "drivers": _DATED | _IGNORED,
    "flows": {"date": "Date", "from_spot_id": "From", "to_spot_id": "To", "trips": "Trips"},
}


def show(region: Region | None) -> None:
    held = _held(region) if region else {}
    title = "What this region has" if region else "What you can add"
    with st.card(title, icon=":material/inventory_2:", caption="Templates are optional.", height="content"):
        for kind, name in KIND_NAMES.items():
            icon = ":green[:material/check_circle:]" if held.get(kind) else ":gray[:material/add_circle:]"
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                words = md(held.get(kind) or PURPOSES[kind])
                st.markdown(f"{icon} **{name}**  \n:small[:gray[{words}]]", width="stretch")
                st.download_button(
                    "Template",
                    partial(template, kind, region),
                    f"{kind}.xlsx",
                    key=f"template-{kind}",
                    on_click="ignore",
                    type="tertiary",
                    icon=":material/download:",
                )


def _held(region: Region) -> dict[str, str]:
    spots, events = region.spots, len(region.calendar.events)
    return {
        "visits": span(region.dates[0], region.origin, True),
        "spots": f"{counted(len(spots), 'spot')}: {spots.lat.count():,} on the map, "
        f"{spots.capacity.count():,} with a capacity",
        "events": f"{events:,} of your own" if events else "",
        "weather": f"To {day(region.weather.date.max(), True)}" if len(region.weather) else "",
        "reviews": counted(len(region.reviews), "review") if len(region.reviews) else "",
        "drivers": listed(region.driver_names),
        "flows": counted(len(region.flows), "row") if len(region.flows) else "",
    }
