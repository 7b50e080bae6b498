"""Start a region from files, from a demo or from a backup, and say where in the world it is."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from zoneinfo import available_timezones

import streamlit as st

from dashboard import regions
from dashboard.data import adding, changes, kinds
from dashboard.text import distinct, md, plain_errors
from engine.core.region import Region
from engine.inputs.about import About
from engine.inputs.countries import countries, subdivisions, zones
from engine.workspace.store import Workspace


def show() -> None:
    left, right = st.columns(2)
    caption = "One sheet of daily counts and a country are enough for a forecast."
    with left:
        with st.card("Start a region", icon=":material/add_location_alt:", caption=caption, height="content"):
            about = _describe(None)
            files = adding.uploader("first")
        if not files:
            with st.card("Restore a backup", icon=":material/settings_backup_restore:", height="content"):
                _restore()
            with right:
                kinds.show(None)
        elif about is None:
            st.info("Choose the country, so that the forecast knows its holidays.")
        elif batch := adding.confirmed(files, about, None, "Create the region", right):
            with plain_errors():
                workspace = Workspace.create(about, first=batch)
                _open(workspace, f"Created {about.name} from {adding.described(workspace.imports()[0])}.")


def offer_copy(region: Region) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(f"{md(region.name)} can be looked at here, but not changed.", icon=":material/lock:")
        if st.button("Make an editable copy", icon=":material/content_copy:"):
            with plain_errors(), st.spinner("Copying…"):
                copy = Workspace.from_region(replace(region, name=f"{region.name} (copy)"))
                _open(copy, f"This is your own copy of {region.name}.")


def settings(workspace: Workspace) -> None:
    old = workspace.about
    with st.card("This region", icon=":material/public:", caption=f"Kept in {md(workspace.path)}"):
        new = _describe(old)
        unit = st.text_input("What is counted", old.unit, max_chars=40, width=240).strip() or old.unit
        if st.button("Save", type="primary") and new:
            workspace.set_about(**asdict(new) | {"unit": unit})
            changes.done("The settings are saved.")


def _describe(old: About | None) -> About | None:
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
    fields = {"country": country, "subdivision": subdivision, "timezone": timezone}
    return About(**(asdict(old) if old else {}) | fields | {"name": name.strip() or "My region"})


def _restore() -> None:
    file = st.file_uploader("It becomes a new region, and replaces none.", "zip", key=changes.key("backup"))
    if file and st.button("Restore", type="primary"):
        with plain_errors(), tempfile.TemporaryDirectory() as scratch:
            (backup := Path(scratch, "restored.zip")).write_bytes(file.getvalue())
            _open(Workspace.restore(backup), f"Restored from {file.name}.")


def _open(workspace: Workspace, news: str) -> None:
    regions.switch(workspace.path)
    changes.open_tab("Add data")
    changes.done(news, workspace.has_counts)
