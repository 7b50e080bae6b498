"""The spatial model: its settings, and its statistics one click behind."""

from typing import Any

import streamlit as st
from streamlit import column_config

from dashboard import downloads, state
from dashboard.text import md
from engine.core.region import Region
from engine.spatial.spillover import Specification, Spillover
from engine.spatial.weights import Weighting

KINDS = {"sdm": "Durbin (SDM)", "sar": "Lag (SAR)", "sem": "Error (SEM)", "auto": "Chosen by the tests"}
WEIGHTS = {
    "distance": "All, the nearer the more",
    "nearest": "The nearest four",
    "band": "Those within a distance",
    "voronoi": "Those whose areas touch",
}
FORMATS = {"estimate": "%.4g", "std_error": "%.3g", "statistic": "%.2f", "p_value": "%.4f"}


def settings() -> Specification:
    with st.popover("Settings", icon=":material/tune:", type="tertiary"):
        kind, weights = _choice("Model", KINDS, "spatial"), _choice("Neighbours", WEIGHTS, "neighbours")
    return Specification(kind, weighting=Weighting(weights))


@state.cached("Fitting the spatial model…")
def fitted(spots: Region, specification: Specification) -> Spillover:
    spillover = Spillover(spots, specification)
    spillover.sentences()
    return spillover


def show(spillover: Spillover) -> None:
    details = st.expander(
        "Coefficients and tests", key="coefficients", icon=":material/table:", bind="query-params"
    )
    if not details.open:
        return
    fit, (days, spots) = spillover.fit, spillover.panel.outcome.shape
    numbers = {name: column_config.NumberColumn(format=look) for name, look in FORMATS.items()}
    left, right = details.columns([5, 3])
    with left:
        st.caption(
            f"{KINDS[fit.kind]} on {spots:,} spots × {days:,} days, for the log of visitors. W\\_ marks the "
            "neighbours' mean."
        )
        st.dataframe(fit.to_frame(), hide_index=True, column_config=numbers)
        downloads.csv("coefficients", fit.to_frame)
    with right:
        st.caption("LM tests for a spatial lag or error, against neither.")
        st.dataframe(spillover.tests.dropna(), column_config=numbers)
        st.caption("AIC: " + ", ".join(f"{name.upper()} {aic:,.1f}" for name, aic in spillover.aic.items()))
    details.markdown("\n".join(f"- :small[{md(note)}]" for note in fit.notes))


def _choice(label: str, options: dict[str, str], key: str) -> Any:
    return st.radio(label, list(options), format_func=options.__getitem__, key=key, bind="query-params")
