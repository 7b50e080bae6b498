"""Direct and indirect effects, in sentences and with their intervals."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import charts, colours, state, widgets
from dashboard.text import chart_text, md
from engine.planning.wording import percent
from engine.spatial.effects import ripple
from engine.spatial.spillover import Spillover, typical_change

SIGNIFICANCE = 0.05
MOST_REACHED, SMALLEST_PERCENT = 6, 0.05
EFFECTS = {"direct": ("At the spot", colours.FORECAST), "indirect": ("At all others together", colours.BUSY)}
WORDS = {
    "temp_c": "temperature, °C",
    "precip_mm": "rain, mm",
    "humidity_pct": "humidity, %",
    "wind_kmh": "wind, km/h",
}


def spoken(regressor: str) -> str:
    return WORDS.get(regressor, regressor.replace("_", " "))


def headline(spillover: Spillover | None) -> str:
    if spillover is None:
        return "Spillover between spots"
    if not spillover.fit.to_frame().p_value.iloc[-1] < SIGNIFICANCE:
        return "No clear spillover between these spots"
    return (
        "Busy spots lift their neighbours"
        if spillover.fit.strength > 0
        else "Busy spots draw from their neighbours"
    )


def show(spillover: Spillover) -> None:
    caption = "Beyond the calendar and the days that are busy everywhere, with 95% intervals."
    with st.card("What spills over", icon=":material/waves:", caption=caption):
        first, *others = spillover.sentences()
        named = zip(others, spillover.fit.regressors, strict=True)
        sentences = [first, *(sentence.replace(name, spoken(name), 1) for sentence, name in named)]
        st.markdown("\n".join(f"- {md(sentence)}" for sentence in sentences))
        if others:
            charts.show(_chart(spillover))
        else:
            st.caption(
                "Add drivers that differ by spot, such as hotel prices, to see what they do next door."
            )


@state.cached()
def ripple_from(spillover: Spillover | None, spot: str | None) -> pd.DataFrame:
    """The other spots that it moves most when it is 10% busier."""
    if spillover is None or spot is None or spot not in spillover.panel.spot_ids:
        return pd.DataFrame(columns=["estimate", "low", "high", "colour"], dtype=float)
    table = ripple(spillover.fit, spot).drop(spot).sort_values("estimate", key=abs, ascending=False)
    colour = np.select([table.low > 0, table.high < 0], [colours.CROWDED, colours.QUIET], colours.MUTED)
    shown = table.estimate.abs() >= min(SMALLEST_PERCENT, table.estimate.abs().max())
    return table.assign(colour=colour)[shown].head(MOST_REACHED)


def arcs(reached: pd.DataFrame, spot: str | None) -> pd.DataFrame:
    size = reached.estimate.abs()
    return reached.assign(
        start=spot, end=reached.index, width=1 + 5 * size / size.max(), detail=reached.estimate.map(percent)
    )


def list_ripple(reached: pd.DataFrame, spot: str) -> None:
    names, largest = widgets.spot_names(), reached.estimate.abs().max()
    if reached.empty:
        st.caption(
            "This spot is not in the spatial model, which needs its coordinates and four weeks of counts."
        )
        return
    rows = [
        (names[row.Index], percent(row.estimate), abs(row.estimate) / largest, row.colour)
        for row in reached.itertuples()
    ]
    widgets.bars(f"When {names[spot]} is 10% busier", rows)
    if (reached.colour == colours.MUTED).any():
        st.caption("Grey changes may be chance.")


@state.cached()
def _chart(spillover: Spillover) -> go.Figure:
    steps = pd.Series({name: typical_change(spillover.panel, name) for name in spillover.fit.regressors})
    names = [chart_text(f"{spoken(str(name))} +{step:,g}") for name, step in steps.items()]
    chart = charts.figure(
        80 + 52 * len(steps),
        hovermode="closest",
        bargap=0.35,
        xaxis={"ticksuffix": "%", "showgrid": True, "hoverformat": "+.1f"},
        yaxis={
            "autorange": "reversed",
            "showgrid": False,
            "type": "category",
            "ticks": "",
            "ticklabelstandoff": 8,
        },
    )
    for effect, (name, colour) in EFFECTS.items():
        logs = spillover.effects.xs(effect, level="effect")[["estimate", "low", "high"]].mul(steps, axis=0)
        table = 100 * np.expm1(logs.loc[steps.index])
        interval = {"array": table.high - table.estimate, "arrayminus": table.estimate - table.low}
        chart.add_bar(
            x=table.estimate,
            y=names,
            name=name,
            orientation="h",
            marker={"color": colour, "cornerradius": 3},
            error_x=interval | {"color": colours.MUTED, "thickness": 1.2, "width": 3},
            hovertemplate="%{x}<extra></extra>",
        )
    return chart
