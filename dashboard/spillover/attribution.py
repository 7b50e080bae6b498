"""Which inputs move visitors most: by the spatial model, or by a trained `sdm-lstm` (SDM-LSTM, Eq. 7)."""

from typing import Any

import pandas as pd
import streamlit as st

from dashboard import colours, state, widgets
from dashboard.offers import offer
from dashboard.spillover.effects import WORDS, spoken
from engine.core.region import Region
from engine.jobs.tasks import Training
from engine.planning.wording import percent
from engine.spatial import factors
from engine.spatial.attribution import attribution
from engine.spatial.panel import lag_name
from engine.spatial.spillover import Spillover

NETWORK = "sdm-lstm"
MOST_LISTED = 8
TERMS = {
    "rho": "Visitors next door",
    "lambda": "Visitors next door",
    factors.LAG: "Visitors next door",
    factors.GLOBAL_MORAN: "Clustering across the region",
    factors.LOCAL_MORAN: "Clustering around the spot",
    factors.ERROR: "Surprises next door",
    factors.TRIPS: "Trips to and from the spot",
}


def show(spots: Region, spillover: Spillover) -> None:
    caption = "The change in visitors for an ordinary swing of each. Amber comes from other spots."
    with st.card("What matters most", icon=":material/leaderboard:", caption=caption):
        _bars("On the same day", _by_terms(spillover), spots)
        if NETWORK in state.source().shelf.stored:
            _bars(
                f"In tomorrow's forecast by {NETWORK}, up or down", _by_gradients(spots), spots, signed=False
            )
        else:
            st.caption(
                f"To rank every input of tomorrow's forecast too, train {NETWORK}. The model in use stays."
            )
            offer(f"Train {NETWORK}", Training(model=NETWORK, use=False))


def _bars(heading: str, moves: pd.Series, spots: Region, signed: bool = True) -> None:
    inputs = [*WORDS, *spots.driver_names]
    nearby = TERMS | {
        term(name): f"{spoken(name)} next door"
        for name in inputs
        for term in (lag_name, factors.average_name)
    }
    rows = []
    for term, move in moves.head(MOST_LISTED).items():
        name = nearby.get(str(term)) or spoken(str(term))
        colour = colours.BUSY if term in nearby else colours.FORECAST
        figure = percent(move) if signed else percent(move).lstrip("+")
        rows.append((name[:1].upper() + name[1:], figure, abs(move) / (moves.abs().max() or 1), colour))
    widgets.bars(heading, rows)


@state.cached()
def _by_terms(spillover: Spillover) -> pd.Series:
    return attribution(spillover.fit)


@state.cached("Asking sdm-lstm…")
def _by_gradients(spots: Region) -> pd.Series:
    model: Any = state.source().shelf.load(NETWORK)
    return model.attribution(spots).importance
