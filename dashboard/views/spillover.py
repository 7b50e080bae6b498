"""Spillover: where busy spots cluster, and what one spot does to the next."""

import streamlit as st

from dashboard import area, state, widgets
from dashboard.spillover import attribution, clusters, effects, model
from dashboard.text import md
from engine.spatial.panel import FEWEST_SPOTS, NoSpatialModel

CAPTION = "What goes together across the map, which need not be cause."

placed = len(state.source().region.spots.dropna(subset=["lat", "lon"]))
if placed < FEWEST_SPOTS:
    widgets.title("Spillover between spots", CAPTION)
    widgets.empty(
        f"Spillover needs {FEWEST_SPOTS} spots with coordinates, and this region has {placed or 'none'}. "
        "Add spots, or place those that you have. Forecasts work without it.",
        "radar",
    )
else:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        top = st.container()
        specification = model.settings()
    left, panel, chosen = widgets.stage()
    spots = area.around(chosen)
    spillover = None
    try:
        spillover = model.fitted(spots, specification)
    except NoSpatialModel as reason:
        st.info(md(reason), icon=":material/radar:")
    with top:
        widgets.title(effects.headline(spillover), f"{CAPTION} {area.note(spots)}")
    with left:
        clusters.show(spots, specification.weighting, spillover, chosen, panel)
    if spillover:
        left, right = st.columns([5, 3])
        with left:
            effects.show(spillover)
        with right:
            attribution.show(spots, spillover)
        model.show(spillover)
