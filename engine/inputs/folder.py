"""A dataset folder, read into a Region and written from one."""

import json
import tomllib
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.core.calendar import Calendar, Event
from engine.core.errors import InputError
from engine.core.region import Region
from engine.core.status import UNSTATED, Status
from engine.inputs.writing import write_csv

_TEXT = dict.fromkeys(["spot_id", "from_spot_id", "to_spot_id", "name", "text", "status", "geometry"], "str")


def read_folder(folder: Path) -> Region:
    for name in ("dataset.toml", "visits.csv"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}.")
    settings = tomllib.loads((folder / "dataset.toml").read_text(encoding="utf-8"))
    tables = {}
    for kind in ("spots", "visits", "weather", "drivers", "reviews", "flows", "events"):
        if (folder / f"{kind}.csv").is_file():
            table = pd.read_csv(folder / f"{kind}.csv", dtype=_TEXT)
            if kind not in ("spots", "events"):
                table["date"] = pd.to_datetime(table.get("date", pd.Series(pd.NaT, table.index))).dt.as_unit(
                    "us"
                )
            if kind in ("weather", "drivers", "events") and "spot_id" not in table:
                table["spot_id"] = pd.Series(np.nan, table.index, "str")
            tables[kind] = table
    events = tuple(
        Event(
            pd.Timestamp(row["start"]).date(),
            pd.Timestamp(row["end"]).date(),
            row["name"],
            row["kind"],
            *(None if pd.isna(row.get(key)) else row[key] for key in ("spot_id", "visitors")),
        )
        for row in tables.pop("events", pd.DataFrame()).to_dict("records")
    )
    if "reviews" in tables:
        reviews = (
            tables["reviews"].reindex(columns=["date", "spot_id", "text", "rating"]).astype({"rating": float})
        )
        tables["reviews"] = reviews.sort_values("date", kind="stable", ignore_index=True)
    calendar = Calendar(settings.pop("country"), settings.pop("subdivision", None), events)
    region = Region.from_tables(tables.pop("visits"), calendar, tables.pop("spots", None))
    return replace(region, **settings, **tables)


def write_folder(region: Region, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    calendar = region.calendar
    settings = {"country": calendar.country, "subdivision": calendar.subdivision}
    settings |= {key: getattr(region, key) for key in ("name", "timezone", "unit", "simulated", "credit")}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items() if value]
    (folder / "dataset.toml").write_text("".join(lines), encoding="utf-8")
    visits = region.visits.stack().reset_index(name="visitors")
    if (region.stated != UNSTATED).any():
        visits["status"] = np.array([*(status.name.lower() for status in Status), None])[
            region.stated.ravel()
        ]
    tables = {kind: getattr(region, kind) for kind in ("weather", "drivers", "reviews", "flows")}
    tables["visits"] = visits.dropna(subset=visits.columns[2:], how="all")
    tables["spots"] = region.spots.reset_index()
    tables["events"] = pd.DataFrame(map(asdict, calendar.events))
    for kind, table in tables.items():
        if len(table):
            write_csv(table, folder / f"{kind}.csv")
