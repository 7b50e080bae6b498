"""The mean links on normal, holiday and shock days, and their difference (DSGAT-LSTM, Fig. 5)."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from dashboard import area, charts, colours, downloads, state, widgets
from dashboard.labels import shortened
from dashboard.network import kinds
from dashboard.text import chart_text, distinct, md
from engine.core.phrases import counted
from engine.core.region import Region
from engine.planning.links import DailyLinks
from engine.planning.usual import KINDS

MOST_SPOTS = 14
GAP = 0.015
SMALLEST_CHANGE = 0.005


def show(spots: Region, links: DailyLinks, chosen: str | None) -> None:
    means, many = _means(spots, links), len(spots.spots) > MOST_SPOTS
    centre = (chosen or area.sizes(spots).idxmax()) if many else None
    caption = (
        "The mean weight that each row's spot gives to each column's. "
        "Shocks are the days furthest from the usual, holidays aside."
    )
    if centre:
        caption += f" These are the {MOST_SPOTS} spots most tied to {md(widgets.spot_names()[centre])}."
    card = st.card("Normal days, holidays and shocks", icon=":material/grid_view:", caption=caption)
    with card.header_extras, st.container(horizontal=True):
        other = widgets.switch("Difference", {"shock": "Shocks", "holiday": "Holidays"}, "against")
        downloads.csv("links", lambda: _table(means))
    with card:
        st.markdown(_finding(means[other] - means["normal"], other))
        charts.show(_chart(spots, links, other, centre))


@state.cached()
def _means(spots: Region, links: DailyLinks) -> dict[str, pd.DataFrame]:
    return {kind: links.mean((kinds.days(spots, links) == kind).to_numpy()) for kind in KINDS}


def _table(means: dict[str, pd.DataFrame]) -> pd.DataFrame:
    table = pd.DataFrame({kind: mean.stack() for kind, mean in means.items()})
    return table[table.sum(axis=1) > 0].rename_axis(["spot_id", "neighbour_id"]).round(4).reset_index()


def _finding(change: pd.DataFrame, kind: str) -> str:
    changes, names = change.stack().dropna(), widgets.spot_names()
    if changes.empty:
        return f"These days have no {kind} to compare with."
    found = [
        f"**{md(names[neighbour])} → {md(names[spot])}** {verb} the most ({changes[spot, neighbour]:+.2f})"
        for verb, (spot, neighbour) in {"gains": changes.idxmax(), "loses": changes.idxmin()}.items()
        if abs(changes[spot, neighbour]) >= SMALLEST_CHANGE
    ]
    return f"On {kind} days, {', and '.join(found) or 'the links are as on normal ones'}."


@state.cached()
def _chart(spots: Region, links: DailyLinks, other: str, centre: str | None) -> go.Figure:
    means, days = _means(spots, links), kinds.days(spots, links)
    shown = spots.spot_ids
    if centre:
        usual = means["normal"] + means["normal"].T
        shown = (
            (usual + usual @ usual).loc[centre].drop(centre).nlargest(MOST_SPOTS - 1).index.insert(0, centre)
        )
    names = list(
        distinct({spot: chart_text(shortened(spots.spots["name"][spot])) for spot in shown}).values()
    )
    tables = {kind: mean.loc[shown, shown].to_numpy() for kind, mean in means.items()}
    panels = {
        f"{kind.capitalize()}, {counted(int((days == kind).sum()), 'day')}": tables[kind] for kind in KINDS
    }
    panels[f"{other.capitalize()} less normal"] = change = tables[other] - tables["normal"]

    top, swing = np.nan_to_num([*tables.values()]).max(), np.abs(np.nan_to_num(change)).max()
    faint = colours.tint(colours.MUTED, 0.08)
    bar = {
        "thickness": 8,
        "len": 0.48,
        "x": 1.005,
        "outlinewidth": 0,
        "tickfont": {"size": 10},
        "nticks": 6,
        "ypad": 4,
    }
    chart = charts.figure(
        190 + 17 * max(len(shown), 6),
        hovermode="closest",
        yaxis={
            "autorange": "reversed",
            "showgrid": False,
            "type": "category",
            "dtick": 1,
            "tickfont_size": 11,
            "ticks": "",
        },
        coloraxis={
            "cmin": 0,
            "cmax": top or 1,
            "colorscale": [faint, colours.CALM],
            "colorbar": bar | {"y": 0.75},
        },
        coloraxis2={
            "cmin": -max(swing, SMALLEST_CHANGE),
            "cmax": max(swing, SMALLEST_CHANGE),
            "colorscale": [colours.QUIET, faint, colours.CROWDED],
            "colorbar": bar | {"y": 0.25},
        },
    )
    for place, (title, values) in enumerate(panels.items()):
        start, end = place / len(panels) + GAP, (place + 1) / len(panels)
        axis = {"domain": [start, end], "type": "category", "dtick": 1, "tickangle": -55, "tickfont_size": 10}
        chart.update_layout(
            {f"xaxis{place + 1}": axis | {"automargin": True, "showgrid": False, "anchor": "y", "ticks": ""}}
        )
        chart.add_annotation(
            text=f"<b>{title}</b>",
            x=(start + end) / 2,
            y=1,
            xref="paper",
            yref="paper",
            xanchor="center",
            yanchor="bottom",
            showarrow=False,
        )
        chart.add_heatmap(
            x=names,
            y=names,
            z=values,
            xaxis=f"x{place + 1}",
            coloraxis="coloraxis2" if values is change else "coloraxis",
            xgap=1,
            ygap=1,
            hovertemplate="%{x} → %{y}<br>%{z:.3f}<extra></extra>",
        )
    return chart
