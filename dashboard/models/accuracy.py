"""Past forecasts against the counts: those of a test on past days, and those that were really issued."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from dashboard import state
from dashboard.models import jobs, report
from engine.core.errors import InputError
from engine.core.phrases import counted
from engine.evaluation.accuracy import QUICK_SPOTS, Accuracy, quick_backtest
from engine.forecasters.base import PRETRAINED_MODEL, model_class
from engine.forecasters.shelf import PRETRAINED
from engine.jobs.results import Results
from engine.jobs.tasks import Testing
from engine.planning.wording import day, span

ENOUGH_ORIGINS = 28


@state.cached()
def kept() -> dict[str, pd.DataFrame]:
    return Results(state.source().shelf).backtests


@state.cached("Trying the forecasts on past days…")
def accuracies() -> dict[str, Accuracy]:
    """By model. Until the pretrained one has had a full test, a quick one stands in."""
    region, forecasts = state.source().region, dict(kept())
    if PRETRAINED not in forecasts:
        # With too short a history there is no test, and the page says so.
        with suppress(InputError):
            forecasts[PRETRAINED] = quick_backtest(model_class(PRETRAINED_MODEL)(), region)
    found = {name: Accuracy.from_forecasts(table, region) for name, table in forecasts.items()}
    return {name: accuracy for name, accuracy in found.items() if len(accuracy.rows)}


def tested() -> None:
    source, found = state.source(), accuracies()
    if not found:
        st.info("A test on past days needs eight weeks of counts. Add more on the Data page.")
        return
    in_use = source.shelf.current or PRETRAINED
    names = sorted(found, key=lambda name: name != in_use)
    name = names[0]
    if in_use not in found:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(f"The model in use, {in_use}, has not been tested. These figures are for {name}.")
            jobs.button(f"Test {in_use}", Testing(model=in_use))
    if len(names) > 1:
        name = st.segmented_control("Model", names, default=name, required=True, label_visibility="collapsed")
    rows, quick = found[name].rows, name not in kept()
    spots = f", for the {QUICK_SPOTS} busiest spots" * (quick and len(source.region.spots) > QUICK_SPOTS)
    with st.container(horizontal=True, vertical_alignment="center"):
        report.headline(
            found[name],
            f"{'A quick, rough test' if quick else 'A test'} of the {name} model on {_days(rows)}: forecasts "
            f"from {counted(rows.origin.nunique(), 'past day')}{spots}, each with only what was known then.",
        )
        if quick:
            jobs.button("Run the full test", Testing())
    report.show(found[name], "tested")


@state.cached()
def _record() -> tuple[pd.DataFrame, Accuracy | None]:
    source = state.source()
    said = source.workspace.issued_forecasts() if source.workspace else pd.DataFrame()
    accuracy = Accuracy.from_forecasts(said, source.region) if len(said) else None
    return said, accuracy if accuracy and len(accuracy.rows) else None


def issued() -> None:
    said, accuracy = _record()
    if accuracy is None:
        if state.source().workspace is None:
            next_step = "A demo or a folder keeps no record. Start a region of your own on the Data page."
        elif said.empty:
            next_step = "None is on record yet. Open the Outlook, and come back with the next counts."
        else:
            next_step = (
                f"The first is for {day(said.date.min(), True)}. Add that day's counts on the Data page."
            )
        st.info(
            f"Each forecast that you are shown is kept, and held against the counts here. {next_step}",
            icon=":material/history_edu:",
        )
        st.page_link("views/data.py", label="Go to the Data page", icon=":material/database:")
        return
    rows = accuracy.rows
    models = list(rows.model.unique())
    if len(models) > 1 and (model := st.segmented_control("Only the forecasts of", models)):
        accuracy = Accuracy(rows := rows[rows.model == model])
    origins = rows.origin.nunique()
    report.headline(
        accuracy,
        f"The forecasts that you were shown for {_days(rows)}, made from {counted(origins, 'day')}."
        + " That is too few to judge by." * (origins < ENOUGH_ORIGINS),
    )
    report.show(accuracy, "issued")


def _days(rows: pd.DataFrame) -> str:
    return span(rows.date.min(), rows.date.max(), True)
