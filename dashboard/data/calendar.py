"""Festivals, school breaks, closures, ticket caps and weekly closing days."""

from collections.abc import Sequence
from datetime import timedelta

import pandas as pd
import streamlit as st

from dashboard import state, widgets
from dashboard.data import changes, columns
from dashboard.text import plain_errors
from engine.core.calendar import REGION_WIDE, Event, EventKind
from engine.core.errors import InputError
from engine.core.region import Region
from engine.inputs.events import to_events, to_table
from engine.planning.wording import day, span
from engine.workspace.closing_days import CLOSED, OPEN, expected_closing_days, with_closing_days
from engine.workspace.store import Workspace

KINDS: dict[EventKind, tuple[str, str]] = {
    "event": (
        "Festival or event",
        "Add its earlier dates under the same name, so that its effect is learned.",
    ),
    "school_break": ("School break", "Add those of earlier years too, so that their effect is learned."),
    "holiday": ("Day off", "A day off for the whole region that the public holidays lack."),
    "workday": ("Working day", "A weekend day or a holiday on which people work."),
    "closure": ("Closure", "Nobody is admitted."),
    "open": ("Extra opening", "Open on a day on which it is usually closed."),
    "cap": ("Ticket cap", "No more than this many are admitted each day."),
}
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
EARLIEST, LATEST = "1970-01-01", "2100-12-31"
LONGEST_RULE = timedelta(days=3 * 366)


@state.cached()
def _closing_days() -> pd.DataFrame:
    return expected_closing_days(state.source().region)


def show(workspace: Workspace | None, region: Region) -> None:
    names = widgets.spot_names()
    left, right = st.columns(2)
    if workspace:
        with left, st.card("Add to the calendar", icon=":material/event:"), plain_errors():
            _add(workspace, region, names)
    editable = workspace and region.calendar.events
    caption = (
        "Double-click a cell to change it. Tick a row and use the bin to delete it." if editable else None
    )
    with right if workspace else left, st.card("Your entries", icon=":material/event_note:", caption=caption):
        _entries(workspace, region, names)
    if workspace:
        left, right = st.columns(2)
        caption = "Learned from the counts. Set them here when they change."
        with (
            left,
            st.card("Weekly closing days", icon=":material/event_busy:", caption=caption),
            plain_errors(),
        ):
            _weekly(workspace, region, names)
    with (
        right,
        st.card("Holidays ahead", icon=":material/celebration:", caption="Forecasts know these already."),
    ):
        breaks = region.calendar.breaks(pd.date_range(region.today, periods=365))
        days_off = [span(start, end, True) for start, end in zip(breaks.start, breaks.end, strict=True)]
        st.dataframe(
            pd.DataFrame({"Holiday": breaks["name"], "Days off": days_off}), hide_index=True, height=282
        )


def _add(workspace: Workspace, region: Region, names: dict[str, str]) -> None:
    kind = st.pills(
        "What is it?", list(KINDS), default="event", required=True, format_func=lambda k: KINDS[k][0]
    )
    st.caption(KINDS[kind][1])
    with st.form(changes.key("event"), border=False):
        name = st.text_input("Name", max_chars=120, placeholder=KINDS[kind][0]).strip() or KINDS[kind][0]
        with st.container(horizontal=True):
            start = st.date_input("First day", region.today, EARLIEST, LATEST, width=150)
            end = st.date_input("Last day, if several", None, EARLIEST, LATEST, width=150) or start
        spots: Sequence[str | None] = []
        visitors = None
        if kind not in REGION_WIDE:
            spots = st.multiselect(
                "Where", list(names), format_func=names.__getitem__, placeholder="Every spot"
            )
        if kind == "cap":
            visitors = st.number_input("Tickets a day, at each spot", 0, 10**9, None, 100)
        if st.form_submit_button("Add to the calendar", type="primary"):
            workspace.add_events(*(Event(start, end, name, kind, spot, visitors) for spot in spots or [None]))
            changes.done(f"Added {name}: {span(start, end, True)}.", forecast=True)


def _entries(workspace: Workspace | None, region: Region, names: dict[str, str]) -> None:
    weekly = [event for event in region.calendar.events if event.name in (CLOSED, OPEN)]
    table = to_table(event for event in region.calendar.events if event.name not in (CLOSED, OPEN))
    if table.empty:
        st.info("There are none yet. Public holidays need no entry.")
        return
    shown = table.assign(
        what=[KINDS[kind][0] for kind in table.kind], where=table.spot_id.map(names).fillna("Every spot")
    ).sort_values("start", ascending=False)
    key = changes.key("events")
    edited = st.data_editor(
        shown.reset_index(names="place"),
        column_order=["name", "what", "start", "end", "where", "visitors"],
        column_config={
            "name": "Name",
            "what": "What",
            "where": "Where",
            "start": columns.date("From", format="D MMM YYYY", required=True),
            "end": columns.date("To", format="D MMM YYYY", required=True),
            "visitors": columns.count("Cap", min_value=0),
        },
        num_rows="delete" if workspace else "fixed",
        disabled=["what", "where"] if workspace else True,
        height=320 if len(table) > 8 else "auto",
        hide_index=True,
        placeholder="",
        key=key,
    )
    if workspace and st.button("Save the changes", disabled=not any(st.session_state[key].values())):
        with plain_errors():
            # A later entry overrides an earlier one, so they go back in their own order.
            workspace.set_events([*weekly, *to_events(edited.sort_values("place").fillna({"name": ""}))])
            changes.done("The calendar is saved.", forecast=True)


def _weekly(workspace: Workspace, region: Region, names: dict[str, str]) -> None:
    spot = st.selectbox("Spot", list(names), format_func=names.__getitem__, key="closing-spot")
    closed = _closing_days()[spot]
    with st.form(changes.key(f"weekly-{spot}"), border=False):
        weekdays = st.pills(
            "Closed on",
            range(7),
            selection_mode="multi",
            default=list(closed.index[closed]),
            format_func=WEEKDAYS.__getitem__,
        )
        first = region.origin.date() + timedelta(days=1)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            start = st.date_input("From", first, first, first + LONGEST_RULE, width=150)
            end = st.date_input("Until", first + timedelta(days=365), first, first + LONGEST_RULE, width=150)
            on_holidays = st.checkbox("Also on public holidays")
        if st.form_submit_button("Set the closing days"):
            if end < start:
                raise InputError("The last day comes before the first.")
            workspace.set_events(with_closing_days(region, spot, weekdays, start, end, on_holidays))
            days = ", ".join(WEEKDAYS[weekday] for weekday in sorted(weekdays)) or "no weekday"
            changes.done(f"{names[spot]} is closed on {days} until {day(end, True)}.", forecast=True)
