"""Network: which spots move together, day by day."""

import streamlit as st

from dashboard import area, state, widgets
from dashboard.network import kinds, player, regimes

heading = st.container()
if len(state.source().region.spots) < 2:
    with heading:
        widgets.title("Links between spots", "Which spots rise and fall together, day by day.")
    widgets.empty("A link needs two spots, and this region has one. Add the counts of another.", "hub")
else:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        kind = widgets.switch("Links", {key: kind.label for key, kind in kinds.KINDS.items()}, "links")
        st.space("stretch")
        speed = player.controls()
    left, panel, chosen = widgets.stage()
    spots = area.around(chosen)
    with heading:
        widgets.title("Which spots move together", f"{kinds.KINDS[kind].meaning} {area.note(spots)}")
    links = kinds.links(spots, kind)
    with left:
        player.show(spots, links, chosen, panel, speed)
    regimes.show(spots, links, chosen)
