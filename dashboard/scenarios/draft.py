"""The scenario that a session is working on, and the results that sessions share."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count

import pandas as pd
import streamlit as st

from dashboard import state
from engine.api import DEMOS
from engine.core.days import DAY
from engine.core.errors import InputError
from engine.core.spans import HORIZON
from engine.planning import holidays, starters
from engine.planning.change import Change
from engine.planning.evidence import Evidence, alone
from engine.planning.holidays import Break
from engine.planning.outcome import Outcome, check_reach
from engine.planning.precedents import Precedents
from engine.planning.scenario import Scenario
from engine.workspace.saved import Saved

UNNAMED = "My scenario"


@dataclass(frozen=True)
class Draft:
    """`holiday` is the break that it started from, and `previous` the draft to go back to.

    `number` is different for each draft of a session.
    """

    scenario: Scenario
    holiday: Break | None = None
    previous: Draft | None = None
    number: int = field(default_factory=count().__next__)

    @property
    def dates(self) -> pd.DatetimeIndex:
        """The days to show."""
        region = state.source().region
        spans = [self.scenario.span(region)] if self.scenario.changes or not self.holiday else []
        spans += [self.holiday.dates] if self.holiday else []
        first = max(min(days[0] for days in spans), region.origin + DAY)
        return pd.date_range(first, max(days[-1] for days in spans), unit="us")


def current() -> Draft:
    """A demo opens on the example. Each region has a draft of its own."""
    source = state.source()
    if _key() not in st.session_state:
        scenario = starters.example(source.region) if source.name in DEMOS else Scenario(name=UNNAMED)
        st.session_state[_key()] = Draft(scenario)
    draft = st.session_state[_key()]
    over = draft.holiday and draft.holiday.end <= source.region.origin
    return replace(draft, holiday=None) if over else draft


def start(scenario: Scenario, holiday: Break | None = None) -> None:
    """A file may give a spot by its name, where the form needs its id. A fault shows with the results."""
    with suppress(InputError):
        scenario = scenario.fitted(state.source().region)
    st.session_state[_key()] = Draft(scenario, holiday, current())


def edit(**values: object) -> None:
    draft = current()
    start(Scenario.from_values(dict(draft.scenario) | values), draft.holiday)


def put(*changes: Change, at: int | None = None) -> None:
    """Add `changes`, or with `at` put them in the place of that one."""
    old = current().scenario.changes
    at = len(old) if at is None else at
    edit(changes=(*old[:at], *changes, *old[at + 1 :]))


def undo() -> None:
    st.session_state[_key()] = current().previous or current()


def saved() -> Saved:
    return Saved.of(state.source().workspace, state.source().shelf)


def choices() -> dict[str, Scenario]:
    """The saved scenarios by name, and the draft if it is not one of them."""
    found, scenario = saved().scenarios(), current().scenario
    if scenario.changes and scenario not in found.values():
        found[f"{scenario.name} (not saved)"] = scenario
    return found


def outcome(scenario: Scenario, until: pd.Timestamp) -> Outcome:
    region = state.source().region
    days = max((until - region.origin).days, HORIZON)
    fitted = scenario.fitted(region, days)
    check_reach(state.forecast(days), until, state.model())
    # A new name is no reason to forecast again.
    found = _outcome(fitted.model_copy(update={"name": UNNAMED}), days)
    # A forecast keeps the samples that it draws, which are too large to keep for each edit, so a copy does.
    return replace(found, scenario=fitted, forecast=replace(found.forecast))


@state.cached("Working out the scenario…")
def _outcome(scenario: Scenario, days: int) -> Outcome:
    return Outcome.build(scenario, state.source().region, state.model(), state.forecast(days))


@state.cached("Looking for similar days…")
def evidence(change: Change, days: int) -> Evidence:
    return Evidence.build(_outcome(alone(change), days), precedents(), state.model())


@state.cached()
def precedents() -> Precedents:
    return Precedents(state.source().region)


@state.cached()
def next_long_break() -> Break | None:
    with suppress(InputError):
        return holidays.next_long_break(state.source().region)
    return None


def _key() -> str:
    return f"scenario_draft {state.source().name}"
