"""A scenario against the baseline: totals, the map, daily curves and each spot."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.maps import Map
from dashboard.scenarios import parts
from dashboard.text import md
from engine.planning.last_year import LastYear
from engine.planning.outcome import Outcome
from engine.planning.totals import Window
from engine.planning.wording import about, between, counted, day, percent, signed, span

MOST_ARCS = 60
FULL_COLOUR_PCT = 25
SPOT = "scenario_spot"


def headline(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    region, window = state.source().region, Window(dates)
    total = window.compare(outcome).iloc[0]
    with st.container(horizontal=True):
        parts.figure(
            f"Visitors, {span(dates[0], dates[-1])}", about(total.scenario), parts.likely(total, "scenario")
        )
        if outcome.scenario.changes:
            note = f"{percent(total.change_pct)} on {about(total.baseline)}"
            if not np.isnan(total.change_low):
                note += f"; likely {signed(total.change_low)} to {signed(total.change_high)}"
            parts.figure("Against no change", signed(total.change), note)
        else:
            before = LastYear.build(region, dates)
            change = before.change_pct(outcome.forecast)
            parts.figure("Against last year", percent(change), md(before.words))
        if region.spots.capacity.notna().any() and outcome.forecast.has_ranges:
            before_, after = (
                (window.chance_of_passing(forecast, region.spots.capacity) >= 0.5).sum()
                for forecast in (outcome.baseline, outcome.forecast)
            )
            note = f"{before_} with no change" if outcome.scenario.changes else "On one day or more"
            parts.figure("Likely to pass capacity", counted(after, "spot"), note)
        if total.turned_away >= 0.5:
            away, diverted = round(total.turned_away), round(total.diverted)
            parts.figure(
                "Turned away (assumed)",
                f"{away:,}",
                f"{diverted:,} go elsewhere, {away - diverted:,} are lost",
            )


def atlas(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    region = state.source().region
    if region.spots.lat.isna().all():
        st.caption("Give your spots coordinates on the Data page, and the scenario shows on a map.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        views = ["Change", "Crowding"][not outcome.scenario.changes : 1 + region.spots.capacity.notna().any()]
        view = (
            st.segmented_control(
                "Colour", views, default=views[0], required=True, label_visibility="collapsed"
            )
            if len(views) > 1
            else next(iter(views), "")
        )
        chosen = st.selectbox(
            "Day",
            [None, *dates],
            format_func=lambda date: day(date) if date else "All these days",
            label_visibility="collapsed",
            width=170,
        )
    window = Window(pd.DatetimeIndex([chosen]) if chosen else dates)
    table = window.compare(outcome, "spot_id")
    chance = window.chance_of_passing(outcome.forecast, region.spots.capacity)
    if view == "Change":
        colour = colours.blend(
            table.change_pct.to_numpy(), -FULL_COLOUR_PCT, FULL_COLOUR_PCT, colours.DIVERGING
        )
        legend = dict(
            zip(
                [f"{FULL_COLOUR_PCT}% fewer", "Same", f"{FULL_COLOUR_PCT}% more"],
                colours.DIVERGING,
                strict=True,
            )
        )
    elif view == "Crowding":
        scale = colours.CALM, colours.BUSY, colours.CROWDED
        colour = colours.blend(chance.to_numpy(), 0, 1, scale)
        legend = dict(zip(["Will not pass capacity", "Even chance", "Will pass it"], scale, strict=True))
    else:
        colour, legend = [colours.FORECAST] * len(table), {}
    detail = [
        f"{about(row.scenario)} visitors ({percent(row.change_pct)})"
        + ("" if np.isnan(risk) else f"\n{risk:.0%} chance of passing capacity")
        for (_, row), risk in zip(table.iterrows(), chance, strict=True)
    ]
    flows = _flows(outcome, window.dates).head(MOST_ARCS)
    links = flows.rename(columns={"from_spot_id": "start", "to_spot_id": "end"}).assign(
        width=1 + 7 * (flows.visitors / flows.visitors.max()) ** 0.5,
        colour=colours.BUSY,
        detail=[f"{about(count)} diverted visitors (assumed)" for count in flows.visitors],
    )
    drawn = Map(region.spots, table.baseline, height=400)
    dots = drawn.dots(
        pd.Series(colour, table.index),
        pd.Series(detail, table.index),
        table.scenario,
        st.session_state.get(SPOT),
    )
    drawn.show([drawn.arcs(links), *dots], "scenario_map", lambda spot: st.session_state.update({SPOT: spot}))
    drawn.legend(legend | ({"Diverted visitors": colours.BUSY} if len(links) else {}))


def curves(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    region = state.source().region
    spot = parts.spot_picker(SPOT)
    table = Window(dates, spot and [spot]).compare(outcome, "date")
    chart = parts.daily_chart(outcome.scenario.calendar(region.calendar), dates, spot, height=400)
    if outcome.forecast.has_ranges:
        charts.band(chart, table.scenario_low, table.scenario_high, "Likely range")
    if outcome.scenario.changes:
        charts.line(chart, table.baseline, "No change", colours.MUTED, dash="dot")
    charts.line(
        chart,
        table.scenario,
        "Scenario" if outcome.scenario.changes else "Forecast",
        colours.FORECAST,
        width=3,
    )
    charts.show(chart)


def by_spot(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    region, window = state.source().region, Window(dates)
    table, names = window.compare(outcome, "spot_id"), region.spots["name"]
    before, after = (
        100 * window.chance_of_passing(f, region.spots.capacity) for f in (outcome.baseline, outcome.forecast)
    )
    columns = {
        "Spot": names,
        "No change": table.baseline.round(),
        "Visitors": table.scenario.round(),
        "Likely range": list(map(between, table.scenario_low, table.scenario_high)),
        "Change": table.change_pct,
        "Chance over capacity": after,
        "With no change": before,
        "Turned away": table.turned_away.round().replace(0, np.nan),
        "From other spots": table.received.round().replace(0, np.nan),
    }
    shown = pd.DataFrame(columns).sort_values("Visitors", ascending=False).dropna(axis=1, how="all")
    if not outcome.scenario.changes:
        shown = shown.drop(columns=["No change", "Change", "With no change"], errors="ignore")
    with st.card(
        "Each spot",
        icon=":material/table_rows:",
        caption="A range holds 8 times in 10. The chance is that of passing capacity on one day or more.",
    ):
        parts.table(shown, changes=["Change"], chances=["Chance over capacity", "With no change"])
        downloads.csv(
            "scenario",
            lambda: outcome.to_frame().loc[lambda rows: rows.date.isin(dates)].round(1),
            "Each day and spot (CSV)",
        )


def diversions(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    """Where the turned-away visitors go, if there are any."""
    lost = Window(dates).compare(outcome, "spot_id").lost
    names, flows = state.source().region.spots["name"], _flows(outcome, dates)
    rows = [(names[start], names[end], count) for start, end, count in flows.to_numpy()]
    rows += [(names[spot], "Nowhere: lost", count) for spot, count in lost[lost >= 0.5].items()]
    if rows:
        caption = (
            f"An assumption: {outcome.scenario.diverted_pct:g}% try another spot, by its nearness, links "
            "and size, and get in while it is under capacity."
        )
        with st.card("Where the turned-away go", icon=":material/alt_route:", caption=caption):
            table = pd.DataFrame(rows, columns=["From", "To", "Visitors"]).round()
            parts.table(table.sort_values(["From", "Visitors"], ascending=[True, False]))


def _flows(outcome: Outcome, dates: pd.DatetimeIndex) -> pd.DataFrame:
    flows = outcome.flows[outcome.flows.date.isin(dates)]
    flows = flows.groupby(["from_spot_id", "to_spot_id"], as_index=False).agg({"visitors": "sum"})
    return flows[flows.visitors >= 0.5].sort_values("visitors", ascending=False)
