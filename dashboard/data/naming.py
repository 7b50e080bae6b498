"""The questions that say which spot each file, and each unknown name, means."""

from dataclasses import replace

import streamlit as st

from dashboard.data import changes
from dashboard.text import md
from engine.core.phrases import listed
from engine.inputs.matching import labels_in
from engine.inputs.options import Options
from engine.inputs.reading import Reading
from engine.workspace.importing import Batch
from engine.workspace.store import Workspace

NEW_SPOT = ""
OPEN_QUESTIONS = 12


def ask(readings: list[Reading], workspace: Workspace | None, spots: dict[str, str]) -> Options:
    """`spots` are the names by id. What is left open, the import refuses or leaves out, and says so."""
    options = _nameless(readings, spots)
    unknown = workspace.unknown_names(Batch(readings)) if workspace and spots else []
    if not unknown:
        return options
    # Only counts can start a spot.
    counted = set(unknown) & {name for own in readings if own.kind == "visits" for name in labels_in(own)}
    st.markdown(f"**Not among your spots:** {md(listed(unknown))}. Your answer is remembered.")
    if len(counted) > 1 and st.checkbox("Add them all as new spots"):
        return replace(options, new_spots=True)
    answers: dict[str, str | None] = {}
    with st.container(horizontal=True):
        for name in unknown:
            if list(answers.values()).count(None) == OPEN_QUESTIONS:
                break
            words = ({NEW_SPOT: "A new spot"} if name in counted else {}) | spots
            key = changes.key(f"is-{name}")
            answers[name] = st.selectbox(
                f"{md(name)} is", list(words), None, words.__getitem__, key, width=260
            )
    # The option makes a spot of every name that is left, so it waits for the last answer.
    settled = all(answers.get(name) is not None for name in counted)
    return replace(
        options,
        new_spots=settled and (options.new_spots or NEW_SPOT in answers.values()),
        spot_names={name: spot for name, spot in answers.items() if spot},
    )


def _nameless(readings: list[Reading], spots: dict[str, str]) -> Options:
    if sum(own.kind in ("visits", "reviews") and "" in labels_in(own) for own in readings) != 1:
        return Options()
    spot = st.selectbox(
        "The file names no spot. Which is it for?",
        list(spots),
        None,
        lambda spot: spots.get(spot, spot),
        changes.key("nameless"),
        placeholder="Go by the file, or type the name of a new spot",
        accept_new_options=True,
    )
    return Options(spot=spot, new_spots=spot not in spots) if spot else Options()
