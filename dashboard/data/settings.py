"""A region's name, and where in the world it is."""

from dataclasses import asdict, replace
from zoneinfo import available_timezones

import streamlit as st

from dashboard.data import changes
from dashboard.text import distinct, md
from engine.inputs.about import About
from engine.inputs.countries import countries, subdivisions, zones
from engine.workspace.store import Workspace


def show(workspace: Workspace) -> None:
    old = workspace.about
    with st.card("This region", icon=":material/public:", caption=f"Kept in {md(workspace.path)}"):
        new = describe(old)
        unit = st.text_input("What is counted", old.unit, max_chars=40, width=240).strip() or old.unit
        if st.button("Save", type="primary") and new:
            workspace.set_about(**asdict(new) | {"unit": unit})
            changes.done("The settings are saved.")


def describe(old: About | None) -> About | None:
    def choose(label: str, words: dict[str, str], value: str | None, placeholder: str) -> str | None:
        words = distinct(words | ({value: words.get(value, value)} if value else {}))
        place = list(words).index(value) if value else None
        return st.selectbox(label, list(words), place, words.__getitem__, placeholder=placeholder, width=190)

    with st.container(horizontal=True):
        name = st.text_input("Name", old.name if old else "", 80, placeholder="My region", width=190)
        if not (country := choose("Country", countries(), old.country if old else None, "For its holidays")):
            return None
        same = old if old and old.country == country else None
        subdivision = same.subdivision if same else None
        if parts := subdivisions(country):
            subdivision = choose("State or province", parts, subdivision, "Optional")
        local = list(zones(country))
        guess = st.context.timezone if st.context.timezone in local else next(iter(local), None)
        names = {zone: zone for zone in [*local, *sorted(available_timezones())]}
        timezone = choose("Time zone", names, same.timezone if same else guess, "This machine's")
    name = name.strip() or "My region"
    return replace(
        old or About(country), name=name, country=country, subdivision=subdivision, timezone=timezone
    )
