"""The job that is running, with its loss curves, or how the last one ended."""

import time

import pandas as pd
import streamlit as st

from dashboard import colours, regions, state
from dashboard.text import md, plain_errors
from engine.api import shelf_of
from engine.core.run import Progress
from engine.jobs.job import Job, Jobs
from engine.jobs.tasks import Order, Task

NEWS_SECONDS = 3600
CURVES_SHOWN = 2
UNCHANGED = "The model in use is unchanged."
LOSSES = {"Training": colours.MUTED, "Validation": colours.FORECAST}
CURVE = {
    "mark": {"type": "line", "tooltip": True},
    "encoding": {
        "x": {"field": "step", "type": "quantitative", "title": None, "axis": {"tickMinStep": 1}},
        "y": {"field": "loss", "type": "quantitative", "title": None, "scale": {"zero": False}},
        "color": {
            "field": "on",
            "scale": {"domain": list(LOSSES), "range": list(LOSSES.values())},
            "legend": {"orient": "top", "title": None},
        },
    },
}


def button(label: str, task: Task, primary: bool = False, seed: int = 0, device: str = "auto") -> None:
    """A button that starts a job, and that waits while another runs."""
    source = state.source()
    jobs = Jobs(source.shelf)
    busy = jobs.running is not None
    if st.button(
        label,
        key=f"start-{label}-{task.title}",
        type="primary" if primary else "secondary",
        disabled=busy,
        help="Another job is running." if busy else None,
    ):
        with plain_errors():
            jobs.start(Order(source=source.name, task=task, seed=seed, device=device))
            st.rerun()


def show() -> None:
    # One container, full or empty, keeps the rest of the page in its place.
    with st.container(key="job"):
        for job in Jobs(shelf_of(regions.address())).listed[:1]:
            if job.state == "running":
                _watch(job)
            elif st.session_state.get("job_seen") != job:
                _outcome(job)


@st.fragment(run_every=1)
def _watch(job: Job) -> None:
    if job.state != "running":
        st.rerun()
    caption = f"{_duration(job.seconds)} so far. It goes on if you leave this page or close the app."
    card = st.card(job.title, icon=":material/progress_activity:", caption=caption)
    if card.header_extras.button("Cancel", icon=":material/stop_circle:"):
        job.cancel()
        st.rerun()
    with card:
        step = (job.progress or [Progress("Starting", 0, 1)])[-1]
        count = f" · {step.done:,} of {step.total:,}" if step.total > 1 else ""
        st.progress(min(step.done / max(step.total, 1), 1.0), md(step.stage) + count)
        _curves(job)


def _outcome(job: Job) -> None:
    ended = job.state
    if ended in ("done", "cancelled") and time.time() - job.started - job.seconds > NEWS_SECONDS:
        return
    icon, heading, words = {
        "done": ("check_circle", f"finished in {_duration(job.seconds)}", ""),
        "cancelled": ("stop_circle", "was cancelled", UNCHANGED),
        "failed": ("error", "failed", f"{job.error} {UNCHANGED}"),
        "killed": (
            "error",
            "was stopped from outside",
            f"The machine may have run out of memory or been shut down. {UNCHANGED}",
        ),
    }[ended]
    card = st.card(f"{job.title} {heading}", icon=f":material/{icon}:")
    with card.header_extras:
        if job.curves:
            with st.popover("Loss curves", type="tertiary"), st.container(width=680):
                _curves(job)
        st.button("Dismiss", type="tertiary", on_click=st.session_state.update, kwargs={"job_seen": job})
    with card:
        if words:
            (st.markdown if ended == "cancelled" else st.error)(md(words))
        if job.notes:
            st.caption(md(" ".join(job.notes)))
        if ended in ("failed", "killed") and job.log:
            st.expander("What the job printed", type="compact").code(job.log, language=None)


def _curves(job: Job) -> None:
    latest = list(job.curves.items())[-CURVES_SHOWN:]
    for column, (stage, steps) in zip(st.columns(CURVES_SHOWN), latest, strict=False):
        losses = [(step.done, step.training_loss, step.validation_loss) for step in steps]
        table = pd.DataFrame(losses, columns=["step", *LOSSES]).melt("step", var_name="on", value_name="loss")
        column.caption(f"{md(stage)} · loss, lower is better")
        # Plotly would blank and redraw the chart at each new point.
        column.vega_lite_chart(table.dropna().astype({"loss": float}), CURVE, height=250)


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"
