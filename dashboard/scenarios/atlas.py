"""A scenario on the map, with its diverted visitors as arcs."""

import pandas as pd
import streamlit as st

from dashboard import colours, state, widgets
from dashboard.maps import Map
from engine.planning.outcome import Outcome
from engine.planning.risk import risks
from engine.planning.totals import Window
from engine.planning.wording import about, day, percent

HEIGHT, MOST_ARCS, FULL_COLOUR_PCT = 460, 60, 25
CHANGE, CROWDING, DIVERTED = "Change", "Crowding", "Diverted"
CHANGE_WORDS = f"{FULL_COLOUR_PCT}% fewer", "Same", f"{FULL_COLOUR_PCT}% more"
RISKS = {"Will not pass capacity": colours.CALM, "Even chance": colours.BUSY, "Will pass it": colours.CROWDED}


def show(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    spots = state.source().region.spots
    view, window = _controls(outcome, dates)
    table = window.compare(outcome, "spot_id")
    chance = risks(outcome.forecast, window.dates, spots.capacity).passing
    colour, legend = _colours(view, table.change_pct, chance)
    change = table.change_pct.map(lambda change: f" ({percent(change)})" if outcome.scenario.changes else "")
    risk = chance.map(lambda risk: "" if pd.isna(risk) else f"\n{risk:.0%} chance of passing capacity")
    detail = table.scenario.map(about) + " visitors" + change + risk

    flows = outcome.flows_on(window.dates).head(MOST_ARCS)
    links = flows.rename(columns={"from_spot_id": "start", "to_spot_id": "end"}).assign(
        width=1 + 7 * (flows.visitors / flows.visitors.max()) ** 0.5,
        colour=colours.BUSY,
        detail=[f"{about(count)} diverted visitors (assumed)" for count in flows.visitors],
    )
    if view == DIVERTED:
        spots = _involved(outcome, dates)
    drawn = Map(spots, table.baseline, HEIGHT)
    dots = drawn.dots(colour, detail, table.scenario, st.session_state.get("spot"))
    drawn.show([drawn.arcs(links), *dots], f"scenario_map_{view == DIVERTED}", widgets.choose)
    drawn.legend(legend | ({"Diverted visitors": colours.BUSY} if len(links) else {}))


def _controls(outcome: Outcome, dates: pd.DatetimeIndex) -> tuple[str | None, Window]:
    offered = {
        CHANGE: bool(outcome.scenario.changes),
        CROWDING: state.source().region.spots.capacity.notna().any() and outcome.forecast.has_ranges,
        DIVERTED: _involved(outcome, dates).lat.notna().any(),
    }
    views = [view for view, on in offered.items() if on]
    view = next(iter(views), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(views) > 1:
            view = st.segmented_control(
                "Map", views, default=view, required=True, label_visibility="collapsed"
            )
        chosen = st.selectbox(
            "Day", dates, None, day, placeholder="All these days", label_visibility="collapsed", width=190
        )
    return view, Window(pd.DatetimeIndex([chosen]) if chosen else dates)


def _involved(outcome: Outcome, dates: pd.DatetimeIndex) -> pd.DataFrame:
    """The spots at the ends of the arcs, to zoom in on."""
    spots, flows = state.source().region.spots, outcome.flows_on(dates).head(MOST_ARCS)
    return spots[spots.index.isin([*flows.from_spot_id, *flows.to_spot_id])]


def _colours(view: str | None, change: pd.Series, chance: pd.Series) -> tuple[pd.Series, dict[str, str]]:
    if view is None:
        return pd.Series(colours.FORECAST, change.index), {}
    if view == CROWDING:
        return pd.Series(colours.blend(chance.to_numpy(), 0, 1, tuple(RISKS.values())), chance.index), RISKS
    blended = colours.blend(change.to_numpy(), -FULL_COLOUR_PCT, FULL_COLOUR_PCT, colours.DIVERGING)
    return pd.Series(blended, change.index), dict(zip(CHANGE_WORDS, colours.DIVERGING, strict=True))
