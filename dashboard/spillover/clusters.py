"""Hot and cold spots on the map, beside the Moran scatter or what one spot does to the others."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import area, charts, colours, state, widgets
from dashboard.spillover import effects
from dashboard.text import chart_text, md
from engine.core.days import DAY
from engine.core.phrases import listed
from engine.core.region import Region
from engine.planning.wording import about, percent, span
from engine.spatial.hot_spots import Clustering, HotSpots, hot_spots
from engine.spatial.panel import NoSpatialModel
from engine.spatial.spillover import Spillover
from engine.spatial.weights import Weighting

CLUSTERS = {
    "hot": ("Hot spot", colours.CROWDED),
    "cold": ("Cold spot", colours.QUIET),
    "busy among quiet": ("Busy among quiet", colours.BUSY),
    "quiet among busy": ("Quiet among busy", colours.CALM),
    "none": ("No clear cluster", colours.MUTED),
}
MEASURES = {"unusual": "Against the usual", "visitors": "By visitors"}


def show(
    spots: Region,
    weighting: Weighting,
    spillover: Spillover | None,
    chosen: str | None,
    panel: DeltaGenerator,
) -> None:
    date = widgets.day_slider("week", spots.dates[-area.YEAR :], spots.origin)
    with st.container(key="overlay"):
        measure: Any = widgets.switch("Compare", MEASURES, "measure")
    clustering, atlas = Clustering(measure, weighting=weighting), area.atlas(spots)
    ripple = effects.ripple_from(spillover, chosen)
    layers = [atlas.arcs(effects.arcs(ripple, chosen))]
    try:
        found = _found(spots, date, clustering)
    except NoSpatialModel as reason:
        panel.info(md(reason))
        layers += atlas.dots(colours.MUTED, chosen=chosen)
    else:
        table = found.spots
        shades = table.cluster.map(lambda cluster: CLUSTERS[cluster][1])
        halos = pd.Series(colours.blend(table.z.to_numpy(), -1, 1, colours.DIVERGING), table.index)
        layers += atlas.dots(shades, _details(table, measure), chosen=chosen, halos=halos)
        with panel:
            st.markdown(
                f"**{span(date - (clustering.days - 1) * DAY, date, True)}**  \n{_finding(found, clustering)}"
            )
            charts.show(_scatter(found, shades, chosen, 220 if chosen else 420))
            if not chosen:
                st.caption(
                    f"A dot is a spot. The slope is Moran's I, {found.moran_i:.2f} (p = {found.p_value:.2f})."
                )
    atlas.show(layers, "spillover_map", widgets.choose)
    atlas.legend(dict(CLUSTERS.values()), "A red halo is above the region's mean, and a blue one below.")
    if chosen:
        with panel:
            effects.list_ripple(ripple, chosen)
            widgets.back()


@state.cached()
def _found(spots: Region, date: pd.Timestamp, clustering: Clustering) -> HotSpots:
    return hot_spots(spots, date, clustering)


def _details(table: pd.DataFrame, measure: str) -> pd.Series:
    words = table.value.map(
        lambda value: f"{percent(value)} on the usual" if measure == "unusual" else f"{about(value)} a day"
    )
    return table.cluster.map(lambda cluster: CLUSTERS[cluster][0]) + ": " + words


def _finding(found: HotSpots, clustering: Clustering) -> str:
    # With no pattern at all, I is not 0 but a little below.
    if found.p_value > clustering.significance:
        sentences = ["Busy and quiet spots lie mixed, with no clear pattern."]
    elif found.moran_i > -1 / (len(found.spots) - 1):
        sentences = ["Busy spots lie near busy ones, and quiet near quiet."]
    else:
        sentences = ["Busy spots lie beside quiet ones."]
    names = widgets.spot_names()
    for cluster, colour in (("hot", "red"), ("cold", "blue")):
        if members := [names[spot] for spot in found.spots.index[found.spots.cluster == cluster]]:
            sentences.append(f":{colour}-badge[{cluster.capitalize()}] {md(listed(members, most=4))}.")
    return " ".join(sentences)


def _scatter(found: HotSpots, shades: pd.Series, chosen: str | None, height: int) -> go.Figure:
    table, names = found.spots, widgets.spot_names()
    axis = {
        "zeroline": True,
        "zerolinecolor": colours.tint(colours.MUTED, 0.5),
        "showgrid": False,
        "title_font_size": 12,
        "nticks": 6,
    }
    chart = charts.figure(
        height,
        hovermode="closest",
        showlegend=False,
        margin_t=8,
        xaxis=axis | {"title_text": "The spot: quieter ← → busier"},
        yaxis=axis | {"title_text": "Its neighbours"},
    )
    for cluster, x, y in (
        ("hot", 1, 1),
        ("cold", 0, 0),
        ("busy among quiet", 1, 0),
        ("quiet among busy", 0, 1),
    ):
        name, colour = CLUSTERS[cluster]
        font = {"size": 11, "color": colour}
        chart.add_annotation(text=name, x=x, y=y, xref="paper", yref="paper", showarrow=False, font=font)
    reach = 1.3 * table[["z", "lag"]].abs().max()
    chart.update_layout(xaxis_range=[-reach.z, reach.z], yaxis_range=[-reach.lag, reach.lag])
    ends = table.z.agg(["min", "max"])
    line = {"color": colours.MUTED, "width": 1.5, "dash": "dot"}
    chart.add_scatter(
        x=ends, y=table.lag.mean() + found.moran_i * ends, mode="lines", line=line, hoverinfo="skip"
    )
    return chart.add_scatter(
        x=table.z,
        y=table.lag,
        text=[chart_text(names[spot]) for spot in table.index],
        mode="markers",
        marker={
            "color": shades,
            "size": 11,
            "line": {"color": colours.ink(), "width": 2 * (table.index == chosen)},
        },
        hovertemplate="%{text}<extra></extra>",
    )
