"""Upload files, see what they would change, and import them."""

from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard.data import changes, columns, kinds, naming, odd_days, reading
from dashboard.text import distinct, md, plain_errors
from engine.core.errors import InputError
from engine.core.phrases import listed
from engine.core.region import Region
from engine.inputs.about import About
from engine.planning.wording import span
from engine.workspace.importing import Batch
from engine.workspace.starting import rehearse_first
from engine.workspace.store import Workspace
from engine.workspace.summary import Summary


def show(workspace: Workspace, region: Region | None) -> None:
    left, right = st.columns(2)
    caption = "As your ticket system exports them. You see the changes first."
    with left:
        with st.card("Add files", icon=":material/upload_file:", caption=caption, height="content"):
            files = uploader("more")
        if not files:
            if region:
                odd_days.reminder()
            with right:
                kinds.show(region)
        elif batch := confirmed(files, workspace.about, workspace, "Import", right):
            with plain_errors():
                changes.done(f"Imported {described(workspace.apply(batch))}.", workspace.has_counts)


def uploader(name: str) -> list[UploadedFile]:
    return st.file_uploader(
        "Excel, CSV or Parquet files, or a map of your spots",
        accept_multiple_files=True,
        key=changes.key(f"files-{name}"),
    )


def described(summary: Summary) -> str:
    added, changed = (sum(getattr(one, name) for one in summary.changes) for name in ("added", "changed"))
    files = listed([one.file for one in summary.changes])
    return f"{files}: {added:,} added" + f", {changed:,} corrected" * bool(changed)


def confirmed(
    files: list[UploadedFile], about: About, workspace: Workspace | None, verb: str, beside: DeltaGenerator
) -> Batch | None:
    """Lead the user through the files, whose cards go `beside`. The batch comes at a press of the button."""
    with beside:
        readings = [found for file in files if (found := reading.read(file, about, workspace))]
    if len(readings) < len(files):
        st.info("A file needs your help before it can be read. Its card says why.", icon=":material/help:")
        return None
    with st.card("What will change", icon=":material/difference:", height="content"):
        names = distinct(workspace.spots()["name"].to_dict()) if workspace else {}
        batch = Batch(readings, naming.ask(readings, workspace, names))
        try:
            summary = workspace.rehearse(batch) if workspace else rehearse_first(about, batch)
        except InputError as error:
            cause, settling = reading.without_options(str(error))
            st.warning(md(cause), icon=":material/help:")
            if settling:
                st.caption("Answer above" + ", or add the files one at a time" * (len(files) > 1) + ".")
            return None
        _show_summary(summary, names)
        if not summary.changes_anything:
            st.info("All of this is here already, so there is nothing to import.")
            return None
        return batch if st.button(verb, type="primary", icon=":material/check:") else None


def _show_summary(summary: Summary, names: dict[str, str]) -> None:
    table = summary.to_frame()
    with st.container(horizontal=True):
        for column, label in {"added": "New", "changed": "Corrected", "unchanged": "Already here"}.items():
            st.metric(label, f"{table[column].sum():,}")
        st.metric("New spots", f"{len(summary.new_spots):,}")
    lines = [f"New spots: {listed(summary.new_spots)}."] * bool(summary.new_spots)
    lines += [
        f"{one.file} covers {span(pd.Timestamp(one.first), pd.Timestamp(one.last), True)}."
        for one in summary.changes
        if one.first and one.last
    ]
    lines += [reading.without_options(note)[0] for note in summary.notes]
    st.caption("\n".join(f"- {md(line)}" for line in lines))
    if summary.corrections:
        table = pd.DataFrame(summary.corrections).astype({"date": "datetime64[us]"})
        table["spot_id"] = table.spot_id.replace(names)
        titles: dict[str, Any] = {
            "date": columns.date("Date"),
            "spot_id": "Spot",
            "old": columns.count("Was"),
            "new": columns.count("Becomes"),
        }
        st.dataframe(
            table, hide_index=True, column_config=titles, height="content" if len(table) < 5 else 180
        )
