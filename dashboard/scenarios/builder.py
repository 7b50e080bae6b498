"""The open scenario's changes and name, to edit, save and export."""

import streamlit as st

from dashboard import downloads, state
from dashboard.scenarios import draft, form
from dashboard.text import md, plain_errors
from engine.planning import starters
from engine.planning.change import LONGEST_NAME, Change
from engine.planning.holidays import Break
from engine.planning.scenario import Scenario
from engine.planning.scenario_file import to_toml
from engine.planning.wording import span

NAME, DIVERTED = "scenario_name", "diverted_pct"


def show() -> None:
    now = draft.current()
    with st.card("What is different", icon=":material/tune:", height="content"):
        if not now.scenario.changes:
            st.caption("Nothing yet, so this is the plain forecast. Add a change to see what it does.")
        for at, change in enumerate(now.scenario.changes):
            _change(at, change)
        if st.button("Add a change", icon=":material/add_circle:", width="stretch"):
            form.dialog()
        if now.holiday and now.holiday.start > state.source().region.origin:
            _suggestions(now.holiday, now.scenario)
        if any(change.is_assumption for change in now.scenario.changes):
            _diverted_share(now.scenario)
    with st.card("Keep it", icon=":material/bookmark:", height="content"):
        _keeping(now.scenario)


def _change(at: int, change: Change) -> None:
    place = change.place(state.source().region.spots["name"])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(
            f":material/{form.KINDS[change.kind].icon}: **{md(change.title)}**  \n"
            f":small[:gray[{span(change.start, change.end)} · {md(place)}]]",
            width="stretch",
        )
        if st.button("", key=f"edit_{at}", icon=":material/edit:", type="tertiary", help="Edit"):
            form.dialog(at)
        st.button(
            "",
            key=f"remove_{at}",
            icon=":material/close:",
            type="tertiary",
            help="Remove",
            on_click=draft.put,
            kwargs={"at": at},
        )


def _suggestions(holiday: Break, scenario: Scenario) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for label, change in starters.ideas(state.source().region, holiday).items():
            if change not in scenario.changes:
                st.button(label, icon=":material/add:", size="small", on_click=draft.put, args=[change])


def _diverted_share(scenario: Scenario) -> None:
    st.session_state[DIVERTED] = round(scenario.diverted_pct)
    st.slider(
        "Of those turned away, how many try another spot?",
        0,
        100,
        step=5,
        format="%d%%",
        key=DIVERTED,
        on_change=lambda: draft.edit(diverted_pct=st.session_state[DIVERTED]),
        help="Your assumption. They go to nearby and linked spots that have room. The rest are lost.",
    )


def _keeping(scenario: Scenario) -> None:
    st.session_state[NAME] = scenario.name
    st.text_input(
        "Scenario name",
        key=NAME,
        max_chars=LONGEST_NAME,
        on_change=lambda: draft.edit(name=st.session_state[NAME].strip() or draft.UNNAMED),
    )
    stored = draft.saved().scenarios().get(scenario.name)
    label = "Save" if stored is None else "Saved" if stored == scenario else "Save over"
    with st.container(horizontal=True, gap="xsmall"):
        st.button(label, icon=":material/save:", key="save_scenario", on_click=_save)
        downloads.button("Export", "scenario.toml", lambda: to_toml(scenario))
    if label == "Save over":
        st.caption("A saved scenario has this name. Give another name to keep both.")


def _save() -> None:
    with plain_errors():
        draft.saved().save_scenario(scenario := draft.current().scenario)
        st.toast(f"Saved {md(scenario.name)}.", icon=":material/check:")
