"""What lies under the data. `SCENICAST_MAP` sets the default: a key of `STYLES`, or the URL of a style."""

import os

import streamlit as st

from dashboard import colours

STYLES = {"quiet": "Quiet", "streets": "Streets", "none": "No tiles"}
OPEN_FREE_MAP = "https://tiles.openfreemap.org/styles/"
# Given no style at all, Streamlit would fetch Carto's.
BLANK = 'data:application/json,{"version":8,"sources":{},"layers":[]}'


def picker() -> None:
    names = STYLES | ({} if _default() in STYLES else {_default(): "Your own"})
    st.radio(
        "Base map",
        list(names),
        list(names).index(_default()),
        format_func=names.__getitem__,
        key="map",
        bind="query-params",
        # Whoever starts the app without tiles must be able to rely on it, whatever a link says.
        disabled=_default() == "none",
        help="Quiet and Streets come from OpenFreeMap. With no tiles, nothing leaves this machine.",
    )


def style() -> str:
    choice = "none" if _default() == "none" else st.session_state.get("map", _default())
    quiet = "dark" if colours.dark() else "positron"
    return {"quiet": OPEN_FREE_MAP + quiet, "streets": OPEN_FREE_MAP + "liberty", "none": BLANK}.get(
        choice, choice
    )


def _default() -> str:
    """A mistyped name gives no tiles, which is the safe reading of it."""
    choice = os.environ.get("SCENICAST_MAP") or "quiet"
    return choice if choice in STYLES or choice.startswith(("https://", "http://")) else "none"
