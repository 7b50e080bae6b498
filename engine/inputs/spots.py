"""Spots: their ids, names, places and capacities."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.inputs.coordinates import from_gcj02, looks_swapped
from engine.inputs.footnotes import drop_footnotes
from engine.inputs.limits import check_region
from engine.inputs.numbers import read_number
from engine.inputs.table import Table

_DEGREES = re.compile(
    r"([nsew]?)\s*(-?[\d.]+)\s*[°度]?\s*(?:([\d.]+)\s*['′’分])?\s*(?:([\d.]+)\s*(?:[\"”秒]|''|′′))?\s*([nsew]?)"
)


def read_spots(table: Table) -> pd.DataFrame:
    """`spot_id, name, lat, lon, capacity, geometry`, NaN where not given. With no id, the name is the id."""
    name = table.find("name", "spot")
    ids = [column for column in table.having("spot_id", "id") if table.cells[:, column].any()]
    key = ids[0] if ids else table.need("spot_id", "spot", "name")
    drop_footnotes(table, [key])
    check_region(table.where, len(table.cells))
    table.refuse(table.cells[:, key] == 0, key, "should give the spot's id.")
    spots = pd.DataFrame(
        {
            "spot_id": pd.Series(table.labels(key)).astype("str"),
            "name": table.texts(name).str.replace(r"\s+", " ", regex=True),
            "lat": _degrees(table, table.find("lat"), "y"),
            "lon": _degrees(table, table.find("lon"), "x"),
            "capacity": read_number(table, capacity := table.find("capacity"), "whole"),
            "geometry": table.texts(table.find("geometry")),
        }
    )
    if capacity is not None:
        table.refuse((spots.capacity <= 0).to_numpy(), capacity, "should be above zero, or empty.")
    if table.options.gcj02:
        spots["lon"], spots["lat"] = from_gcj02(spots.lon.to_numpy(), spots.lat.to_numpy())
    if spots.geometry.notna().any():
        _place_by_shape(table, spots)
    _check_places(table, spots)
    again = spots.duplicated().to_numpy()
    table.refuse(spots.spot_id.duplicated().to_numpy() & ~again, key, "is the id of an earlier spot too.")
    table.note(again, "left out as a repeat")
    return spots[~again].reset_index(drop=True)


def _degrees(table: Table, column: int | None, axis: str) -> np.ndarray:
    """Decimal degrees, or degrees, minutes and seconds with a compass point."""
    if column is None:
        column = next((place for place, name in enumerate(table.header) if name.lower() == axis), None)
    if column is None:
        return read_number(table, None)
    texts = table.grid.plain(table.cells[:, column]).to_pylist()
    found = [re.search("[°度nsew]", text) and _DEGREES.fullmatch(text.replace(",", ".")) for text in texts]
    plain = np.array([not parts for parts in found])
    values = np.empty(len(texts))
    rest = replace(table, cells=table.cells[plain], rows=table.rows[plain])
    values[plain] = read_number(rest, column, "small")
    for row, parts in enumerate(found):
        if parts:
            size = pd.to_numeric(pd.Series([parts[2], parts[3] or 0, parts[4] or 0]), errors="coerce").abs()
            south_or_west = parts[2].startswith("-") or (parts[1] or parts[5]) in ("s", "w")
            values[row] = size.to_numpy() @ [1, 1 / 60, 1 / 3600] * (-1 if south_or_west else 1)
    table.refuse(np.isnan(values) & ~plain, column, "is not a number of degrees.")
    return values


def _place_by_shape(table: Table, spots: pd.DataFrame) -> None:
    """An outline is kept for the map, and a point inside it stands for the spot."""
    import shapely

    column = table.need("geometry")
    table.refuse(
        (spots.geometry.str.lower().str.count("collection") > 4).to_numpy(), column, "is nested too deeply."
    )
    shapes = shapely.from_wkt(spots.geometry.to_numpy(object, na_value=None), on_invalid="ignore")
    drawn = spots.geometry.notna().to_numpy()
    unknown = spots.geometry.str.contains("nan|inf", case=False).to_numpy()
    table.refuse(drawn & (shapely.is_missing(shapes) | unknown), column, "is not a shape in WKT.")
    table.refuse((np.abs(shapely.bounds(shapes)) > 180).any(axis=1), column, "is not in degrees (WGS 84).")
    if table.options.gcj02:
        shapes = shapely.transform(shapes, lambda points: np.column_stack(from_gcj02(*points.T)))
        spots["geometry"] = pd.array(shapely.to_wkt(shapes, rounding_precision=7), "str")
    inside = shapely.bounds(shapely.point_on_surface(shapely.make_valid(shapes)))[:, :2].round(7)
    unplaced = (spots.lat.isna() & spots.lon.isna()).to_numpy()
    spots.loc[unplaced, ["lon", "lat"]] = inside[unplaced]
    spots.loc[(shapely.get_type_id(shapes) == 0) | shapely.is_empty(shapes), "geometry"] = np.nan


def _check_places(table: Table, spots: pd.DataFrame) -> None:
    nowhere = ((spots.lat == 0) & (spots.lon == 0)).to_numpy()
    table.note(nowhere, "0, 0 is in the ocean, so the spot is left without a place")
    spots.loc[nowhere, ["lat", "lon"]] = np.nan
    lat, lon = spots.lat.to_numpy(), spots.lon.to_numpy()
    confirmed = "lat" in table.options.columns.values()
    problems = {
        "has only one of latitude and longitude. Give both or neither.": np.isnan(lat) != np.isnan(lon),
        'seems to have latitude and longitude swapped. Swap them, or confirm with --column "HEADER=lat".': (
            looks_swapped(lat, lon, table.options.country) & (not confirmed)
        ),
        "is off the globe. Give latitude and longitude in degrees.": (np.abs(lat) > 90) | (np.abs(lon) > 180),
    }
    for problem, rows in problems.items():
        if rows.any():
            row = int(rows.argmax())
            raise table.error(row, f'"{spots.spot_id[row]}" at {lat[row]:g}, {lon[row]:g} {problem}')
