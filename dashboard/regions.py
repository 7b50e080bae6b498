"""Which regions can be opened, and which one this session looks at.

The URL names a region by its key in `choices`, never by a path, so a link can open nothing else.
"""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from dashboard.text import distinct
from engine.core.errors import InputError
from engine.inputs.about import read_about
from engine.workspace.store import Workspace

DEMO_NAMES = {"demo:beijing": "Beijing (simulated demo)", "demo:auckland": "Auckland (demo)"}
CHOSEN, PARAMETER = "chosen_region", "region"


@dataclass(frozen=True)
class Choice:
    address: str
    name: str


def choices() -> dict[str, Choice]:
    """By key: the source on the command line, the user's workspaces, then the demos."""
    addresses: list[str | Path] = [
        *sys.argv[1:2],
        *(workspace.path for workspace in Workspace.listed()),
        *DEMO_NAMES,
    ]
    found: dict[str, Choice] = {}
    for address in dict.fromkeys(map(_whole, addresses)):
        key = address.removeprefix("demo:") if address in DEMO_NAMES else f"my-{Path(address).name}"
        found[f"{key}-{len(found)}" if key in found else key] = Choice(address, _name(address))
    return found


def address() -> str:
    """What `open_source` takes for this session's region. Nothing is opened, so this never fails."""
    if CHOSEN not in st.session_state:
        found = choices()
        first = next(iter(found.values()))
        st.session_state[CHOSEN] = found.get(st.query_params.get(PARAMETER, ""), first).address
    return st.session_state[CHOSEN]


def switch(source: str | Path) -> None:
    """Look at another region from now on. Call it in a callback, or follow it with `st.rerun()`."""
    st.session_state[CHOSEN] = _whole(source)


def picker() -> None:
    found, current = choices(), address()
    keys = {choice.address: key for key, choice in found.items()}
    names = {choice.address: choice.name for choice in found.values()}
    names.setdefault(current, _name(current))
    labels = distinct(names)
    st.session_state["region_picker"] = current
    st.selectbox(
        "Region",
        list(labels),
        format_func=labels.__getitem__,
        key="region_picker",
        on_change=lambda: switch(st.session_state["region_picker"]),
        label_visibility="collapsed",
        icon=":material/location_on:",
        width=280,
    )
    if current in keys and st.query_params.get(PARAMETER) != keys[current]:
        st.query_params[PARAMETER] = keys[current]


def _whole(source: str | Path) -> str:
    return str(source) if str(source).startswith("demo:") else str(Path(source).resolve())


def _name(address: str) -> str:
    if address in DEMO_NAMES:
        return DEMO_NAMES[address]
    with suppress(InputError, OSError):
        if Workspace.is_at(address):
            return Workspace(address).about.name
        return read_about(Path(address, "dataset.toml"))[0].name
    return Path(address).name
