"""The log of imports with its undo, and the ways to take the data elsewhere."""

from datetime import datetime

import pandas as pd
import streamlit as st

from dashboard import downloads
from dashboard.data import changes, columns
from dashboard.data.adding import described
from dashboard.data.kinds import KIND_NAMES
from dashboard.text import md, plain_errors
from engine.core.phrases import listed
from engine.core.region import Region
from engine.inputs.folder import zip_folder
from engine.workspace.store import Workspace


def show(workspace: Workspace | None, region: Region | None) -> None:
    left, right = st.columns([2, 1]) if workspace else (st.empty(), st.container())
    if workspace:
        with left, st.card("Imports", icon=":material/history:", caption="The newest first"):
            _imports(workspace)
        with right, st.card("Backup", icon=":material/backup:"):
            st.markdown("Everything in one file: data, answers, models and past forecasts.")
            name = f"{workspace.path.name}-{datetime.now():%Y-%m-%d}.zip"
            st.download_button(
                "Save a backup", workspace.backup_content, name, on_click="ignore", icon=":material/download:"
            )
    if region:
        with right, st.card("Export", icon=":material/folder_zip:"):
            st.markdown("The data as plain CSV files, for a spreadsheet or another program.")
            downloads.button("Export the data", "data.zip", lambda: zip_folder(region))


def _imports(workspace: Workspace) -> None:
    if not (imports := workspace.imports()):
        st.info("Nothing has been imported yet.")
        return
    rows = [
        {
            "When": f"{datetime.fromisoformat(str(summary.at)).astimezone():%Y-%m-%d %H:%M}",
            "File": one.file,
            "Holds": KIND_NAMES[one.kind],
            "From": one.first,
            "To": one.last,
            "New": one.added,
            "Corrected": one.changed,
        }
        for summary in imports
        for one in summary.changes
    ]
    numbers = dict.fromkeys(["New", "Corrected"], columns.count())
    st.dataframe(pd.DataFrame(rows), hide_index=True, column_config=numbers, placeholder="")
    latest = imports[0]
    with st.popover("Undo the latest import", icon=":material/undo:", key=changes.key("undo")):
        st.markdown(f"This takes back {md(described(latest))}.")
        if latest.new_spots:
            st.warning(f"It also removes {md(listed(latest.new_spots))}, with your edits to them.")
        # The number in the key keeps a click from undoing an import that has come since.
        if st.button("Undo it", f"undo-{latest.number}", type="primary"):
            with plain_errors():
                changes.done(f"Took back {described(workspace.undo(latest.number))}.")
