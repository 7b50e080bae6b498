"""Workbooks to fill in. They hold no made-up figure, so none can be imported by mistake."""

import pandas as pd

from engine.core.days import DAY, today_in
from engine.core.region import WEATHER, Region
from engine.inputs.writing import to_workbook

FIRST_DAYS = 56
COLUMNS = {
    "spots": ["spot_id", "name", "lat", "lon", "capacity"],
    "weather": ["date", "spot_id", *WEATHER],
    "drivers": ["date", "spot_id", "search_index", "hotel_price"],
    "reviews": ["date", "spot_id", "text", "rating"],
    "flows": ["date", "from_spot_id", "to_spot_id", "trips"],
    "events": ["start", "end", "name", "kind", "spot_id", "visitors"],
}


def template(kind: str, region: Region | None = None) -> bytes:
    """With a region, the counts have a column for each spot and the days still lacking, and spots a row."""
    if kind == "visits":
        yesterday = today_in(region.timezone if region else None) - DAY
        lacking = (yesterday - region.origin).days if region else FIRST_DAYS
        dates = pd.date_range(end=yesterday, periods=min(max(lacking, 1), 366))
        table = pd.DataFrame({"date": dates}).reindex(columns=["date", *_headers(region)])
    elif kind == "spots" and region:
        table = region.spots.reset_index()[COLUMNS[kind]]
    else:
        table = pd.DataFrame(columns=COLUMNS[kind])
    return to_workbook({kind: table})


def _headers(region: Region | None) -> list[str]:
    if region is None:
        return ["My first spot", "My second spot"]
    return list(region.spots.name if region.spots.name.is_unique else region.spot_ids)
