"""A frozen plan against the counts, as they come in."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state, widgets
from dashboard.scenarios import draft, freezing, parts
from dashboard.text import md, plain_errors
from engine.core.phrases import counted
from engine.planning.plan import Plan
from engine.planning.totals import Window
from engine.planning.wording import about, between, day, percent, span
from engine.workspace.saved import PLAN


def show() -> None:
    left, right = st.columns([1, 2.8])
    caption = "New counts and models leave a plan as it is."
    with left, st.card("Freeze a plan", icon=":material/lock:", caption=caption, height="content"):
        freezing.show()
    with right, plain_errors():
        if names := list(draft.saved().documents(PLAN))[::-1]:
            _plan(names)
        else:
            st.info("No plan is frozen yet. Freeze one, and the counts show against it as they come in.")
            st.button("Show me with the last two weeks", icon=":material/history:", on_click=freezing.replay)


def _plan(names: list[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox("Plan", names, key=freezing.CHOSEN, label_visibility="collapsed")
        spots = parts.chosen_spots()
        with st.popover("Delete", icon=":material/delete:", type="tertiary", key=f"plan_delete_{len(names)}"):
            st.caption("A deleted plan cannot be brought back.")
            st.button("Delete this plan", on_click=draft.saved().delete_document, args=[PLAN, name])
    plan = draft.saved().plan(name)
    st.caption(md(_origin(plan)))
    if spots and spots[0] not in plan.spot_ids:
        st.info("That spot was added after this plan was frozen.")
        return
    _figures(plan, spots)
    _curves(plan, spots)
    _table(plan)


def _origin(plan: Plan) -> str:
    names = state.source().region.spots["name"]
    words = f"Made by {plan.model} from the counts to {day(plan.origin, year=True)}."
    if plan.scenario.changes:
        words += f" It assumes: {'. '.join(change.describe(names) for change in plan.scenario.changes)}."
    if plan.replay:
        words += " It is a replay of days already counted, which flatters a model trained on them."
    return words


def _figures(plan: Plan, spots: list[str] | None) -> None:
    region = state.source().region
    whole = Window(plan.dates, spots).totals(plan.forecast).iloc[0]
    so_far = plan.against(region, spots=spots).iloc[0]
    with widgets.figures():
        days = span(plan.first, plan.last)
        widgets.figure(f"Plan, {days}", about(whole.likely), parts.likely(whole.low, whole.high))
        if pd.isna(so_far.actual):
            widgets.figure("Actual", "No counts yet", "Add them on the Data page")
            return
        days = f"{plan.against(region, 'date', spots).actual.count()} of {counted(len(plan.dates), 'day')}"
        widgets.figure(
            f"Actual, {days}", f"{so_far.actual:,.0f}", f"Planned for these: {about(so_far.likely)}"
        )
        verdict = "This plan has no range"
        if pd.notna(so_far.in_range):
            verdict = f"{'Inside' if so_far.in_range else 'Outside'} {between(so_far.low, so_far.high)}"
        widgets.figure("Against plan", percent(so_far.difference_pct), verdict)


def _curves(plan: Plan, spots: list[str] | None) -> None:
    region = state.source().region
    days, whole = plan.against(region, "date", spots), Window(plan.dates, spots).totals(plan.forecast, "date")
    # Where some spots have no count, the plan for that day is cut down to the others.
    planned = days[whole.columns].where(days.actual.notna(), whole)
    chart = parts.daily_chart(plan.scenario.calendar(region.calendar), plan.dates, spots, 340)
    if plan.forecast.has_ranges:
        charts.band(chart, planned.low, planned.high, "Planned range")
    charts.line(chart, planned.likely, "Plan", colours.FORECAST, width=3)
    charts.line(chart, days.actual, "Actual", colours.ACTUAL)
    chart.update_traces(mode="lines+markers", selector={"name": "Actual"})
    charts.show(chart)


def _table(plan: Plan) -> None:
    region = state.source().region
    spots = plan.against(region, "spot_id").dropna(subset="actual").sort_values("likely", ascending=False)
    if spots.empty:
        return
    shown = pd.DataFrame(
        {
            "Spot": region.spots["name"].reindex(spots.index),
            "Plan": spots.likely.round(),
            "Planned range": list(map(between, spots.low, spots.high, strict=True)),
            "Actual": spots.actual,
            "Against plan": spots.difference_pct.round(1),
            "In range": spots.in_range.map({True: "Yes", False: "No"}),
        }
    )
    parts.table(shown, changes=["Against plan"])
    downloads.excel(
        "plan", lambda: {"Each spot": shown, "Each day": plan.against(region, "date").round(1).reset_index()}
    )
