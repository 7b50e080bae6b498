"""Freeze a forecast or a scenario, and hold it against the counts as they come in."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.scenarios import draft, parts
from dashboard.text import md, plain_errors
from engine.core.ahead import Ahead
from engine.core.spans import HORIZON
from engine.planning.plan import Plan
from engine.planning.scenario import DAY
from engine.planning.totals import Window
from engine.planning.wording import about, between, counted, day, percent, span
from engine.workspace.saved import PLAN

CHOSEN = "plan_chosen"


def show() -> None:
    left, right = st.columns([1, 2.9])
    with (
        left,
        st.card(
            "Freeze a plan", icon=":material/lock:", caption="New counts and models leave a plan as it is."
        ),
    ):
        _freezer()
    with right, plain_errors():
        if names := list(draft.saved().documents(PLAN))[::-1]:
            _plan(names)
        else:
            st.info(
                "No plan is frozen yet. Freeze one, and as counts come in you will see it here against them."
            )
            st.button("Show me with the last two weeks", icon=":material/history:", on_click=_replay)


def _freezer() -> None:
    region, scenarios = state.source().region, draft.choices()
    options = {f"Forecast, next {HORIZON} days": None} | {
        f"Scenario: {name}": found for name, found in scenarios.items()
    }
    holiday = draft.current().holiday or draft.next_long_break()
    whole = holiday and f"Forecast, {holiday.name}"
    choice = st.selectbox("What to freeze", [*options, *filter(None, [whole])])
    scenario = options.get(choice)
    with plain_errors():
        dates = scenario.fitted(region).span(region) if scenario else state.forecast().dates
        dates = holiday.dates[holiday.dates > region.origin] if holiday and choice == whole else dates
        st.caption(span(dates[0], dates[-1], year=True))
        about_it = (
            scenario.name[:150]
            if scenario
            else holiday.name[:150]
            if holiday and choice == whole
            else "Forecast"
        )
        name = st.text_input("Plan name", f"{about_it}, as of {day(region.origin, year=True)}", max_chars=200)
        if st.button("Freeze", type="primary", icon=":material/lock:"):
            days = max((dates[-1] - region.origin).days, HORIZON)
            forecast = draft.outcome(scenario, dates[-1]).forecast if scenario else state.forecast(days)
            _keep(Plan.freeze(name.strip(), forecast, state.model().name, dates, scenario))


def _keep(plan: Plan) -> None:
    draft.saved().save_plan(plan)
    st.session_state[CHOSEN] = plan.name


def _replay() -> None:
    with plain_errors():
        region = state.source().region
        then = region.until(region.origin - HORIZON * DAY)
        forecast = state.model().predict(then, Ahead.from_region(then, HORIZON))
        _keep(
            Plan.freeze(
                f"Replay from {day(then.origin, year=True)}", forecast, state.model().name, replay=True
            )
        )


def _plan(names: list[str]) -> None:
    region = state.source().region
    with st.container(horizontal=True, vertical_alignment="center"):
        name = st.selectbox("Plan", names, key=CHOSEN, label_visibility="collapsed")
        spot = parts.spot_picker("plan_spot")
        with st.popover("Delete", icon=":material/delete:", type="tertiary", key=f"plan_delete_{len(names)}"):
            st.caption("A deleted plan cannot be brought back.")
            st.button("Delete this plan", on_click=draft.saved().delete_document, args=[PLAN, name])
    plan, spots = draft.saved().plan(name), spot and [spot]
    made = f"Made by {plan.model} from the counts to {day(plan.origin, year=True)}."
    if plan.scenario:
        made += (
            " It assumes: "
            + "; ".join(change.describe(region.spots["name"]) for change in plan.scenario.changes)
            + "."
        )
    if plan.replay:
        made += " It is a replay of days already counted, which flatters a model trained on them."
    st.caption(md(made))
    if spot and spot not in plan.spot_ids:
        st.info("That spot was added after this plan was frozen.")
        return
    _figures(plan, spots)
    planned, days = (
        Window(plan.dates, spots).totals(plan.forecast, "date"),
        plan.against(region, "date", spots),
    )
    # Where some spots have no count, the plan for that day is cut down to the others.
    planned = days[["likely", "low", "high"]].where(days.actual.notna(), planned)
    calendar = plan.scenario.calendar(region.calendar) if plan.scenario else region.calendar
    chart = parts.daily_chart(calendar, plan.dates, spot)
    if plan.forecast.has_ranges:
        charts.band(chart, planned.low, planned.high, "Planned range")
    charts.line(chart, planned.likely, "Plan", colours.FORECAST, width=3)
    charts.line(chart, days.actual, "Actual", colours.ACTUAL)
    chart.update_traces(mode="lines+markers", selector={"name": "Actual"})
    charts.show(chart)
    if days.actual.notna().any():
        _tables(plan)


def _figures(plan: Plan, spots: list[str] | None) -> None:
    region = state.source().region
    whole, so_far = (
        Window(plan.dates, spots).totals(plan.forecast).iloc[0],
        plan.against(region, spots=spots).iloc[0],
    )
    with st.container(horizontal=True):
        parts.figure(f"Plan, {span(plan.first, plan.last)}", about(whole.likely), parts.likely(whole))
        if pd.isna(so_far.actual):
            parts.figure("Actual", "No counts yet", "They show here once you add them on the Data page.")
            return
        days = f"{plan.days_counted(region)} of {counted(len(plan.dates), 'day')}"
        parts.figure(
            f"Actual, {days}",
            f"{so_far.actual:,.0f}",
            f"The plan for the same counts was {about(so_far.likely)}",
        )
        verdict = (
            ""
            if pd.isna(so_far.in_range)
            else f"{'Inside' if so_far.in_range else 'Outside'} the range, {between(so_far.low, so_far.high)}"
        )
        parts.figure("Against plan", percent(so_far.difference_pct), verdict)


def _tables(plan: Plan) -> None:
    region = state.source().region
    spots = plan.against(region, "spot_id").dropna(subset="actual").sort_values("likely", ascending=False)
    shown = pd.DataFrame(
        {
            "Spot": region.spots["name"].reindex(spots.index),
            "Plan": spots.likely.round(),
            "Planned range": list(map(between, spots.low, spots.high)),
            "Actual": spots.actual,
            "Against plan": spots.difference_pct,
            "In range": spots.in_range.map({True: "Yes", False: "No"}),
        }
    )
    parts.table(shown, changes=["Against plan"])
    downloads.excel(
        "plan", lambda: {"Each spot": shown, "Each day": plan.against(region, "date").round(1).reset_index()}
    )
