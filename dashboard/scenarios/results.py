"""A scenario against the baseline in figures: totals, daily curves and tables."""

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state, widgets
from dashboard.scenarios import atlas, parts
from dashboard.text import md
from engine.core.phrases import counted
from engine.planning.last_year import LastYear
from engine.planning.outcome import Outcome
from engine.planning.risk import risks
from engine.planning.totals import Window
from engine.planning.wording import about, between, diverted_and_lost, percent, signed, span

CHANCES = {
    "Chance over capacity": colours.CROWDED,
    "With no change": colours.MUTED,
    "Chance of selling out": colours.BUSY,
}


def headline(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    region, changed = state.source().region, bool(outcome.scenario.changes)
    total = Window(dates).compare(outcome).iloc[0]
    with widgets.figures():
        widgets.figure(
            f"Visitors, {span(dates[0], dates[-1])}",
            about(total.scenario),
            parts.likely(total.scenario_low, total.scenario_high),
        )
        if changed:
            ranged = f"; likely {signed(total.change_low)} to {signed(total.change_high)}"
            note = percent(total.change_pct) + ranged * outcome.forecast.has_ranges
            widgets.figure(f"Against {about(total.baseline)} with no change", signed(total.change), note)
        else:
            before = LastYear.build(region, dates)
            change = percent(before.change_pct(outcome.forecast))
            widgets.figure("Against last year", change, md(before.words))
        if region.spots.capacity.notna().any() and outcome.forecast.has_ranges:
            without, within = (
                (risks(forecast, dates, region.spots.capacity).passing >= 0.5).sum()
                for forecast in (outcome.baseline, outcome.forecast)
            )
            note = f"{without} with no change" if changed else "On one day or more"
            widgets.figure("Likely to pass capacity", counted(within, "spot"), note)
        if round(total.turned_away):
            note = diverted_and_lost(total.turned_away, total.diverted)
            widgets.figure("Turned away (assumed)", f"{total.turned_away:,.0f}", note)


def curves(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    calendar, spots = outcome.scenario.calendar(state.source().region.calendar), parts.chosen_spots()
    table = Window(dates, spots).compare(outcome, "date")
    chart = parts.daily_chart(calendar, dates, spots, atlas.HEIGHT)
    if outcome.forecast.has_ranges:
        charts.band(chart, table.scenario_low, table.scenario_high, "Likely range")
    if outcome.scenario.changes:
        charts.line(chart, table.baseline, "No change", colours.MUTED, dash="dot")
    name = "Scenario" if outcome.scenario.changes else "Forecast"
    charts.line(chart, table.scenario, name, colours.FORECAST, width=3)
    charts.show(chart)


def by_spot(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    spots, table = state.source().region.spots, Window(dates).compare(outcome, "spot_id")
    without, within = (100 * risks(f, dates, spots.capacity) for f in (outcome.baseline, outcome.forecast))
    columns = {
        "Spot": spots["name"],
        "No change": table.baseline,
        "Visitors": table.scenario,
        "Likely range": list(map(between, table.scenario_low, table.scenario_high, strict=True)),
        "Change": table.change_pct,
        "Chance over capacity": within.passing,
        "With no change": without.passing,
        "Chance of selling out": within.selling_out,
        "Turned away": table.turned_away.round().replace(0, np.nan),
        "From other spots": table.received.round().replace(0, np.nan),
    }
    shown = pd.DataFrame(columns).sort_values("Visitors", ascending=False)
    if not outcome.scenario.changes:
        shown = shown.drop(columns=["No change", "Change", "With no change"])
    shown = shown.dropna(axis=1, how="all")
    caption = "A range should hold 8 times in 10. A chance is that of one day or more."
    with st.card("Each spot", icon=":material/table_rows:", caption=caption):
        parts.table(shown, changes=["Change"], chances=CHANCES)
        downloads.csv(
            "scenario",
            lambda: outcome.to_frame().loc[lambda rows: rows.date.isin(dates)],
            "Each day and spot (CSV)",
        )


def diversions(outcome: Outcome, dates: pd.DatetimeIndex) -> None:
    """Where the turned-away visitors go, if there are any."""
    names, lost = state.source().region.spots["name"], Window(dates).compare(outcome, "spot_id").lost
    rows = [(names[start], names[end], count) for start, end, count in outcome.flows_on(dates).to_numpy()]
    rows += [(names[spot], "Nowhere: lost", count) for spot, count in lost[lost >= 0.5].items()]
    if rows:
        caption = (
            f"An assumption: {outcome.scenario.diverted_pct:g}% try another spot, by its nearness, links "
            "and size, and get in while it has room."
        )
        with st.card("Where the turned-away go", icon=":material/alt_route:", caption=caption):
            table = pd.DataFrame(rows, columns=["From", "To", "Visitors"])
            parts.table(table.sort_values(["From", "Visitors"], ascending=[True, False]))
