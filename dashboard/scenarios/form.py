"""The dialog that adds or edits one change."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

import streamlit as st

from dashboard import state, widgets
from dashboard.scenarios import draft, fields
from dashboard.scenarios.fields import Values
from dashboard.text import plain_errors
from engine.core.ahead import LONGEST_HORIZON
from engine.core.days import DAY
from engine.core.errors import InputError
from engine.planning.change import Change


@dataclass(frozen=True)
class Kind:
    icon: str
    label: str
    hint: str
    ask: Callable[[Values, list[str]], Values | None] = lambda old, spots: {}
    needs_spots: bool = False


MOVE = "move"
KINDS = {
    "holiday": Kind("beach_access", "Day off", "Add days off. Beside a break, they reshape the whole break."),
    "workday": Kind("work", "Working day", "Take a day off away, or make a weekend day a make-up workday."),
    MOVE: Kind("swap_horiz", "Move a day off", "One day is worked, and another is off instead."),
    "weather": Kind("rainy", "Weather", "It replaces any weather forecast for those days.", fields.weather),
    "sentiment": Kind(
        "reviews",
        "Reviews",
        "The tone of new reviews, which people read over the next few days.",
        fields.mood,
    ),
    "driver": Kind("payments", "Driver", "A daily figure of yours, such as the hotel price.", fields.driver),
    "event": Kind("celebration", "Event", "Repeat a past event, or state how many more come.", fields.event),
    "closure": Kind("block", "Closure", "Nobody gets in. Some try another spot.", needs_spots=True),
    "cap": Kind(
        "confirmation_number", "Cap", "A limit on daily tickets, in place of any in force.", fields.cap, True
    ),
}


@st.dialog("Change the days ahead", width="medium")
def dialog(at: int | None = None) -> None:
    """Edit the draft's change number `at`, or add one."""
    old = {} if at is None else draft.current().scenario.changes[at].model_dump(exclude_none=True)
    kind = st.pills(
        "What changes?",
        list(KINDS),
        default=old.get("kind", "weather"),
        required=True,
        format_func=lambda kind: f":material/{KINDS[kind].icon}: {KINDS[kind].label}",
    )
    st.caption(KINDS[kind].hint)
    if old.get("kind") != kind:
        old = {key: old[key] for key in old.keys() & {"start", "end", "spots"}}
    first, last = _days(kind, old)
    spots = _spots(kind, old)
    stated = KINDS[kind].ask(old, spots)

    if st.button("Add" if at is None else "Update", type="primary", disabled=stated is None, key="form_done"):
        with plain_errors():
            if KINDS[kind].needs_spots and not spots:
                raise InputError("Choose the spots that it holds for.")
            shared = {"spots": spots or None, "name": old.get("name", "")} | (stated or {})
            moved = [("workday", first, first), ("holiday", last, last)]
            changes = (
                Change.from_values({"kind": part, "start": start, "end": end} | shared)
                for part, start, end in (moved if kind == MOVE else [(kind, first, last)])
            )
            draft.put(*changes, at=at)
            st.rerun()


def _days(kind: str, old: Values) -> tuple[date, date]:
    """Moving the first day takes the last along, so that the two are never the wrong way round unasked."""
    start, end = (old["start"], old["end"]) if "start" in old else _suggested_days(kind)
    left, right = st.columns(2)
    with left:
        first = _day("This day is worked" if kind == MOVE else "First day", start)
    with right:
        return first, _day("This day is off", end) if kind == MOVE else _day(
            "Last day", first + (end - start)
        )


def _suggested_days(kind: str) -> tuple[date, date]:
    """On the holiday in view, or else on the first day shown."""
    shown = draft.current().dates
    in_break = state.source().region.calendar.days(shown).in_break
    inside = shown[in_break] if in_break.any() else shown[:1]
    first, last, after = inside[0].date(), inside[-1].date(), (inside[-1] + DAY).date()
    days = {
        "holiday": (after, after),
        MOVE: (first, after),
        "weather": (first, first),
        "workday": (last, last),
    }
    return days.get(kind, (first, last))


def _day(label: str, value: date) -> date:
    origin = state.source().region.origin
    first, last = (origin + DAY).date(), (origin + LONGEST_HORIZON * DAY).date()
    return st.date_input(label, min(max(value, first), last), first, last, format="YYYY-MM-DD", required=True)


def _spots(kind: str, old: Values) -> list[str]:
    names = widgets.spot_names()
    return st.multiselect(
        "Spots",
        list(names),
        [spot for spot in old.get("spots", ()) if spot in names],
        format_func=names.__getitem__,
        placeholder="Choose spots" if KINDS[kind].needs_spots else "Every spot",
    )
