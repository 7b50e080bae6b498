"""The ways to start a scenario: from a holiday, from nothing, from a saved one, or from a file."""

import streamlit as st

from dashboard import state
from dashboard.scenarios import draft
from dashboard.text import md, plain_errors
from engine.core.phrases import counted
from engine.inputs.files import Upload
from engine.planning import starters
from engine.planning.holidays import Break, coming_breaks
from engine.planning.scenario import Scenario
from engine.planning.scenario_file import LARGEST_MB, read_scenario
from engine.planning.wording import span
from engine.workspace.saved import SCENARIO


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if holiday := draft.next_long_break():
            st.button(
                f"Plan the next long holiday: {md(holiday.name)}",
                key="plan_holiday",
                icon=":material/event_upcoming:",
                type="primary",
                on_click=_plan,
                args=[holiday],
            )
            with st.popover("Another holiday", key=_menu("holidays")):
                for other in coming_breaks(state.source().region):
                    label = f"{md(other.name)} :gray[· {span(other.start, other.end, year=True)}]"
                    st.button(label, type="tertiary", on_click=_plan, args=[other])
        empty = Scenario(name=draft.UNNAMED)
        st.button("Start empty", icon=":material/add:", on_click=draft.start, args=[empty])
        with st.popover("Open", icon=":material/folder_open:", key=_menu("open")):
            _library()
        first = not draft.current().previous
        st.button("Undo", icon=":material/undo:", type="tertiary", on_click=draft.undo, disabled=first)


def _menu(name: str) -> str:
    """A menu gets a new key with each new draft, which closes it and empties its file box."""
    return f"scenario_{name}_{draft.current().number}"


def _plan(holiday: Break) -> None:
    draft.start(Scenario(name=holiday.title), holiday)


def _library() -> None:
    region, scenarios = state.source().region, draft.saved().scenarios()
    if not scenarios:
        st.caption("No scenario is saved yet.")
    for number, (name, scenario) in enumerate(scenarios.items()):
        with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False):
            label = f"{md(name)} :gray[· {counted(len(scenario.changes), 'change')}]"
            st.button(label, key=f"open_{number}", type="tertiary", on_click=draft.start, args=[scenario])
            st.button(
                "",
                key=f"delete_{number}",
                icon=":material/delete:",
                type="tertiary",
                help="Delete",
                on_click=_delete,
                args=[scenario],
            )
    if draft.next_long_break():
        st.button(
            "The example", icon=":material/lightbulb:", on_click=lambda: draft.start(starters.example(region))
        )
    if file := st.file_uploader("A scenario file", "toml", max_upload_size=LARGEST_MB, key=_menu("file")):
        with plain_errors():
            scenario = read_scenario(Upload(file.name, file.getvalue()), region.calendar.country)
            draft.start(scenario)
            st.rerun()


def _delete(scenario: Scenario) -> None:
    draft.start(scenario)
    draft.saved().delete_document(SCENARIO, scenario.name)
    st.toast(
        f"Deleted {md(scenario.name)}. It is open now, so Save brings it back.", icon=":material/delete:"
    )
