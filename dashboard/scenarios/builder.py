"""Where a scenario is started, changed, saved and exported."""

import streamlit as st

from dashboard import downloads, state
from dashboard.scenarios import draft, form
from dashboard.text import md, plain_errors
from engine.inputs.files import Upload
from engine.planning import starters
from engine.planning.holidays import Break, coming_breaks
from engine.planning.scenario import Scenario
from engine.planning.scenario_file import read_scenario, to_toml
from engine.planning.wording import counted, span
from engine.workspace.saved import SCENARIO


def toolbar() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if holiday := draft.next_long_break():
            st.button(
                f"Plan the next long holiday: {md(holiday.name)}",
                icon=":material/event_upcoming:",
                type="primary",
                on_click=_plan,
                args=[holiday],
            )
            with st.popover("Another holiday", key=_menu("holidays")):
                for other in coming_breaks(state.source().region):
                    label = f"{md(other.name)} :gray[· {span(other.start, other.end, year=True)}]"
                    st.button(label, type="tertiary", on_click=_plan, args=[other])
        st.button(
            "Start empty", icon=":material/add:", on_click=draft.start, args=[Scenario(name=draft.UNNAMED)]
        )
        with st.popover("Open", icon=":material/folder_open:", key=_menu("open")):
            _library()
        st.button(
            "Undo",
            icon=":material/undo:",
            type="tertiary",
            on_click=draft.undo,
            disabled=not draft.current().previous,
        )


def changes() -> None:
    region, now = state.source().region, draft.current()
    names = region.spots["name"]
    with st.card("What is different", icon=":material/tune:"):
        if not now.scenario.changes:
            st.caption("Nothing yet, so this is the plain forecast. Add a change to see what it does.")
        for at, change in enumerate(now.scenario.changes):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                st.markdown(
                    f":material/{form.KINDS[change.kind][0]}: **{md(change.title)}**  \n"
                    f":small[:gray[{span(change.start, change.end)} · {md(change.place(names))}]]",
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
        if st.button("Add a change", icon=":material/add_circle:", width="stretch"):
            form.dialog()
        if now.holiday and now.holiday.start > region.origin:
            _suggestions(now.holiday, now.scenario)
        if any(change.is_assumption for change in now.scenario.changes):
            st.session_state["diverted_pct"] = round(now.scenario.diverted_pct)
            st.slider(
                "Of those turned away, how many try another spot?",
                0,
                100,
                step=5,
                format="%d%%",
                key="diverted_pct",
                on_change=lambda: draft.edit(diverted_pct=st.session_state["diverted_pct"]),
                help="Your assumption. They go to nearby and linked spots that have room. The rest are lost.",
            )


def keeping() -> None:
    scenario = draft.current().scenario
    with st.card("Keep it", icon=":material/bookmark:"):
        st.session_state["scenario_name"] = scenario.name
        st.text_input("Scenario name", key="scenario_name", max_chars=200, on_change=_rename)
        stored = draft.saved().scenarios().get(scenario.name)
        with st.container(horizontal=True, gap="xsmall"):
            label = "Save" if stored is None else "Saved" if stored == scenario else "Save over"
            st.button(label, icon=":material/save:", key="save_scenario", on_click=_save)
            downloads.button("Export", "scenario.toml", lambda: to_toml(scenario))
        if label == "Save over":
            st.caption("A saved scenario has this name. Give another name to keep both.")


def _menu(name: str) -> str:
    """A menu gets a new key with each new draft, which closes it."""
    return f"scenario_{name}_{hash((draft.current().scenario, draft.current().holiday))}"


def _plan(holiday: Break) -> None:
    draft.start(Scenario(name=f"{holiday.name[:100]} {holiday.start.year}"), holiday)


def _rename() -> None:
    draft.edit(name=st.session_state["scenario_name"].strip() or draft.UNNAMED)


def _save() -> None:
    with plain_errors():
        draft.saved().save_scenario(scenario := draft.current().scenario)
        st.toast(f"Saved {md(scenario.name)}.", icon=":material/check:")


def _suggestions(holiday: Break, scenario: Scenario) -> None:
    region = state.source().region
    ideas = {
        "A day longer": starters.one_day_longer(region, holiday),
        "Rain on day 2": starters.wet_second_day(holiday),
        "Cap the busiest spot": starters.cap_on_busiest(region, holiday),
    }
    with st.container(horizontal=True, gap="xsmall"):
        for label, change in ideas.items():
            if change not in scenario.changes:
                st.button(label, icon=":material/add:", size="small", on_click=draft.put, args=[change])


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
    if file := st.file_uploader("A scenario file", type="toml", max_upload_size=4, key=_menu("file")):
        with plain_errors():
            scenario = read_scenario(Upload(file.name, file.getvalue()), region.calendar.country)
            if scenario != draft.current().scenario:
                draft.start(scenario)
                st.rerun()


def _delete(scenario: Scenario) -> None:
    draft.start(scenario)
    draft.saved().delete_document(SCENARIO, scenario.name)
    st.toast(
        f"Deleted {md(scenario.name)}. It is open now, so Save brings it back.", icon=":material/delete:"
    )
