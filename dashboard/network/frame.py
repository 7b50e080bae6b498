"""One day of the network: its arcs on the map, and its strongest links in the panel."""

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import area, colours, state, widgets
from dashboard.network import kinds
from dashboard.text import md
from engine.core.region import Region
from engine.planning.links import DailyLinks
from engine.planning.usual import departures
from engine.planning.wording import day

MOST_ARCS, MOST_LISTED = 120, 12
# Dots of full size would hide the arcs between close spots.
DOT_AREA = 0.35
# In logs: the ends of the colour scale, for a link's weight and for a spot's count against the usual.
LINK_SWING, COUNT_SWING = 0.7, 0.35
LEGEND = dict(zip(("Below usual", "As usual", "Above usual"), colours.LEVELS, strict=True))
DAYS = {"Holiday": colours.HOLIDAY, "Shock": colours.SHOCK}


def show(
    spots: Region, links: DailyLinks, date: pd.Timestamp, chosen: str | None, panel: DeltaGenerator
) -> None:
    table = links.on(date)
    table = table.assign(
        colour=colours.blend(np.log(table.weight / table.usual), -LINK_SWING, LINK_SWING, colours.LEVELS)
    )
    own = table[table.spot_id == chosen] if chosen else table
    atlas = area.atlas(spots)
    if not atlas.missing:
        counts, swing = spots.visits.loc[date], _departures(spots, links).loc[date]
        shades = pd.Series(
            colours.blend(swing.to_numpy(), -COUNT_SWING, COUNT_SWING, colours.LEVELS), swing.index
        )
        details = counts.map("Counted: {:,.0f}".format, na_action="ignore")
        layers = [
            atlas.arcs(_arcs(table, links.strong, chosen)),
            *atlas.dots(shades, details, DOT_AREA * counts, chosen),
        ]
        atlas.show(layers, "network_map", widgets.choose)
        some = f" The {MOST_ARCS} strongest are drawn." if len(table) > MOST_ARCS else ""
        atlas.legend(LEGEND | DAYS, f"Wider arcs are stronger links.{some}")
    with panel:
        _describe(spots, links, date, own, chosen)


def _arcs(table: pd.DataFrame, strong: float, chosen: str | None) -> pd.DataFrame:
    """The chosen spot's links stand out, and the strongest are drawn last."""
    own = (table.spot_id == chosen) | (table.neighbour_id == chosen) | (chosen is None)
    arcs = pd.DataFrame(
        {
            "start": table.neighbour_id,
            "end": table.spot_id,
            "width": (0.6 + 4.4 * (table.weight / strong).clip(upper=1.2) ** 1.5).where(own, 0.6),
            "colour": table.colour.where(own, colours.MUTED),
            "detail": [
                f"Weight {now:.2f}, usually {usual:.2f}"
                for now, usual in zip(table.weight, table.usual, strict=True)
            ],
        }
    )
    return pd.concat([arcs[own], arcs[~own]]).head(MOST_ARCS)[::-1]


def _describe(
    spots: Region, links: DailyLinks, date: pd.Timestamp, table: pd.DataFrame, chosen: str | None
) -> None:
    names, kind = widgets.spot_names(), kinds.days(spots, links)[date]
    badge = {"normal": ":gray-badge[Normal day]", "shock": ":red-badge[Shock: far from the usual]"}.get(kind)
    if badge is None:
        calendar = spots.calendar.days(pd.DatetimeIndex([date])).iloc[0]
        badge = f":violet-badge[{md(calendar.festival or calendar['name'] or 'Holiday')}]"
    st.markdown(f"**{day(date, True)}** &nbsp;{badge}")
    if table.empty:
        st.caption(
            "No links on this day. They need coordinates, or counts that vary over three days or more."
        )
        return
    rows = [
        (
            names[row.neighbour_id] + ("" if chosen else f" → {names[row.spot_id]}"),
            f"{row.weight:.2f}",
            row.weight / links.strong / 1.2,
            row.colour,
        )
        for row in table.head(MOST_LISTED).itertuples()
    ]
    widgets.bars(f"What moves with {names[chosen]}" if chosen else "Strongest links", rows)
    st.caption("A weight, from 0 to 1, says how closely two spots are tied. It shows no cause.")


@state.cached()
def _departures(spots: Region, links: DailyLinks) -> pd.DataFrame:
    return departures(spots, links.dates)
