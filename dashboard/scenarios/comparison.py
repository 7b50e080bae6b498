"""Saved scenarios side by side, over the same days."""

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.scenarios import draft, evidence, parts
from dashboard.text import distinct, md, plain_errors
from engine.core.phrases import counted
from engine.planning.outcome import Outcome
from engine.planning.risk import risks
from engine.planning.scenario import Scenario
from engine.planning.totals import Window
from engine.planning.wording import about, diverted_and_lost, percent, signed, span

SPOT, BASELINE = "Spot", "No change"
# The baseline's comes first. Lines differ in their dashes too, for readers who cannot tell the colours apart.
LINES = [
    (colours.MUTED, "dot"),
    (colours.FORECAST, "solid"),
    (colours.BUSY, "dash"),
    (colours.HOLIDAY, "dashdot"),
    (colours.QUIET, "longdash"),
]
MOST = len(LINES) - 1


def show() -> None:
    region = state.source().region
    if not (chosen := _choose()):
        return
    spans = [scenario.span(region) for scenario in chosen.values()]
    dates = pd.date_range(min(days[0] for days in spans), max(days[-1] for days in spans), unit="us")
    scenarios = {BASELINE: Scenario()} | chosen
    outcomes = {name: draft.outcome(scenario, dates[-1]) for name, scenario in scenarios.items()}

    left, right = st.columns([1, 2.8], vertical_alignment="center")
    with left:
        spots = parts.chosen_spots()
    right.caption(f"All over the same days, {span(dates[0], dates[-1], year=True)}.")
    window = Window(dates, spots)
    for place, (name, outcome) in zip(st.columns(len(outcomes)), outcomes.items(), strict=True):
        with place, st.card(md(name)):
            _summary(outcome, window)

    chart = parts.daily_chart(region.calendar, dates, spots, 380)
    for (name, outcome), (colour, dash) in zip(outcomes.items(), LINES, strict=False):
        charts.line(chart, window.totals(outcome.forecast, "date").likely, name, colour, dash=dash, width=2.5)
    charts.show(chart)
    sums = {name: Window(dates).totals(found.forecast, "spot_id").likely for name, found in outcomes.items()}
    table = pd.DataFrame({SPOT: region.spots["name"]} | sums).round().sort_values(BASELINE, ascending=False)
    parts.table(table)
    downloads.excel("comparison", lambda: {"Each spot": table, "Totals": _totals(outcomes, dates)})


def _choose() -> dict[str, Scenario]:
    """By a label that no other column of the table has."""
    region, found = state.source().region, draft.choices()
    if not found:
        st.info("Nothing to compare yet. Build a scenario under **What if** and save it, then build another.")
        return {}
    labels = distinct({"": SPOT, " ": BASELINE} | {name: name for name in found})
    to_come = [name for name, scenario in found.items() if scenario.after(region.origin) == scenario]
    chosen = {}
    for name in st.multiselect("Scenarios", list(found), to_come[-MOST:], max_selections=MOST):
        with plain_errors():
            chosen[labels[name]] = found[name].fitted(region)
    return chosen


def _summary(outcome: Outcome, window: Window) -> None:
    spots, total = state.source().region.spots, window.compare(outcome).iloc[0]
    change = (
        f"{signed(total.change)} ({percent(total.change_pct)})" if outcome.scenario.changes else "Baseline"
    )
    st.metric("Visitors", about(total.scenario), change, delta_color="off", delta_arrow="off")
    facts = [parts.likely(total.scenario_low, total.scenario_high)]
    chance = risks(outcome.forecast, window.dates, spots.capacity).passing[window.spots or spots.index]
    if chance.notna().any():
        facts.append(
            f"{chance.iloc[0]:.0%} chance of passing capacity"
            if window.spots
            else f"{counted((chance >= 0.5).sum(), 'spot')} likely to pass capacity"
        )
    if round(total.turned_away):
        moved = diverted_and_lost(total.turned_away, total.diverted)
        facts.append(f"{total.turned_away:,.0f} turned away: {moved}")
    st.markdown("  \n".join(facts))
    changes = [
        f"- {md(found.change.describe(spots['name']))} · *{found.basis}*" for found in evidence.of(outcome)
    ]
    st.caption("\n".join(changes) or "The plain forecast.")


def _totals(outcomes: dict[str, Outcome], dates: pd.DatetimeIndex) -> pd.DataFrame:
    totals = pd.DataFrame({name: Window(dates).compare(found).iloc[0] for name, found in outcomes.items()})
    return totals.T.round(1).reset_index(names="name").assign(first=dates[0], last=dates[-1])
