"""The papers' studies, run on this region."""

import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.models import jobs
from dashboard.text import md
from engine.evaluation.studies.result import StudyResult
from engine.evaluation.studies.study import STUDIES
from engine.evaluation.studies.trials import Budget
from engine.jobs.results import Results
from engine.jobs.tasks import Studying

BUDGETS = {"Quick look": Budget(2, 10, 730), "As in the papers": Budget()}
READING = (
    "wape is the next day's error in percent of the visitors counted. A column that ends in sd is the spread "
    "over seeds: a gap between rows that is smaller than it may be chance."
)


@state.cached()
def _result(name: str) -> StudyResult | None:
    return StudyResult.load(Results(state.source().shelf).studies_folder, name)


def show() -> None:
    left, right = st.columns([1, 2.2])
    with (
        left,
        st.card("Run a study", icon=":material/science:", caption="For analysts. No model of yours changes."),
    ):
        name = st.radio(
            "Study",
            list(STUDIES),
            format_func=lambda name: name.replace("-", " ").capitalize(),
            captions=[study.question for study in STUDIES.values()],
            key="models_study",
            bind="query-params",
            label_visibility="collapsed",
        )
        size = st.segmented_control("Size", list(BUDGETS), default=next(iter(BUDGETS)), required=True)
        st.caption(f"{BUDGETS[size]}. A cancelled study goes on where it stopped.")
        if name == "backbones" and len(state.source().region.reviews):
            st.caption("It downloads a second text encoder, of 1.1 GB.")
        jobs.button("Run the study", Studying(name=name, budget=BUDGETS[size]), primary=True)
    with right:
        _show_result(name, _result(name))


def _show_result(name: str, result: StudyResult | None) -> None:
    with st.card(STUDIES[name].question, caption=md(result.conditions) if result else None):
        if result is None:
            st.info("Not run on this region yet. A quick look takes minutes, and a full study hours.")
            return
        # The card carries the title, and the theme the colours.
        figure = go.Figure(result.figure).update_layout(
            title=None, template="none", margin={"t": 50, "r": 50}
        )
        figure.update_xaxes(automargin=True).update_yaxes(automargin=True)
        charts.show(figure.update_polars(bgcolor=colours.tint(colours.MUTED, 0.05)))
        st.dataframe(result.table.round(3), hide_index=True, placeholder="")
        for note in (READING, *result.notes):
            st.caption(md(note))
        with st.container(horizontal=True):
            downloads.csv(name, lambda: result.table.assign(conditions=result.conditions))
            downloads.button("Figure", f"{name}.html", result.figure.to_html)
