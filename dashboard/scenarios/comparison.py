"""Saved scenarios side by side, over the same days."""

from itertools import cycle

import pandas as pd
import streamlit as st

from dashboard import charts, colours, downloads, state
from dashboard.scenarios import draft, parts
from dashboard.text import md, plain_errors
from engine.planning.outcome import Outcome
from engine.planning.scenario import Scenario
from engine.planning.totals import Window
from engine.planning.wording import about, counted, percent, signed, span

MOST = 4
BASELINE = "No change"
# Lines differ in their dashes too, for readers who cannot tell the colours apart.
LINES = [
    (colours.FORECAST, "solid"),
    (colours.BUSY, "dash"),
    (colours.HOLIDAY, "dashdot"),
    (colours.QUIET, "longdash"),
]


def show() -> None:
    region, found = state.source().region, draft.choices()
    if not found:
        st.info("Nothing to compare yet. Build a scenario under **What if** and save it, then build another.")
        return
    current = [name for name, scenario in found.items() if scenario.after(region.origin) == scenario]
    chosen = {}
    for name in st.multiselect("Scenarios", list(found), current[-MOST:], max_selections=MOST):
        with plain_errors():
            chosen[f"{name} " if name in (BASELINE, "Spot") else name] = found[name].fitted(region)
    if not chosen:
        return
    spans = [scenario.span(region) for scenario in chosen.values()]
    dates = pd.date_range(min(days[0] for days in spans), max(days[-1] for days in spans), unit="us")
    outcomes = {
        name: draft.outcome(scenario, dates[-1])
        for name, scenario in ({BASELINE: Scenario()} | chosen).items()
    }

    with st.container(horizontal=True, vertical_alignment="center"):
        spot = parts.spot_picker("compared_spot")
        st.caption(f"All over the same days, {span(dates[0], dates[-1], year=True)}.")
    window = Window(dates, spot and [spot])
    for place, (name, outcome) in zip(st.columns(len(outcomes)), outcomes.items(), strict=True):
        with place, st.card(md(name), height="stretch"):
            _summary(outcome, window)

    left, right = st.columns(2)
    chart = parts.daily_chart(region.calendar, dates, spot, height=440)
    for (name, outcome), (colour, dash) in zip(
        outcomes.items(), cycle([(colours.MUTED, "dot"), *LINES]), strict=False
    ):
        charts.line(chart, window.totals(outcome.forecast, "date").likely, name, colour, dash=dash, width=2.5)
    spots = pd.DataFrame(
        {"Spot": region.spots["name"]}
        | {
            name: Window(dates).totals(outcome.forecast, "spot_id").likely.round()
            for name, outcome in outcomes.items()
        }
    ).sort_values(BASELINE, ascending=False)
    with left:
        charts.show(chart)
    with right:
        parts.table(spots)
    downloads.excel("comparison", lambda: {"Each spot": spots, "Totals": _totals(outcomes, dates)})


def _summary(outcome: Outcome, window: Window) -> None:
    region, total = state.source().region, window.compare(outcome).iloc[0]
    changes = outcome.scenario.changes
    st.metric(
        "Visitors",
        about(total.scenario),
        f"{signed(total.change)} ({percent(total.change_pct)})".replace("−", "-") if changes else "Baseline",
        delta_color="off",
        delta_arrow="auto" if changes else "off",
    )
    facts = [parts.likely(total, "scenario")]
    if (chance := window.chance_of_passing(outcome.forecast, region.spots.capacity)).notna().any():
        facts.append(
            f"{chance.iloc[0]:.0%} chance of passing capacity"
            if window.spots
            else f"{counted((chance >= 0.5).sum(), 'spot')} likely to pass capacity"
        )
    if total.turned_away >= 0.5:
        facts.append(f"{about(total.turned_away)} turned away, {about(total.lost)} of them lost (assumed)")
    st.markdown("  \n".join(facts))
    days = len(outcome.baseline.dates)
    lines = [
        f"- {md(change.describe(region.spots['name']))}"
        + ("" if (basis := draft.evidence(change, days).basis) == "From the model" else f" · *{basis}*")
        for change in changes
    ]
    st.caption("\n".join(lines) or "The plain forecast.")


def _totals(outcomes: dict[str, Outcome], dates: pd.DatetimeIndex) -> pd.DataFrame:
    totals = pd.concat(Window(dates).compare(outcome) for outcome in outcomes.values()).round(1)
    return pd.concat(
        [
            pd.DataFrame({"name": list(outcomes), "first": dates[0], "last": dates[-1]}),
            totals.reset_index(drop=True),
        ],
        axis=1,
    )
