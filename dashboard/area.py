"""The spots that a page studies closely: the whole region, or in a large one those around a spot."""

from typing import cast

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.maps import Map
from dashboard.text import md
from engine.core.geo import CANDIDATES
from engine.core.region import Region
from engine.forecasters.dsgat import Dsgat
from engine.forecasters.inspection import Inspection
from engine.planning.surroundings import surroundings

WHOLE_REGION = 250
YEAR = 365
CENTRE = "area_centre"


def around(chosen: str | None) -> Region:
    """It stays put while the chosen spot lies in it, so that a click on the map does not move the map."""
    region = state.source().region
    if len(region.spots) <= WHOLE_REGION:
        return region
    if st.session_state.get(CENTRE) not in region.spot_ids:
        st.session_state[CENTRE] = chosen or sizes(region).idxmax()
    if chosen and chosen not in _around(st.session_state[CENTRE]).spot_ids:
        st.session_state[CENTRE] = chosen
    return _around(st.session_state[CENTRE])


def note(area: Region) -> str:
    """Markdown that says which part of the region this is, if it is not all."""
    if len(area.spots) == len(state.source().region.spots):
        return ""
    centre = md(widgets.spot_names()[area.spot_ids[0]])
    return f"Worked out for the {len(area.spots)} spots around {centre}. Find another spot to move there."


@state.cached()
def sizes(region: Region) -> pd.Series:
    return region.visits.tail(YEAR).mean().fillna(0)


@state.cached()
def atlas(region: Region) -> Map:
    return Map(region.spots, sizes(region))


def inspection(area: Region, pretrained: bool = False) -> Inspection:
    """The last year as the model in use saw it. The pretrained model stands in for one of another kind."""
    fitted = state.source().shelf.current is not None and isinstance(state.model(), Dsgat)
    return _inspection(area, fitted and not pretrained)


@state.cached()
def _around(spot_id: str) -> Region:
    return surroundings(state.source().region, spot_id, CANDIDATES)


@state.cached("Replaying the last year…")
def _inspection(area: Region, fitted: bool) -> Inspection:
    return Inspection.build(cast(Dsgat, state.model()) if fitted else Dsgat(), area, YEAR)
