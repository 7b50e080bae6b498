"""Freeze the forecast, a holiday or a scenario as a plan."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from dashboard import state
from dashboard.scenarios import draft
from dashboard.text import plain_errors
from engine.core.ahead import Ahead
from engine.core.days import DAY
from engine.core.spans import HORIZON
from engine.planning.change import LONGEST_NAME
from engine.planning.outlook import first_day
from engine.planning.plan import Plan
from engine.planning.scenario import Scenario
from engine.planning.wording import day, span

CHOSEN = "plan_chosen"


@dataclass(frozen=True, eq=False)
class Subject:
    """What a plan can be about. Without `dates`, it is about the scenario's own days."""

    scenario: Scenario
    dates: pd.DatetimeIndex | None = None


def show() -> None:
    region, subjects = state.source().region, _subjects()
    subject = subjects[st.selectbox("What to freeze", list(subjects))]
    with plain_errors():
        scenario = subject.scenario.fitted(region)
        dates = scenario.span(region) if subject.dates is None else subject.dates
        st.caption(span(dates[0], dates[-1], year=True))
        when = f", as of {day(region.origin, year=True)}"
        name = st.text_input("Plan name", scenario.name[: LONGEST_NAME - len(when)] + when, LONGEST_NAME)
        if st.button("Freeze", type="primary", icon=":material/lock:"):
            forecast = draft.outcome(scenario, dates[-1]).forecast
            _keep(Plan.freeze(name.strip(), forecast, state.model().name, dates, scenario))


def replay() -> None:
    """A plan of the last two weeks, made from the counts before them, which has counts to meet at once."""
    with plain_errors():
        region, model = state.source().region, state.model()
        then = region.until(region.origin - HORIZON * DAY)
        forecast = model.predict(then, Ahead.from_region(then, HORIZON))
        _keep(Plan.freeze(f"Replay from {day(then.origin, year=True)}", forecast, model.name, replay=True))


def _subjects() -> dict[str, Subject]:
    region = state.source().region
    fortnight = pd.date_range(first_day(region, region.today), periods=HORIZON, unit="us")
    found = {f"Forecast, next {HORIZON} days": Subject(Scenario(name="Forecast"), fortnight)}
    if holiday := draft.current().holiday or draft.next_long_break():
        to_come = holiday.dates[holiday.dates > region.origin]
        found[f"Forecast, {holiday.title}"] = Subject(Scenario(name=holiday.title), to_come)
    return found | {f"Scenario: {name}": Subject(scenario) for name, scenario in draft.choices().items()}


def _keep(plan: Plan) -> None:
    draft.saved().save_plan(plan)
    st.session_state[CHOSEN] = plan.name
