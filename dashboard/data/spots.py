"""The spots: their names, places and capacities."""

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.data import changes, columns
from dashboard.maps import Map
from dashboard.text import md, plain_errors
from engine.core.phrases import listed
from engine.core.region import Region
from engine.inputs.coordinates import read_place
from engine.workspace.store import Workspace

PLACE_HELP = "Right-click the spot on a web map, and copy its coordinates."
COLUMNS = {
    "name": st.column_config.TextColumn("Name", required=True),
    "capacity": columns.count("Capacity", help="Visitors a day at which to warn of crowding", min_value=1),
    "lat": st.column_config.NumberColumn("Latitude", min_value=-90, max_value=90, format="%.5f"),
    "lon": st.column_config.NumberColumn("Longitude", min_value=-180, max_value=180, format="%.5f"),
}


@state.cached()
def _atlas() -> Map:
    return Map(state.source().region.spots, height=400)


def show(workspace: Workspace | None, region: Region) -> None:
    left, right = st.columns([1, 1.15])
    caption = "Double-click a cell to change it." if workspace else None
    with left, st.card("Your spots", icon=":material/list:", caption=caption):
        _table(workspace, region.spots[list(COLUMNS)])
    with right:
        if (atlas := _atlas()).placed.empty:
            st.info("Place a spot, and it shows on a map here.", icon=":material/add_location:")
        else:
            atlas.show(atlas.dots(), "data-map")
            atlas.legend({})
    if workspace:
        names = widgets.spot_names()
        add, place, remove = st.columns(3)
        with add, st.card("Add a spot", icon=":material/add_location_alt:"), plain_errors():
            _add(workspace, region.calendar.country)
        with place, st.card("Place a spot", icon=":material/pin_drop:"), plain_errors():
            _place(workspace, region, names)
        with remove, st.card("Remove a spot", icon=":material/wrong_location:"), plain_errors():
            _remove(workspace, names)


def _table(workspace: Workspace | None, spots: pd.DataFrame) -> None:
    key = changes.key("spots")
    st.data_editor(
        spots.reset_index(drop=True),
        column_config=COLUMNS,
        height="content" if len(spots) <= 10 else 360,
        hide_index=True,
        disabled=not workspace,
        key=key,
        placeholder="",
    )
    edits = {spots.index[int(row)]: fields for row, fields in st.session_state[key]["edited_rows"].items()}
    if workspace and st.button("Save the changes", type="primary", disabled=not edits):
        with plain_errors():
            workspace.edit_spots(edits)
            changes.done(f"Saved {listed(list(workspace.spots()['name'][list(edits)]))}.")


def _coordinates(label: str, country: str) -> tuple[str, bool]:
    text = st.text_input(label, placeholder="Latitude, longitude", help=PLACE_HELP)
    return text.strip(), country == "CN" and st.checkbox("Copied from Amap or Tencent Maps (GCJ-02)")


def _add(workspace: Workspace, country: str) -> None:
    with st.form(changes.key("add-spot"), border=False):
        name = st.text_input("Name of the new spot", max_chars=120)
        text, gcj02 = _coordinates("Its coordinates, if known", country)
        capacity = st.number_input("Its capacity in visitors a day, if any", 1, 10**9, None, 100)
        if st.form_submit_button("Add the spot", type="primary"):
            place = read_place(text, country, gcj02) if text else {}
            workspace.add_spot(name, name=name, capacity=capacity, **place)
            changes.done(f"Added {name}. It gets a forecast once you add its counts.")


def _place(workspace: Workspace, region: Region, names: dict[str, str]) -> None:
    with st.form(changes.key("place-spot"), border=False):
        unplaced = int(region.spots.lat.isna().argmax())
        spot = st.selectbox("Spot to place", list(names), unplaced, names.__getitem__)
        text, gcj02 = _coordinates("Coordinates", region.calendar.country)
        if st.form_submit_button("Place it"):
            workspace.edit_spot(spot, **read_place(text, region.calendar.country, gcj02))
            changes.done(f"Placed {names[spot]}.")
    st.caption("For many spots, add a sheet or a map file under Add data.")


def _remove(workspace: Workspace, names: dict[str, str]) -> None:
    spot = st.selectbox("Spot to remove", list(names), None, names.__getitem__, changes.key("remove-spot"))
    if spot is not None:
        st.warning(f"This deletes {md(names[spot])} with its counts and reviews, and cannot be undone.")
        if st.button("Remove it for good", icon=":material/delete:"):
            workspace.remove_spot(spot)
            changes.done(f"Removed {names[spot]}.")
