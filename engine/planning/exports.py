"""An outlook as a table and as GeoJSON."""

import json

import pandas as pd

from engine.planning.outlook import Outlook, staff

DECIMALS = {"low": 0, "expected": 0, "plan_for": 0, "usual": 0, "chance_80": 2, "chance_100": 2}


def daily_table(outlook: Outlook, per_worker: float | None = None) -> pd.DataFrame:
    """`Outlook.table` with names, rounded, and with `staff` for the count to plan for if a ratio is given."""
    table = outlook.table.drop(columns=["change", "capped"]).reset_index()
    table.insert(2, "name", table.spot_id.map(outlook.region.spots["name"]))
    if per_worker:
        table["staff"] = staff(table.plan_for.fillna(table.expected), per_worker)
    return table.round(DECIMALS)


def to_geojson(outlook: Outlook, per_worker: float | None = None) -> str:
    """A point for each row of `daily_table`. A spot without coordinates has no geometry."""
    region, table = outlook.region, daily_table(outlook, per_worker)
    table = table.assign(date=table.date.dt.strftime("%Y-%m-%d"), simulated=region.simulated)
    places = region.spots[["lon", "lat"]].dropna()
    points = {spot: {"type": "Point", "coordinates": place} for spot, *place in places.itertuples()}
    features = [
        {"type": "Feature", "geometry": points.get(row["spot_id"]), "properties": row}
        for row in json.loads(table.to_json(orient="records"))
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}, ensure_ascii=False)
