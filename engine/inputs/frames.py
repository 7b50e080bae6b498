"""A Region from pandas tables, read by the same rules as files."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from engine.core.errors import InputError
from engine.core.region import Region
from engine.inputs.about import About
from engine.inputs.files import Upload, as_text
from engine.inputs.folder import LOG, join_readings
from engine.inputs.options import Options
from engine.inputs.reading import read_file


def read_frames(
    visits: pd.DataFrame,
    country: str,
    spots: pd.DataFrame | None = None,
    *,
    weather: pd.DataFrame | None = None,
    drivers: pd.DataFrame | None = None,
    reviews: pd.DataFrame | None = None,
    flows: pd.DataFrame | None = None,
    events: pd.DataFrame | None = None,
    options: Options | None = None,
    tell: Callable[[str], None] = LOG.warning,
    **about: Any,
) -> Region:
    """Each table is read like the file of its name. `spots` may be a GeoDataFrame in any coordinate system.

    `about` takes `name`, `subdivision`, `timezone` and `unit`. An index of dates, or one with a name, counts
    as a column. A message numbers rows as a spreadsheet would: the first row of data is row 2.
    """
    described = About(country, **about)
    options = replace(options or Options(), country=described.country, timezone=described.timezone)
    if visits.empty:
        raise InputError("visits has no rows. Give at least a date and a number of visitors.")
    frames = {"spots": spots, "visits": visits, "weather": weather, "drivers": drivers}
    frames |= {"reviews": reviews, "flows": flows, "events": events}
    readings = [
        read_file(
            _as_file(kind, frame),
            replace(options, kind=kind, columns=options.columns if kind == "visits" else {}),
        )
        for kind, frame in frames.items()
        if frame is not None and not frame.empty
    ]
    return join_readings(described, readings, tell)


def _as_file(name: str, frame: pd.DataFrame | pd.Series) -> Upload:
    """Parquet keeps each column's type, so a number or a date reads one way only."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame(frame.name or "visitors")
    if isinstance(frame.columns, pd.MultiIndex):
        raise InputError(f"{name} has several rows of column names. Give each column one name.")
    numbered = pd.api.types.is_integer_dtype(frame.index) and frame.index.name is None
    frame = frame.reset_index(drop=numbered or frame.index.name in frame.columns).rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f'{name} has two columns "{frame.columns[frame.columns.duplicated()][0]}".')
    if getattr(frame, "active_geometry_name", None):
        return Upload(f"{name}.geojson", frame.to_json(drop_id=True, default=str).encode())
    loose = [
        key for key, kind in frame.dtypes.items() if kind == "object" or isinstance(kind, pd.PeriodDtype)
    ]
    texts = {key: frame[key].map(as_text, na_action="ignore").astype("str") for key in loose}
    return Upload(name, frame.assign(**texts).to_parquet(index=False))
