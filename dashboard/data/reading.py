"""One uploaded file: how it was read, and the questions that settle a file which reads two ways."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dashboard import charts, colours
from dashboard.data import columns
from dashboard.data.kinds import KIND_NAMES, ROLES
from dashboard.text import md
from engine.core.errors import InputError
from engine.inputs.about import About
from engine.inputs.files import Upload
from engine.inputs.options import Options
from engine.inputs.reading import Reading, peek, read_file
from engine.workspace.store import Workspace

QUESTIONS = {
    "kind": ("What does the file hold?", KIND_NAMES),
    "date_order": (
        "How are its dates written?",
        {"dmy": "Day first (31/12/2025)", "mdy": "Month first (12/31/2025)", "ymd": "Year first (25/12/31)"},
    ),
    "decimal": ("How are its numbers written?", {".": "1,234.5", ",": "1.234,5"}),
    "repeats": (
        "What if a day comes twice?",
        {"add": "Add them up", "first": "Keep the first", "last": "Keep the last"},
    ),
}
SWITCHES = {"count_rows": "Each row is one visitor", "gcj02": "Coordinates are from a Chinese web map"}
TEXTS = {"sheet": "Read only the sheet named", "encoding": "Text encoding, if names are garbled (gbk, sjis…)"}
ROWS_SHOWN = 200


def read(file: UploadedFile, about: About, workspace: Workspace | None) -> Reading | None:
    """Draw the file's card. There is no reading while a question is open."""
    stored = st.session_state.get
    answers = {name: stored(f"{file.file_id}-{name}") for name in (*QUESTIONS, *SWITCHES, *TEXTS)}
    given: dict[str, Any] = {name: answer for name, answer in answers.items() if answer}
    given |= {"country": about.country, "timezone": about.timezone}
    kind, sample = _peek(file.file_id, given, file)
    roles = {name: role for role in ROLES[kind] for name in stored(f"{file.file_id}-{role}") or []}
    options = Options(**given, columns=roles)
    reading = _read(file.file_id, repr(options), workspace and workspace.revision, file, options, workspace)

    # A question stays in its place once it has been answered.
    asked = st.session_state.setdefault(f"{file.file_id}-asked", set())
    caption = KIND_NAMES[reading.kind] if isinstance(reading, Reading) else None
    with st.card(
        md(file.name),
        icon=":material/description:",
        caption=caption,
        key=f"file-{file.file_id}",
        height="content",
    ):
        with st.container():
            if isinstance(reading, str):
                cause, settling = without_options(reading)
                asked |= settling
                st.warning(md(cause), icon=":material/help:")
            else:
                _preview(reading, file.file_id)
        names = ["column", *answers]
        _ask(file.file_id, [name for name in names if name in asked], kind, sample, "Choose")
        if isinstance(reading, str) and len(sample):
            st.dataframe(sample, hide_index=True)
        with st.expander("Choose columns and formats", icon=":material/tune:"):
            if isinstance(reading, Reading):
                st.dataframe(sample, hide_index=True)
            _ask(file.file_id, [name for name in names if name not in asked], kind, sample, "Automatic")
    return reading if isinstance(reading, Reading) else None


def without_options(message: str) -> tuple[str, set[str]]:
    """A message up to the sentence that names options of the command line, and those options."""
    sentences = re.split(r"(?<=[.?]) (?=[A-Z])", message)
    named = [set(re.findall(r"(?<= )--([a-z-]+)", sentence)) for sentence in sentences]
    first = next((place for place, options in enumerate(named) if options and place), len(named))
    return " ".join(sentences[:first]), {option.replace("-", "_") for own in named for option in own}


@st.cache_data(max_entries=32, show_spinner=False)
def _peek(file_id: str, given: dict[str, Any], _file: UploadedFile) -> tuple[str, pd.DataFrame]:
    with suppress(InputError):
        return peek(Upload(_file.name, _file.getvalue()), Options(**given))
    return given.get("kind", "visits"), pd.DataFrame()


@st.cache_resource(max_entries=32, ttl="10m", show_spinner="Reading the file…")
def _read(
    file_id: str,
    choices: str,
    revision: object,
    _file: UploadedFile,
    _options: Options,
    _workspace: Workspace | None,
) -> Reading | str:
    upload = Upload(_file.name, _file.getvalue())
    try:
        return _workspace.read([upload], _options).readings[0] if _workspace else read_file(upload, _options)
    except InputError as error:
        return str(error)


def _ask(file_id: str, names: list[str], kind: str, sample: pd.DataFrame, unanswered: str) -> None:
    if not names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in names:
            key = f"{file_id}-{name}"
            if name in QUESTIONS:
                question, words = QUESTIONS[name]
                st.selectbox(
                    question, list(words), None, words.__getitem__, key, placeholder=unanswered, width=260
                )
            elif name in SWITCHES:
                st.checkbox(SWITCHES[name], key=key)
            elif name in TEXTS:
                st.text_input(TEXTS[name], key=key, width=330)
            else:
                for role, label in ROLES[kind].items():
                    key = f"{file_id}-{role}"
                    st.multiselect(label, list(sample), key=key, placeholder="Automatic", width=260)


def _preview(reading: Reading, file_id: str) -> None:
    table = reading.table
    if reading.kind == "visits":
        table = table[["date", "spot_id", "visitors"]]
        if table.date.nunique() > 2:
            chart = charts.figure(170, yaxis_rangemode="tozero", showlegend=True)
            total = table.groupby("date").visitors.sum()
            charts.line(chart, total, "All visitors in the file", colours.FORECAST, width=1.5)
            charts.show(chart, f"preview-{file_id}")
    shown = table.head(ROWS_SHOWN).dropna(axis=1, how="all").rename(columns={"spot_id": "spot"})
    if "spot" in shown and (shown.spot == "").all():
        shown = shown.drop(columns="spot")
    st.dataframe(
        shown.rename(columns=str.capitalize),
        height=215 if len(shown) > 5 else "auto",
        hide_index=True,
        placeholder="",
        column_config=dict.fromkeys(["Date", "Start", "End"], columns.date()) | {"Visitors": columns.count()},
    )
