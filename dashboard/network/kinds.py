"""The kinds of link, and the kinds of day."""

from dataclasses import dataclass

import pandas as pd

from dashboard import area, colours, state
from engine.core.region import Region
from engine.graph.daily import GraphSettings
from engine.planning.links import DailyLinks
from engine.planning.usual import day_kinds

DAY_COLOURS = {"normal": colours.MUTED, "holiday": colours.HOLIDAY, "shock": colours.SHOCK}


@dataclass(frozen=True)
class Kind:
    """With no `graph`, the links are the network's own."""

    label: str
    meaning: str
    graph: GraphSettings | None = None


KINDS = {
    "mix": Kind("Mix (A)", "Half nearness, and half how the counts moved together.", GraphSettings()),
    "geography": Kind("Geography (G)", "Nearness alone, which is the same every day.", GraphSettings(1)),
    "comovement": Kind(
        "Co-movement (P)", "How the counts rose and fell together in the last 14 days.", GraphSettings(0)
    ),
    "attention": Kind("Attention", "How much the forecasting network listens to each neighbour."),
}


@state.cached()
def links(spots: Region, kind: str) -> DailyLinks:
    if graph := KINDS[kind].graph:
        return DailyLinks.build(spots, graph, area.YEAR)
    inspection = area.inspection(spots)
    return DailyLinks(inspection.attention, inspection.dates, spots.spot_ids)


@state.cached()
def days(spots: Region, links: DailyLinks) -> pd.Series:
    """A key of `DAY_COLOURS` for each day."""
    return day_kinds(spots, links.dates)
