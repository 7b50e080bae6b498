"""What lies under the data. `SCENICAST_MAP` sets the default: a key of `STYLES`, or the URL of a style."""

import os

import numpy as np
import pydeck
import streamlit as st

from dashboard import colours
from dashboard.camera import Camera

STYLES = {"quiet": "Quiet", "streets": "Streets", "none": "No tiles"}
OPEN_FREE_MAP = "https://tiles.openfreemap.org/styles/"
# Given no style at all, Streamlit would fetch Carto's.
BLANK = 'data:application/json,{"version":8,"sources":{},"layers":[]}'
METRES_A_DEGREE = 111_195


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


def ring_metres(camera: Camera) -> float:
    """A round distance of about 70 pixels."""
    rough = 70 * camera.metres_per_pixel
    sizes = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    return sizes[np.abs(sizes - rough).argmin()]


def rings(camera: Camera) -> pydeck.Layer:
    """With no streets to go by, rings give the scale."""
    turn = np.linspace(0, 2 * np.pi, 55)
    circle = np.c_[np.cos(turn) / np.cos(np.radians(camera.latitude)), np.sin(turn)] / METRES_A_DEGREE
    radii = ring_metres(camera) * np.arange(1, 7)
    paths = np.multiply.outer(radii, circle) + np.array([camera.longitude, camera.latitude])
    return pydeck.Layer(
        "PathLayer",
        [{"path": path} for path in paths.clip([-720, -85], [720, 85]).round(6).tolist()],
        id="rings",
        get_color=colours.rgb(colours.MUTED, 0.2),
        width_units="'pixels'",
        get_width=1,
    )
