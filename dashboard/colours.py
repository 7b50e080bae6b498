"""A colour means the same on every page. Each reads on both themes, and for colour-blind readers."""

import numpy as np
import streamlit as st

FORECAST = CALM = "#1597A5"
BUSY = "#E9A820"
CROWDED = SHOCK = "#DE4B2B"
QUIET = "#3D7DD8"
HOLIDAY = "#8B6FD8"
ACTUAL = MUTED = "#7C8896"
# Less than usual to more than usual.
DIVERGING = (QUIET, "#B9C2CB", CROWDED)
# The same, where the usual is worth seeing too.
LEVELS = (QUIET, CALM, BUSY)
# Displeased to pleased.
MOOD = (CROWDED, "#B9C2CB", CALM)


def dark() -> bool:
    return st.context.theme.type == "dark"


def paper() -> str:
    return st.get_option(f"theme.{'dark' if dark() else 'light'}.backgroundColor") or "#FFFFFF"


def ink() -> str:
    return st.get_option(f"theme.{'dark' if dark() else 'light'}.textColor") or MUTED


def rgb(colour: str, opacity: float = 1) -> list[int]:
    """For a map layer."""
    return [*bytes.fromhex(colour[1:]), round(255 * opacity)]


def tint(colour: str, opacity: float) -> str:
    """For a chart."""
    return "rgba({}, {}, {}, {})".format(*rgb(colour)[:3], opacity)


def blend(values: np.ndarray, low: float, high: float, scale: tuple[str, ...]) -> list[str]:
    """The colour of each value on a scale from `low` to `high`; `MUTED` where it is unknown."""
    stops, known = np.linspace(low, high, len(scale)), np.nan_to_num(values)
    channels = np.transpose([rgb(colour)[:3] for colour in scale])
    mixed = np.transpose([np.interp(known, stops, channel) for channel in channels]).astype(np.uint8)
    return [
        MUTED if np.isnan(value) else f"#{row.tobytes().hex()}"
        for value, row in zip(values, mixed, strict=True)
    ]
