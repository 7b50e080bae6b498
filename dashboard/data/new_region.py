"""Start a region from files, from a demo or from a backup."""

import tempfile
from dataclasses import replace
from pathlib import Path

import streamlit as st

from dashboard import regions
from dashboard.data import adding, changes, kinds, settings
from dashboard.text import md, plain_errors
from engine.core.region import Region
from engine.workspace.store import Workspace


def show() -> None:
    left, right = st.columns(2)
    caption = "One sheet of daily counts and a country are enough for a forecast."
    with left:
        with st.card("Start a region", icon=":material/add_location_alt:", caption=caption, height="content"):
            about = settings.describe(None)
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
