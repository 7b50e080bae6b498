"""Play, pause, speed and the scrubber. Each tick redraws one fragment, which leaves the camera alone."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import colours, state, widgets
from dashboard.network import frame, kinds
from engine.core.region import Region
from engine.planning.links import DailyLinks

# Only a paused day goes in the URL, or each frame would be a step of the browser's history.
PAUSED, MOVING = "linked", "frame"
# The day on show, there only while it plays.
PLAYING = "playing"
# Seconds a frame, and days a frame. Whole weeks keep to one weekday, so that the fast speed does not flicker.
SPEEDS = {"Slow": (0.6, 1), "Normal": (0.14, 1), "Fast": (0.25, 7)}


def controls() -> str | None:
    """The speed, or None while paused."""
    speed = widgets.switch("Speed", {name: name for name in SPEEDS}, "speed", "Normal")
    playing = PLAYING in st.session_state
    label, icon, click = ("Pause", "pause", _pause) if playing else ("Play", "play_arrow", _play)
    st.button(label, "play", on_click=click, type="primary", icon=f":material/{icon}:", width=100)
    return speed if playing else None


def show(
    spots: Region, links: DailyLinks, chosen: str | None, panel: DeltaGenerator, speed: str | None
) -> None:
    seconds, step = SPEEDS[speed] if speed else (None, 0)
    dates = links.dates

    def tick() -> None:
        # A click on the map reruns this part alone, and the whole page follows the chosen spot.
        if st.session_state.get("spot") != chosen:
            st.rerun()
        st.html(_strip(spots, links))
        if speed and PLAYING in st.session_state:
            following = dates.searchsorted(st.session_state[PLAYING]) + step
            day = st.session_state[PLAYING] = dates[following if following < len(dates) else 0]
            st.session_state[MOVING] = day.date()
            widgets.day_slider(MOVING, dates, dates[0], bind=None, disabled=True)
        else:
            day = widgets.day_slider(PAUSED, dates, dates[-1])
        frame.show(spots, links, day, chosen, panel)

    panel.empty()
    widgets.fragment(tick, seconds)()


def _play() -> None:
    st.session_state[PLAYING] = pd.Timestamp(st.session_state.get(PAUSED) or state.source().region.origin)


def _pause() -> None:
    if day := st.session_state.pop(PLAYING, None):
        st.session_state[PAUSED] = day.date()


@state.cached()
def _strip(spots: Region, links: DailyLinks) -> str:
    """A bar for each day's visitors, above the slider."""
    totals = spots.visits.loc[links.dates].sum(axis=1)
    heights = (100 * totals / max(totals.max(), 1)).clip(lower=6)
    shades = {
        kind: colours.tint(colour, 0.4 if kind == "normal" else 0.9)
        for kind, colour in kinds.DAY_COLOURS.items()
    }
    bars = (
        f'<i style="height:{height:.0f}%;background:{shades[kind]}"></i>'
        for height, kind in zip(heights, kinds.days(spots, links), strict=True)
    )
    words = "Visitors each day. Holidays are violet, and shocks red."
    return f'<div class="strip" role="img" title="{words}" aria-label="{words}">{"".join(bars)}</div>'
